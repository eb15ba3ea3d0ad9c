#include "base/array.h"

#include <math.h>

uint64_t ug_array_bits(const struct ug_array *array, size_t i)
{
    switch (ug_types[array->type].size) {
    case 1:
        return ((const uint8_t *)array->data)[i];
    case 2:
        return ((const uint16_t *)array->data)[i];
    case 4:
        return ((const uint32_t *)array->data)[i];
    default:
        return ((const uint64_t *)array->data)[i];
    }
}

static long double scaled(const struct ug_array *array, size_t i, long double value)
{
    return array->scale && array->scale[i] ? ldexpl(value, array->scale[i]) : value;
}

/* Exact: a long double holds every 64-bit integer. */
static long double head(const struct ug_array *array, size_t i)
{
    const struct ug_type_info *info = &ug_types[array->type];
    uint64_t bits = ug_array_bits(array, i);
    if (info->precision)
        return scaled(array, i, ug_decode(array->type, bits));
    int unused = 64 - 8 * info->size;
    return info->is_signed ? (long double)((int64_t)(bits << unused) >> unused) : (long double)bits;
}

static long double tail(const struct ug_array *array, size_t i)
{
    return array->tail ? scaled(array, i, array->tail[i]) : 0;
}

double ug_array_at(const struct ug_array *array, size_t i)
{
    if (array->type == UG_DOUBLE && !array->scale)
        return ((const double *)array->data)[i];
    return (double)head(array, i);
}

long double ug_array_difference(const struct ug_array *a, size_t i, const struct ug_array *b,
                                size_t j)
{
    long double x = head(a, i), y = head(b, j);
    if (isfinite(x) && isfinite(y))
        return (x - y) + (tail(a, i) - tail(b, j));
    if (isnan(x) || isnan(y))
        return isnan(x) && isnan(y) ? 0 : INFINITY;
    return x == y ? 0 : x - y;
}
