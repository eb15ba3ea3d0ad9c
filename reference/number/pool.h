/* reference/number/pool.h: the insides of a wide number system. */
#pragma once
#include <math.h>

#include "reference/number/function.h"
#include "reference/number/ieee.h"
#include "reference/number/wide.h"
#include "reference/run/tape.h"

enum {
    UG_TAINTED = 1,       /* it depends on a loss */
    UG_FROM_LITERALS = 2, /* it depends on nothing but literals */
    UG_COMPARED = 1,
    UG_COMPUTED = 2, /* the uses of a literal */
    UG_MAX_LIMBS = 256,
    UG_RECENT_BITS = 11,
};

/* What is known of a value besides its digits. */
struct ug_history {
    uint32_t node;
    uint16_t literal; /* from 1: the constant that it is a multiple of */
    uint8_t traits;
    uint8_t pair_size; /* in a pair: the bytes that each of its tags is for */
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
    struct ug_wide *lead; /* itself, but in a worker */
    pthread_mutex_t *lock;
    bool in_mpfr, is_noisy;
    mpfr_prec_t precision;
    size_t limb_count;
    uint64_t noise;
    bool *promoted, *lost_at;    /* by site */
    struct ug_constant *derived; /* by instruction: its first result from literals alone */

    char *entries;
    size_t stride, capacity, free_count, scanned;
    uint64_t *marks, unused;   /* `unused` has the free entries of word `cursor` */
    size_t cursor, shared_out; /* words of `marks` */

    struct ug_spellings *spellings;
    UG_LIST(struct ug_known_literal) literals; /* in the order of run->constants */
    struct ug_dictionary literal_numbers;
    struct ug_known_literal recent[1 << UG_RECENT_BITS];
    /* By ug_history.literal. */
    uint8_t literal_uses[UINT16_MAX + 1];
    float *literal_sizes;

    struct ug_tape tape;
    size_t tape_capacity;
    bool recording;
    mp_limb_t spare[5][UG_MAX_LIMBS]; /* three operands, and two for work */
    double rows[3][UG_LANES];
};

static inline struct ug_entry *ug_entry(const struct ug_wide *wide, ug_tag tag)
{
    return (struct ug_entry *)(wide->entries + (tag & (UG_PAIR_BIT - 1)) * wide->stride);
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

struct ug_known_literal ug_learn_literal(struct ug_wide *wide, enum ug_type type, uint64_t bits,
                                         uint32_t site);

/* The entry of the literal with this magnitude, as an operation at `site` sees it. */
static inline ug_tag ug_literal_entry(struct ug_wide *wide, enum ug_type type, uint64_t bits,
                                      uint32_t site)
{
    struct ug_known_literal *recent =
        &wide->recent[bits * 0x9e3779b97f4a7c15U >> (64 - UG_RECENT_BITS)];
    if (recent->bits != bits || recent->type != type)
        *recent = ug_learn_literal(wide, type, bits, site);
    return wide->promoted[site] ? recent->exact : recent->used;
}

/* For a normal float, or zero, that `wide` was rounded to. The sign of either does not matter. */
static inline ug_tag ug_residual_of(double wide, float narrow)
{
    return UG_RESIDUAL_BIT |
           ((ug_tag)(ug_double_bits(wide) - ug_double_bits(narrow)) & (UG_PAIR_BIT - 1));
}

/* Code adds 1.5 * 2^23, or 2^23, to a float to round it to an integer; likewise for double. */
static inline bool ug_is_magic(double literal, enum ug_type type)
{
    double size = fabs(literal);
    return type == UG_FLOAT ? size == 0x1.8p23 || size == 0x1p23
                            : type == UG_DOUBLE && (size == 0x1.8p52 || size == 0x1p52);
}

/* Uniform in (-1, 1): SplitMix64's value at a count. */
static inline double ug_draw_noise(uint64_t count)
{
    uint64_t z = count * 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (int32_t)(z >> 32) * 0x1p-31;
}

/* What to add to a result. `is_exact` says whether `value` is all of it. */
double ug_noise(struct ug_wide *wide, const struct ug_insn *insn, double value, bool is_exact,
                const struct ug_number x[3]);

/* A product keeps the smallest literal in it: a tolerance is often scaled before it is compared. */
UG_INLINE struct ug_history ug_inherit(struct ug_wide *wide, int fn, const struct ug_number x[3],
                                       int count)
{
    uint8_t any = 0, all = UG_FROM_LITERALS;
    uint16_t kept = 0;
    bool scales = fn == UG_FN_MUL || fn == UG_FN_CONVERT || fn == UG_FN_NEG || fn == UG_FN_ABS;
    for (int k = 0; k < count; k++) {
        uint16_t literal = x[k].history.literal;
        any |= x[k].history.traits;
        all &= x[k].history.traits;
        if (literal && scales &&
            (!kept || wide->literal_sizes[literal] < wide->literal_sizes[kept])) {
            literal = kept;
            kept = x[k].history.literal;
        }
        if (literal && literal != kept)
            wide->literal_uses[literal] |= UG_COMPUTED;
    }
    return (struct ug_history){0, kept, all | (any & UG_TAINTED)};
}

/* Each does what it can of an operation on floats or doubles, and returns the lanes that are left.
 */
uint32_t ug_exact_lanes(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                        const struct ug_registers *file, uint32_t mask);
uint32_t ug_double_lanes(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                         const struct ug_registers *file, uint32_t mask);

void ug_note_derived(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                     const struct ug_number *number, uint64_t bits);
/* 0 if the run is not recorded, or has grown too long. */
uint32_t ug_add_node(struct ug_wide *wide, struct ug_node node);

/* The arithmetic of MPFR runs. ug_mp_apply returns the result's error, in ULPs of its type. */
float ug_mp_apply(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                  struct ug_number *result, const struct ug_number x[3]);
float ug_mp_settle(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                   struct ug_number *result, const struct ug_number x[3]);
void ug_mp_settle_sum(struct ug_wide *wide, const struct ug_insn *insn, mpfr_ptr result,
                      const struct ug_number x[3]);
int ug_mp_compare(struct ug_wide *wide, const struct ug_number *a, const struct ug_number *b);
void ug_mp_round_to_type(struct ug_wide *wide, mpfr_ptr x, enum ug_type type,
                         enum ug_rounding rounding, bool promoted);
/* The double nearest to x. `is_exact` says whether that is x. */
UG_INLINE double ug_mp_nearest(const struct ug_wide *wide, mpfr_srcptr x, bool *is_exact)
{
    mpfr_exp_t exponent = x->_mpfr_exp;
    if (exponent < -1000 || exponent > 1000) {
        double nearest = mpfr_get_d(x, MPFR_RNDN);
        *is_exact = !mpfr_regular_p(x) || mpfr_cmp_d(x, nearest) == 0;
        return nearest;
    }
    uint64_t top = x->_mpfr_d[wide->limb_count - 1], rest = 0;
    for (size_t k = 0; k + 1 < wide->limb_count; k++)
        rest |= x->_mpfr_d[k];
    *is_exact = !rest && !(top & 0x7ff);
    uint64_t rounds_up = (top >> 10 & 1) && (rest || (top & 0xbff));
    uint64_t bits = ((uint64_t)(exponent + 1021) << 52) + (top >> 11) + rounds_up;
    return ug_double_of(bits | (uint64_t)(x->_mpfr_sign < 0) << 63);
}
