/* harness/explain/sieve.h: tells right elements from wrong in a run that rounds. It is coarse, and
 * no verdict rests on it. */
#pragma once
#include "harness/verdict/comparison.h"

struct ug_sieve {
    const struct ug_comparison *sides;
    const struct ug_array *before; /* the outputs with no amendment; NULL after a fault */
    double *shares, *levels;       /* by output: a float may be off by share * (|want| + level) */
    uint8_t **wrong;               /* [output][element], in `before` */
    size_t wrong_count, right_count;
    bool lacks_reference; /* so that an element is right if it is written */
};

/* What an amendment does to the elements. */
struct ug_effect {
    size_t mended, spoilt;
    size_t stirred; /* wrong ones that change at all */
};

/* For runs in IEEE, or else in double. False if that system's rounding would hide the gap. */
bool ug_open_sieve(struct ug_arena *arena, const struct ug_grounds *given,
                   const struct ug_comparison *sides, const struct ug_trial *unamended,
                   struct ug_sieve *sieve);
struct ug_effect ug_effect_of(const struct ug_sieve *sieve, const struct ug_array *outputs);
