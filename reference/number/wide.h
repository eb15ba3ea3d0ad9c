/* reference/number/wide.h: values with more digits than their type, in double or in MPFR.
 *
 * Every register and memory word holds real IEEE bits, and beside them a tag. The tag may name an
 * entry in a pool, which holds the wide magnitude and the narrow one that it was rounded to. Moves
 * copy tags blindly. A float operation uses the entry while the bits still match it, and takes the
 * sign from the bits; if they do not match, the value was taken apart, and that is a loss. */
#pragma once
#include <pthread.h>

#include "reference/number/lanes.h"
#include "reference/ptx/program.h"
#include "reference/reference.h"

/* With the tag 0, the bits are the value. */
enum {
    UG_TAG_LITERAL = 1, /* if used as a float, the value is the decimal text with these bits */
    UG_TAG_FLOAT,       /* the bits are the value, and were last seen as a float */
    UG_TAG_LOST,        /* the bits were made from a float's by integer arithmetic */
    UG_FIRST_ENTRY,
    UG_PAIR_BIT = 1 << 30, /* the entry is two tags */
};
/* The double path's floats need no entry: the rest of the tag is what the double has beyond them.
 */
#define UG_RESIDUAL_BIT 0x80000000U

static inline bool ug_has_entry(ug_tag tag)
{
    return (int32_t)tag >= UG_FIRST_ENTRY;
}

static inline bool ug_is_pair(ug_tag tag)
{
    return (int32_t)tag >= UG_PAIR_BIT;
}

static inline double ug_with_residual(float narrow, ug_tag tag)
{
    int32_t residual = (int32_t)(tag << 2) >> 2 & (int32_t)tag >> 31;
    return ug_double_of(ug_double_bits(narrow) + (uint64_t)(int64_t)residual);
}

struct ug_wide;

/* Fills the run's activity, constants, losses and tape as it goes. */
struct ug_wide *ug_wide_open(const struct ug_program *program, const struct ug_job *job,
                             const struct ug_run_options *options, struct ug_run *run);
void ug_wide_close(struct ug_wide *wide);

/* Any of the operations from UG_OP_FLOAT to UG_OP_FROM_INTEGER. */
struct ug_cell ug_wide_apply(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                             const struct ug_cell cells[3]);
/* The same, from registers to a register. */
void ug_wide_lanes(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                   const struct ug_registers *file, uint32_t mask);

/* A register or word that holds two values of `size` bytes, and the `size` bytes of one from `at`.
 */
ug_tag ug_wide_join(struct ug_wide *wide, ug_tag low, ug_tag high, unsigned size);
ug_tag ug_wide_part(const struct ug_wide *wide, ug_tag tag, unsigned at, unsigned size);
/* The tag of an integer operation's result. */
ug_tag ug_wide_through_integer(struct ug_wide *wide, const struct ug_insn *insn,
                               const struct ug_cell *x, uint64_t result);
/* How the magnitudes of two values with the same bits compare: UG_LESS, UG_EQUAL or UG_GREATER. */
int ug_wide_break_tie(struct ug_wide *wide, ug_tag a, ug_tag b);

/* False if integer arithmetic has made something else of the float that the tag was for. */
bool ug_wide_is_intact(const struct ug_wide *wide, struct ug_cell cell, unsigned size);

/* For a recorded run: the tag that makes an input a node of the tape. */
ug_tag ug_wide_input(struct ug_wide *wide, enum ug_type type, uint64_t bits, size_t buffer,
                     size_t index);
/* Sets element i of a high-precision array. Returns its node. */
uint32_t ug_wide_output(struct ug_wide *wide, enum ug_type type, struct ug_cell cell,
                        struct ug_array *array, size_t i);

/* A worker's system uses its lead's pool and literals, and hands in what it has counted. */
void ug_wide_follow(struct ug_wide *wide, struct ug_wide *lead, pthread_mutex_t *lock);
void ug_wide_hand_in(struct ug_wide *wide);

/* Entries are made from a share of the pool, and the pool is collected by marking. Between two
 * calls of ug_wide_is_short, at most UG_WIDE_RESERVE entries may be made. */
enum { UG_WIDE_RESERVE = 1024 };
bool ug_wide_is_short(const struct ug_wide *wide);
/* If it is short. False if the pool has no share left. */
bool ug_wide_take_share(struct ug_wide *wide);
/* Gives up its share for a collection, and returns the system that owns the pool. */
struct ug_wide *ug_wide_retire(struct ug_wide *wide);
void ug_wide_begin_marking(struct ug_wide *wide);
void ug_wide_mark(struct ug_wide *wide, const ug_tag *tags, size_t count);
/* False if memory ran out. */
bool ug_wide_end_marking(struct ug_wide *wide, size_t workers);
