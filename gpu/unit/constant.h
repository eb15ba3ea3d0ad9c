/* gpu/unit/constant.h: arithmetic on constants, as a compiler does it and exactly. */
#pragma once
#include <stdbool.h>

#include <mpfr.h>

#include "base/arena.h"

/* In the order of C's conversions. A long double counts as a double. */
enum ug_constant_type { UG_NO_CONSTANT, UG_AS_INTEGER, UG_AS_FLOAT, UG_AS_DOUBLE };

struct ug_folded {
    enum ug_constant_type type;
    double rounded;
    const char *text;  /* of a float literal, which is read exactly only when that is needed */
    mpfr_srcptr exact; /* NULL where that is `text`, or else `rounded` */
};

/* Each gives UG_NO_CONSTANT for what it does not know, and for a result that is not finite. */
struct ug_folded ug_fold_literal(struct ug_arena *arena, const char *text, bool is_float);
struct ug_folded ug_fold_cast(struct ug_arena *arena, struct ug_folded x,
                              enum ug_constant_type type);
/* `operation` is an operator, or a math function by its name in C or Fortran. */
struct ug_folded ug_fold(struct ug_arena *arena, const char *operation, const struct ug_folded *x,
                         size_t count);

/* The magnitude of a float as a literal of its type; NULL if its bits say all. */
const char *ug_meaning_of(struct ug_arena *arena, struct ug_folded x);
