/* reference/number/pool.h: the insides of a wide number system. */
#pragma once
#include <math.h>

#include "reference/number/function.h"
#include "reference/number/ieee.h"
#include "reference/number/wide.h"
#include "reference/trace/tape.h"

enum {
    UG_TAINTED = 1,       /* it depends on a loss */
    UG_FROM_LITERALS = 2, /* it depends on nothing but literals */
    UG_MAX_LIMBS = 256,
};

/* What is known of a value besides its digits. */
struct ug_history {
    uint32_t node;
    uint16_t literal; /* from 1: the constant that it is a multiple of */
    uint8_t traits;
    uint8_t pair_size; /* not 0 in an entry that is two tags, each for this many bytes */
};

struct ug_entry {
    double narrow;
    struct ug_history history;
    union {
        mpfr_exp_t exponent;
        double magnitude; /* in the double system */
        ug_tag parts[2];
    };
    mp_limb_t limbs[];
};

/* An operand or a result. `exact` borrows its limbs, and is unused in the double system. */
struct ug_number {
    __mpfr_struct exact;
    double value; /* an MPFR operand's is only its narrow value */
    struct ug_history history;
    bool is_wide;
};

struct ug_known_literal {
    uint64_t bits;
    enum ug_type type;
    ug_tag exact, used;
};

struct ug_wide {
    const struct ug_program *program;
    const struct ug_job *job;
    const struct ug_run_options *options;
    struct ug_run *run;
    bool in_mpfr;
    mpfr_prec_t precision;
    size_t limb_count;
    uint64_t noise;
    bool *promoted, *lost_at; /* by site */
    bool *derived_at;         /* by instruction */

    char *entries;
    size_t stride, capacity, free_count, scanned;
    uint64_t *marks, unused; /* `unused` has the free entries of word `cursor` */
    size_t cursor;

    struct ug_spellings *spellings;
    UG_LIST(struct ug_known_literal) literals; /* in the order of run->constants */
    struct ug_dictionary literal_numbers;
    struct ug_known_literal recent[256];

    struct ug_tape tape;
    size_t tape_capacity;
    bool recording;
    mp_limb_t spare[5][UG_MAX_LIMBS]; /* three operands, and two for work */
};

static inline struct ug_entry *ug_entry(const struct ug_wide *wide, ug_tag tag)
{
    return (struct ug_entry *)(wide->entries + tag * wide->stride);
}

static inline ug_tag ug_new_entry(struct ug_wide *wide)
{
    while (!wide->unused)
        wide->unused = ~wide->marks[++wide->cursor];
    ug_tag tag = (ug_tag)(wide->cursor * 64 + __builtin_ctzll(wide->unused));
    wide->unused &= wide->unused - 1;
    wide->free_count--;
    return tag;
}

/* MPFR's exponent field also says zero, infinity and NaN, so it is copied as it is. */
static inline __mpfr_struct ug_borrow(const struct ug_wide *wide, mp_limb_t *limbs,
                                      mpfr_exp_t exponent, bool negative)
{
    return (__mpfr_struct){wide->precision, negative ? -1 : 1, exponent, limbs};
}

static inline __mpfr_struct ug_scratch(struct ug_wide *wide, int which)
{
    return ug_borrow(wide, wide->spare[3 + which], 0, false);
}

/* Stores a result whose limbs are already those of entry `tag`. */
static inline struct ug_cell ug_keep(struct ug_wide *wide, ug_tag tag,
                                     const struct ug_number *number, enum ug_type type,
                                     uint64_t bits)
{
    struct ug_entry *entry = ug_entry(wide, tag);
    entry->narrow = fabs(ug_value_of(type, bits));
    entry->history = number->history;
    if (wide->in_mpfr)
        entry->exponent = number->exact._mpfr_exp;
    else
        entry->magnitude = fabs(number->value);
    return (struct ug_cell){bits, tag};
}

/* Makes `number` a new entry's, ready for MPFR to write to. */
static inline ug_tag ug_begin_number(struct ug_wide *wide, struct ug_number *number)
{
    ug_tag tag = ug_new_entry(wide);
    *number = (struct ug_number){.exact = ug_borrow(wide, ug_entry(wide, tag)->limbs, 0, false)};
    return tag;
}

/* The entry of the literal with this magnitude, as an operation at `site` sees it. */
ug_tag ug_literal_entry(struct ug_wide *wide, enum ug_type type, uint64_t bits, uint32_t site);
void ug_note_derived(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                     const struct ug_number *number, uint64_t bits);
/* 0 if the run is not recorded, or has grown too long. */
uint32_t ug_add_node(struct ug_wide *wide, struct ug_node node);

/* The arithmetic of MPFR runs. ug_mp_apply returns the result's error, in ULPs of its type. */
float ug_mp_apply(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                  struct ug_number *result, const struct ug_number x[3]);
float ug_mp_settle(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                   struct ug_number *result, const struct ug_number x[3]);
int ug_mp_compare(struct ug_wide *wide, const struct ug_number *a, const struct ug_number *b);
void ug_mp_round_to_type(struct ug_wide *wide, mpfr_ptr x, enum ug_type type,
                         enum ug_rounding rounding, bool promoted);
/* The double nearest to x. `is_exact` says whether that is x. */
double ug_mp_nearest(const struct ug_wide *wide, mpfr_srcptr x, bool *is_exact);
