#include "harness/measure/pattern.h"

#include "harness/measure/arrays.h"

enum { LONGEST_SHIFT = 4, WIDEST_BORDER = 4 };

void ug_mark(struct ug_arena *arena, struct ug_marks *marks, size_t i)
{
    if (!marks->count++) {
        marks->marked = ug_alloc(arena, marks->total);
        marks->first = i;
    }
    marks->marked[i] = 1;
    marks->last = i;
}

/* How many layers of the shape's boundary hold every mark; 0 if they are not near it. */
static size_t border_width(const struct ug_check *check, const struct ug_marks *marks)
{
    size_t widest = 0, shortest = SIZE_MAX, dimensions = check->shape.count;
    const size_t *extents = dimensions ? check->shape.items : &marks->total;
    for (size_t i = marks->first; i <= marks->last; i++) {
        size_t depth = SIZE_MAX, rest = i;
        for (size_t d = UG_MAX(dimensions, 1); marks->marked[i] && d-- > 0; rest /= extents[d]) {
            if (extents[d] < 3)
                continue;
            depth = UG_MIN(depth, UG_MIN(rest % extents[d], extents[d] - 1 - rest % extents[d]));
            shortest = UG_MIN(shortest, extents[d]);
        }
        widest = marks->marked[i] ? UG_MAX(widest, depth) : widest;
    }
    return widest < WIDEST_BORDER && 4 * (widest + 1) <= shortest ? widest + 1 : 0;
}

struct stripes {
    size_t width, period; /* the period is 0 unless the marks are such stripes */
};

/* A block of marks at the very end is tolerated, as a wrong last row gives beside wrong columns. */
static struct stripes find_stripes(const struct ug_marks *marks, bool *then_block)
{
    size_t width = 0, period;
    while (marks->first + width <= marks->last && marks->marked[marks->first + width])
        width++;
    for (period = width; marks->first + period <= marks->last; period++)
        if (marks->marked[marks->first + period])
            break;
    size_t end = marks->first;
    while (end <= marks->last && marks->marked[end] == ((end - marks->first) % period < width))
        end++;
    *then_block = end <= marks->last;
    bool solid = !memchr(marks->marked + end, 0, marks->last + 1 - end);
    return (struct stripes){width, solid && end - marks->first > 2 * period ? period : 0};
}

const char *ug_describe_marks(struct ug_arena *arena, const struct ug_check *check,
                              const struct ug_marks *marks)
{
    size_t count = marks->count, total = marks->total, first = marks->first, last = marks->last;
    if (count == total)
        return total == 1 ? "its only element" : ug_format(arena, "all %zu elements", total);
    if (count == 1)
        return ug_format(arena, "only %s of %zu elements",
                         first == 0          ? "the first"
                         : last + 1 == total ? "the last"
                                             : "this one",
                         total);
    if (last - first + 1 == count && (first == 0 || last + 1 == total))
        return ug_format(arena, "the %s %zu of %zu elements, %s index %zu",
                         first ? "last" : "first", count, total, first ? "from" : "up to",
                         first ? first : last);
    if (last - first + 1 == count)
        return ug_format(arena, "elements %zu to %zu of %zu", first, last, total);
    size_t border = border_width(check, marks);
    if (border)
        return ug_format(arena, "%zu of %zu elements, all within %zu of the boundary", count, total,
                         border);
    bool then_block;
    struct stripes stripes = find_stripes(marks, &then_block);
    if (stripes.period)
        return ug_format(arena, "%zu of %zu elements: %zu in every %zu, from index %zu%s", count,
                         total, stripes.width, stripes.period, first,
                         then_block ? ", and a block at the end" : "");
    return ug_format(arena, "%zu of %zu elements, between index %zu and %zu", count, total, first,
                     last);
}

static long double offset_at(const struct ug_array *got, const struct ug_array *want, size_t i)
{
    return ug_array_difference(got, i, want, i);
}

static long double excess_at(const struct ug_array *got, const struct ug_array *want, size_t i)
{
    return ug_array_difference(got, i, want, i) / ug_array_at(want, i);
}

static long double value_at(const struct ug_array *got, const struct ug_array *want, size_t i)
{
    (void)want;
    return ug_array_at(got, i);
}

static bool
is_constant(const struct ug_marks *marks, const struct ug_array *got, const struct ug_array *want,
            long double (*measure)(const struct ug_array *, const struct ug_array *, size_t),
            double *constant)
{
    long double first = measure(got, want, marks->first);
    for (size_t i = marks->first; i <= marks->last; i++)
        if (marks->marked[i] && !(fabsl(measure(got, want, i) - first) <= 1e-12 * fabsl(first)))
            return false;
    *constant = (double)first;
    return true;
}

static bool is_shifted(const struct ug_marks *marks, const struct ug_array *got,
                       const struct ug_array *want, long shift)
{
    size_t agreeing = 0;
    for (size_t i = marks->first; i <= marks->last; i++)
        agreeing += marks->marked[i] && i + shift < want->count &&
                    ug_array_at(got, i) == ug_array_at(want, i + shift);
    return agreeing > 2 && agreeing >= marks->count - marks->count / 8 - 1;
}

static bool is_permuted(const struct ug_marks *marks, const struct ug_array *got,
                        const struct ug_array *want)
{
    struct ug_arena scratch = {0};
    struct ug_array ours = ug_array_sorted(&scratch, marks->marked, got);
    struct ug_array theirs = ug_array_sorted(&scratch, marks->marked, want);
    bool same = true;
    for (size_t i = marks->first; same && i <= marks->last; i++)
        same = !marks->marked[i] || ug_array_at(&ours, i) == ug_array_at(&theirs, i);
    ug_arena_free(&scratch);
    return same;
}

const char *ug_describe_values(struct ug_arena *arena, const struct ug_marks *marks,
                               const struct ug_array *got, const struct ug_array *want)
{
    double constant;
    if (marks->count < 2)
        return NULL;
    if (is_constant(marks, got, want, value_at, &constant))
        return ug_format(arena, "each is %.9g", constant);
    if (is_constant(marks, got, want, excess_at, &constant))
        return fabs(constant) < 1e-6
                   ? ug_format(arena, "each is 1%+.3g times the original's", constant)
                   : ug_format(arena, "each is %.9g times the original's", 1 + constant);
    if (is_constant(marks, got, want, offset_at, &constant))
        return ug_format(arena, "each is off by %.9g", constant);
    for (long shift = -LONGEST_SHIFT; shift <= LONGEST_SHIFT; shift++)
        if (shift && is_shifted(marks, got, want, shift))
            return ug_format(arena, "they hold the original's values for index i%+ld", shift);
    return is_permuted(marks, got, want) ? "they hold the right values in the wrong places" : NULL;
}
