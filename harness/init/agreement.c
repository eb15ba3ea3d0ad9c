#include "harness/init/agreement.h"

#include <math.h>

#include "harness/case/values.h"

enum { ROUNDINGS = 4 };

static enum ug_type type_of(const struct ug_series *series, size_t c)
{
    return series->layout.columns.items[c].type;
}

static enum ug_type narrower(enum ug_type a, enum ug_type b)
{
    return ug_types[a].precision < ug_types[b].precision ? a : b;
}

bool ug_could_be(const struct ug_series *hosts, const struct ug_series *devices)
{
    const struct ug_layout *ours = &hosts->layout, *theirs = &devices->layout;
    if (ours->is_raw || theirs->is_raw || ours->columns.count != theirs->columns.count ||
        !ours->columns.items->name != !theirs->columns.items->name)
        return false;
    for (size_t c = 0; c < ours->columns.count; c++)
        if (ug_is_float(type_of(hosts, c)) != ug_is_float(type_of(devices, c)))
            return false;
    for (size_t i = devices->count; i < hosts->count; i++)
        for (size_t c = 0; c < ours->columns.count; c++)
            if (ug_uses_of(hosts, i, c) & (UG_BYTE_READ | UG_BYTE_WRITTEN))
                return false;
    return true;
}

bool ug_same_number(enum ug_type a_type, long double a, enum ug_type b_type, long double b)
{
    uint64_t bits[2] = {0};
    if (a == b || (isnan(a) && isnan(b)))
        return true;
    return ug_is_float(a_type) && ug_is_float(b_type) &&
           ug_value_bits(narrower(a_type, b_type), a, &bits[0]) &&
           ug_value_bits(narrower(a_type, b_type), b, &bits[1]) && bits[0] == bits[1];
}

bool ug_started_alike(const struct ug_series *hosts, const struct ug_series *devices)
{
    if (!ug_could_be(hosts, devices))
        return false;
    for (size_t i = 0; i < hosts->count; i++)
        for (size_t c = 0; c < hosts->layout.columns.count; c++)
            if (ug_uses_of(hosts, i, c) & UG_BYTE_READ &&
                !(ug_uses_of(devices, i, c) & UG_BYTE_WAS_SET &&
                  ug_same_number(type_of(hosts, c), ug_value_before(hosts, i, c),
                                 type_of(devices, c), ug_value_before(devices, i, c))))
                return false;
    return true;
}

static double column_gap(const struct ug_series *hosts, const struct ug_series *start,
                         const struct ug_series *devices, size_t from, size_t to, size_t c)
{
    enum ug_type type = narrower(type_of(hosts, c), type_of(devices, c));
    long double gap = 0, change = 0;
    for (size_t i = from; i < to; i++) {
        unsigned uses = ug_uses_of(hosts, i, c);
        long double got = ug_value_after(devices, i, c);
        long double want =
            uses & UG_BYTE_WRITTEN ? ug_value_after(hosts, i, c) : ug_value_before(start, i, c);
        if (uses & UG_BYTE_WRITTEN && isfinite(want))
            change = fmaxl(change,
                           fabsl(want - (uses & UG_BYTE_READ ? ug_value_before(hosts, i, c) : 0)));
        if (uses & UG_BYTE_WRITTEN && !(ug_uses_of(devices, i, c) & UG_BYTE_IS_SET))
            return INFINITY;
        if (ug_same_number(type, got, type, want))
            continue;
        if (!(uses & ug_uses_of(devices, i, c) & UG_BYTE_WRITTEN) || !ug_is_float(type) ||
            !isfinite(got - want))
            return INFINITY;
        gap = fmaxl(gap, fabsl(got - want) - ROUNDINGS * ug_ulp(type, (double)want));
    }
    return gap > 0 ? (double)(gap / change) : 0;
}

double ug_final_gap(const struct ug_series *hosts, const struct ug_series *start,
                    const struct ug_series *devices)
{
    size_t from = 0, to = 0;
    double gap = 0;
    ug_widen_to(hosts, UG_BYTE_WRITTEN, &from, &to);
    ug_widen_to(devices, UG_BYTE_WRITTEN, &from, &to);
    for (size_t c = 0; c < hosts->layout.columns.count; c++)
        gap = fmax(gap, column_gap(hosts, start, devices, from, to, c));
    return gap;
}
