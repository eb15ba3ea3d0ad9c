#include "harness/pairing/printed.h"

#include <math.h>
#include <stdlib.h>

static double value_of(struct ug_number_printed number)
{
    return ug_datum_value(ug_datum_printed(number), number.reading->tap.type, true);
}

bool ug_printed_differ(struct ug_number_printed ours, struct ug_number_printed theirs)
{
    return ug_data_differ(ug_datum_printed(ours), ours.reading->tap.type, ug_datum_printed(theirs),
                          theirs.reading->tap.type, fabs(value_of(theirs)));
}

static int by_values(const void *a, const void *b, void *width)
{
    const struct ug_number_printed *left = a, *right = b;
    for (size_t k = 0; k < *(const size_t *)width; k++) {
        double x = value_of(left[k]), y = value_of(right[k]);
        if (isnan(x) || isnan(y) ? isnan(x) != isnan(y) : x != y)
            return isnan(x) || x > y ? 1 : -1;
    }
    return 0;
}

/* The numbers in each line; 0 unless all the lines have one format. */
static size_t width_of(const struct ug_number_printed *crowd, size_t count)
{
    size_t width = 1;
    while (width < count && crowd[width].reading != crowd->reading)
        width++;
    for (size_t i = 0; i < count; i++)
        if (crowd[i].reading != crowd[i % width].reading ||
            crowd[i].reading->tap.format != crowd->reading->tap.format)
            return 0;
    return count % width ? 0 : width;
}

bool ug_align_crowds(const struct ug_printout numbers[UG_SIDE_COUNT], struct ug_error *err)
{
    struct ug_number_printed *ours = numbers[UG_PORT].items, *theirs = numbers[UG_ORIGINAL].items;
    for (size_t start = 0, end; start < numbers[UG_PORT].count; start = end) {
        end = start + 1;
        if (!(ug_datum_printed(ours[start])->flags & (UG_OPENS_CROWD | UG_IN_CROWD)))
            continue;
        bool differ = ug_printed_differ(ours[start], theirs[start]);
        for (; end < numbers[UG_PORT].count && ug_datum_printed(ours[end])->flags & UG_IN_CROWD;
             end++)
            differ |= ug_printed_differ(ours[end], theirs[end]);
        if (!differ)
            continue;
        size_t width = width_of(ours + start, end - start);
        if (!width)
            return ug_fail(
                err, UG_CAUSE_REFERENCE, ours[start].reading->tap.place,
                "threads print lines of several kinds here, in no set order, and thread by "
                "thread those are not the original's; print them from the host");
        for (int side = 0; side < UG_SIDE_COUNT; side++)
            qsort_r(numbers[side].items + start, (end - start) / width, width * sizeof *ours,
                    by_values, &width);
    }
    return true;
}
