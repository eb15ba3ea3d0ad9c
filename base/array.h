/* base/array.h: the values of one output, from any path. */
#pragma once
#include <stddef.h>

#include "base/type.h"

enum {
    UG_UNWRITTEN = 1, /* the run never stored this element */
    UG_FROM_BITS = 2, /* it depends on a float whose bits were taken apart */
    UG_FAILS = 4,     /* the program's own test failed, and this difference was the largest */
};

/* Element i is (data[i] + tail[i]) * 2^scale[i]. Only a high-precision result has a tail or a
 * scale, and its type is then UG_DOUBLE: data[i] is the nearest double and the tail is the rest,
 * 106 bits in all. The scale is 0 unless the magnitude is outside 2^-900..2^1000. */
struct ug_array {
    enum ug_type type;
    size_t count;
    void *data;
    double *tail;   /* may be NULL */
    int32_t *scale; /* may be NULL */
    uint8_t *flags; /* may be NULL */
};

/* Element i's bits, zero-extended. */
uint64_t ug_array_bits(const struct ug_array *array, size_t i);
/* Element i, rounded to double. */
double ug_array_at(const struct ug_array *array, size_t i);
/* a[i] - b[j], with no rounding before the subtraction. Two NaNs, or two equal infinities, give 0;
 * a NaN and a number give INFINITY. A long double, so that it neither overflows nor underflows. */
long double ug_array_difference(const struct ug_array *a, size_t i, const struct ug_array *b,
                                size_t j);
