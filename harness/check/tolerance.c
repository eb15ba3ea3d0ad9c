#include "harness/check/tolerance.h"

#include <float.h>

#include "harness/check/constants.h"
#include "harness/check/trial.h"

enum { MOST_PAIRS = 12 };

/* A threshold above this is part of the model, and a wrong one is a bug. */
static const double largest_tolerance = 0.01;

struct pair {
    const struct ug_number *port, *original;
};

struct pairs {
    struct pair items[MOST_PAIRS];
    size_t count;
};

/* Which kind of limit of a format this is, or -1. */
static int machine_kind(double value)
{
    static const double kinds[][4] = {
        {DBL_EPSILON, FLT_EPSILON, 0x1p-10, 0x1p-7},
        {DBL_MIN, FLT_MIN, 0x1p-14, FLT_MIN},
        {DBL_MAX, FLT_MAX, 65504, 0x1.fep127},
    };
    for (size_t kind = 0; kind < UG_COUNT(kinds); kind++)
        for (size_t format = 0; format < UG_COUNT(kinds[kind]); format++)
            if (fabs(value / kinds[kind][format] - 1) < 1e-5)
                return (int)kind;
    return -1;
}

static bool is_tolerance(const struct ug_number *number)
{
    return number->constant->compared && number->high <= largest_tolerance;
}

/* A tolerance that is off by less than a factor of two is a slip, not a choice. */
static bool correspond(const struct ug_number *port, const struct ug_number *original)
{
    if (port->derived || original->derived || fabs(log2(port->high) - log2(original->high)) < 0.99)
        return false;
    int kind = machine_kind(port->high);
    return (kind >= 0 && kind == machine_kind(original->high)) ||
           (is_tolerance(port) && is_tolerance(original));
}

/* Literals that only one side has come first. */
static struct pairs find_pairs(const struct ug_numbers *port, const struct ug_numbers *original)
{
    struct pairs pairs = {0};
    for (int shared = 0; shared < 2; shared++)
        UG_EACH (ours, *port)
            UG_EACH (theirs, *original)
                if (pairs.count < MOST_PAIRS && correspond(ours, theirs) &&
                    ug_has_equal(original, ours) + ug_has_equal(port, theirs) == shared)
                    pairs.items[pairs.count++] = (struct pair){ours, theirs};
    return pairs;
}

/* Two solvers that stop at the same tolerance, by different routes, still differ by about that. */
static bool is_closed(const struct ug_inquiry *inquiry, const struct ug_gap *before,
                      const struct ug_gap *left, const struct pairs *taken)
{
    double tolerance = 0;
    for (size_t n = 0; n < taken->count; n++)
        if (is_tolerance(taken->items[n].original))
            tolerance = fmax(tolerance, taken->items[n].original->high);
    double unit = fmax(1, 1 / ug_scale_of(&inquiry->subjects[left->output]));
    return !left->count ||
           (left->worst <= before->worst / 16 && left->worst <= 1e3 * tolerance * unit);
}

static struct pairs with_pair(struct pairs list, struct pair pair)
{
    size_t n = 0;
    while (n < list.count && list.items[n].port != pair.port)
        n++;
    list.items[n] = pair;
    list.count = UG_MAX(list.count, n + 1);
    return list;
}

static bool gap_with(struct ug_inquiry *inquiry, const struct pairs *pairs, struct ug_gap *gap)
{
    struct ug_trial *trial = ug_exact_trial(inquiry, UG_PORT, inquiry->working_precision);
    for (size_t n = 0; n < pairs->count; n++)
        trial->options.substitutes = ug_with_substitute(&inquiry->arena, trial->options.substitutes,
                                                        pairs->items[n].port->constant,
                                                        pairs->items[n].original->constant->text);
    if (!UG_RUN(inquiry, trial))
        return false;
    if (ug_outputs_of(trial))
        *gap = ug_find_gap(inquiry, trial->run.outputs);
    ug_discard(trial);
    return true;
}

static void report(struct ug_inquiry *inquiry, const struct ug_gap *gap, enum ug_cause cause,
                   const struct pairs *taken)
{
    const struct ug_constant *ours = taken->items[0].port->constant;
    struct ug_finding *finding = UG_FIND(
        inquiry, cause, ours->place,
        "the two sides differ by %.2g of the output's scale%s, because the port has %.9g where the "
        "original has %.9g",
        gap->worst, cause == UG_CAUSE_LOGIC ? ", more than `method` allows" : "",
        taken->items[0].port->high, taken->items[0].original->high);
    ug_name_element(inquiry, finding, gap->output, gap->index);
    for (size_t n = 0; n < taken->count; n++) {
        const struct pair *pair = &taken->items[n];
        UG_NOTE(inquiry, finding, "port", pair->port->constant->place, "%.9g", pair->port->high);
        UG_NOTE(inquiry, finding, "original", pair->original->constant->place,
                "%.9g; with this value in the port, the gap closes", pair->original->high);
    }
    finding->hint = UG_TEXT(inquiry,
                            "if the difference is meant, `method: %.1e` in the check of %s settles "
                            "it; if not, use the original's value",
                            2 * gap->worst, inquiry->subjects[gap->output].check->name);
}

bool ug_try_tolerances(struct ug_inquiry *inquiry, const struct ug_gap *gap, enum ug_cause cause,
                       bool *closed)
{
    const struct ug_numbers port = ug_numbers_of(inquiry, UG_PORT);
    const struct ug_numbers original = ug_numbers_of(inquiry, UG_ORIGINAL);
    const struct pairs pairs = find_pairs(&port, &original);
    struct pairs taken = {0};
    struct ug_gap best = *gap;
    *closed = false;
    /* Nested solvers have several tolerances: keep each exchange that helps, and go round again. */
    for (size_t n = 0, idle = 0; idle < pairs.count && n < 2 * pairs.count && !*closed;
         n++, idle++) {
        struct pairs tried = with_pair(taken, pairs.items[n % pairs.count]);
        struct ug_gap left = best;
        if (!gap_with(inquiry, &tried, &left))
            return false;
        if (left.total < best.total) {
            taken = tried;
            best = left;
            idle = 0;
            *closed = is_closed(inquiry, gap, &left, &taken);
        }
    }
    if (*closed)
        report(inquiry, gap, cause, &taken);
    return true;
}
