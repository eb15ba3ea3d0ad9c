#include "harness/check/literals.h"

#include "harness/check/constants.h"
#include "harness/check/factors.h"
#include "harness/check/trial.h"

enum {
    NEAR_ULPS = 4,
    FLOAT_DIGITS = 7, /* a literal this long was probably cut short, and is not meant exactly */
    DOUBLE_DIGITS = 15,
    MOST_ONE_BY_ONE = 8, /* unmatched literals that each get a run */
    JOINT_RUNS = 4,
};

static int narrowest_output(const struct ug_inquiry *inquiry)
{
    int bits = 0;
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        int precision = ug_types[inquiry->subjects[k].type].precision;
        bits = precision && (!bits || precision < bits) ? precision : bits;
    }
    bool narrow = inquiry->checked[UG_PORT]->run.facts.narrow_floats;
    return bits ? bits : ug_types[narrow ? UG_FLOAT : UG_DOUBLE].precision;
}

/* NEAR_ULPS at `value` in a format of this many bits, relative to the value. */
static double nearness(double value, int bits)
{
    return ldexp(NEAR_ULPS, ilogb(value) + 1 - bits) / value;
}

/* How far `other` may lie from a literal that stands for it. Four ULP of half are the third digit,
 * so below float the literal must be a plain abbreviation. */
static double reach(const struct ug_inquiry *inquiry, const struct ug_number *literal,
                    const struct ug_constant *other)
{
    int output = narrowest_output(inquiry), digits = literal->constant->digits;
    int bits = UG_MIN(ug_types[literal->constant->type].precision, ug_types[other->type].precision);
    bits = UG_MIN(bits, UG_MAX(output, ug_types[UG_FLOAT].precision));
    double near = nearness(literal->high, bits);
    if (output >= bits || digits < 3 || digits >= other->digits)
        return near;
    double last_digit = pow(10, floor(log10(literal->high)) + 1 - digits) / literal->high;
    return fmax(near, fmin(last_digit, nearness(literal->high, output)));
}

struct neighbour {
    const struct ug_number *number; /* NULL if there is none */
    bool reciprocal;
    double distance;
};

/* The nearest within reach that is not equal. What the source spells out goes before the rest. */
static struct neighbour neighbour_of(const struct ug_inquiry *inquiry,
                                     const struct ug_number *literal, const struct ug_numbers *list)
{
    struct neighbour best = {0};
    UG_EACH (other, *list)
        for (int reciprocal = 0; reciprocal < 2; reciprocal++) {
            double distance = ug_relative_distance(literal, other, reciprocal);
            if (!(distance > 0 && distance < 0.1) ||
                distance > reach(inquiry, literal, other->constant))
                continue;
            if (!best.number ||
                (distance < best.distance && other->derived == best.number->derived))
                best = (struct neighbour){other, reciprocal, distance};
        }
    return best;
}

/* How much of a literal its digits leave open, relative to it; 0 if it is meant exactly. */
static double uncertainty(const struct ug_inquiry *inquiry, const struct ug_number *literal)
{
    int own = ug_types[literal->constant->type].precision, digits = literal->constant->digits;
    int bits = UG_MIN(own, narrowest_output(inquiry));
    if (digits < (bits < ug_types[UG_DOUBLE].precision ? FLOAT_DIGITS : DOUBLE_DIGITS))
        return 0;
    return fmax(nearness(literal->high, own),
                fmin(nearness(literal->high, bits), pow(10, 1 - digits)));
}

/* Keeps the substitutes if they leave at most `share` of the gap. */
static bool try_substitutes(struct ug_inquiry *inquiry, struct ug_constants substitutes,
                            double share, struct ug_gap *gap)
{
    if (substitutes.count == inquiry->matched.count)
        return true;
    struct ug_trial *trial = ug_exact_trial(inquiry, UG_PORT, inquiry->result->precision);
    trial->options.substitutes = substitutes;
    if (!UG_RUN(inquiry, trial))
        return false;
    struct ug_gap left = ug_outputs_of(trial) ? ug_find_gap(inquiry, trial->run.outputs) : *gap;
    if (!ug_outputs_of(trial) || left.total > gap->total * share) {
        ug_discard(trial);
        return true;
    }
    *gap = left;
    inquiry->matched = substitutes;
    inquiry->exact[UG_PORT] = trial;
    inquiry->rungs.count = 0;
    UG_PUSH(&inquiry->arena, inquiry->rungs, trial);
    return true;
}

static bool is_open(const struct ug_inquiry *inquiry, enum ug_side side,
                    const struct ug_number *number, const struct ug_numbers *others)
{
    return !number->derived && !ug_has_equal(others, number) &&
           !ug_is_matched(inquiry, side, number);
}

static struct ug_constants match_neighbours(struct ug_inquiry *inquiry,
                                            const struct ug_numbers numbers[UG_SIDE_COUNT])
{
    struct ug_constants matches = inquiry->matched;
    UG_EACH (literal, numbers[UG_PORT]) {
        if (!is_open(inquiry, UG_PORT, literal, &numbers[UG_ORIGINAL]))
            continue;
        struct neighbour near = neighbour_of(inquiry, literal, &numbers[UG_ORIGINAL]);
        if (!near.number)
            continue;
        matches = ug_with_substitute(&inquiry->arena, matches, literal->constant,
                                     near.number->constant->text);
        matches.items[matches.count - 1].reciprocal = near.reciprocal;
    }
    return matches;
}

static struct ug_constants match_products(struct ug_inquiry *inquiry,
                                          const struct ug_numbers numbers[UG_SIDE_COUNT])
{
    struct ug_arena *arena = &inquiry->arena;
    int precision = inquiry->result->precision + 64;
    struct ug_constants matches = inquiry->matched;
    struct ug_numbers factors = ug_factors(arena, precision, &numbers[UG_ORIGINAL]);
    UG_EACH (literal, numbers[UG_PORT]) {
        double reach = uncertainty(inquiry, literal);
        if (reach == 0 || !is_open(inquiry, UG_PORT, literal, &numbers[UG_ORIGINAL]))
            continue;
        const char *text = ug_product_near(arena, precision, &factors, literal->high, reach);
        if (text)
            matches = ug_with_substitute(arena, matches, literal->constant, text);
    }
    return matches;
}

/* The side's literals that may stand for something else, each with its nudge. One that both sides
 * have is still in doubt if it has a near neighbour: 3.14159265f may also stand for M_PI. */
static struct ug_constants doubtful(struct ug_inquiry *inquiry, enum ug_side side,
                                    const struct ug_numbers numbers[UG_SIDE_COUNT])
{
    struct ug_constants list = {0};
    const struct ug_numbers *others = &numbers[side == UG_PORT ? UG_ORIGINAL : UG_PORT];
    UG_EACH (literal, numbers[side]) {
        double nudge = uncertainty(inquiry, literal);
        if (nudge == 0 || literal->derived || ug_is_matched(inquiry, side, literal))
            continue;
        struct neighbour near = neighbour_of(inquiry, literal, others);
        if (near.number || !ug_has_equal(others, literal))
            UG_PUSH(&inquiry->arena, list, *literal->constant)->nudge =
                fmax(nudge, 2 * near.distance);
    }
    return list;
}

static struct ug_trial *nudged_trial(struct ug_inquiry *inquiry, enum ug_side side,
                                     const struct ug_constants *literals, size_t run)
{
    struct ug_trial *trial = ug_exact_trial(inquiry, side, inquiry->result->precision);
    struct ug_constants *list = &trial->options.substitutes;
    for (size_t n = 0; n < literals->count; n++) {
        const struct ug_constant *literal = &literals->items[n];
        if (literals->count <= MOST_ONE_BY_ONE && n != run)
            continue;
        *list = ug_with_substitute(&inquiry->arena, *list, literal, literal->text);
        if (literals->count > MOST_ONE_BY_ONE)
            list->items[list->count - 1].nudge *= sin((double)((n + 1) * (n + 2) * (run + 7)));
    }
    return trial;
}

static void raise_floor(struct ug_inquiry *inquiry, const struct ug_trial *nudged, double weight)
{
    const struct ug_array *before = inquiry->exact[nudged->side]->run.outputs;
    for (size_t k = 0; ug_outputs_of(nudged) && k < inquiry->subject_count; k++) {
        struct ug_subject *subject = &inquiry->subjects[k];
        if (!subject->floor)
            subject->floor = UG_NEW(&inquiry->arena, double, subject->count);
        for (size_t i = 0; i < subject->count; i++)
            subject->floor[i] += weight * ug_distance(&before[k], &nudged->run.outputs[k], i);
    }
}

/* A few literals move one at a time, and their effects add up. Many move together, at random. */
static bool lay_floor(struct ug_inquiry *inquiry, enum ug_side side,
                      const struct ug_numbers numbers[UG_SIDE_COUNT])
{
    struct ug_constants literals = doubtful(inquiry, side, numbers);
    bool joint = literals.count > MOST_ONE_BY_ONE;
    size_t count = joint ? JOINT_RUNS : literals.count;
    struct ug_trial *trials[MOST_ONE_BY_ONE] = {0};
    for (size_t run = 0; run < count; run++)
        trials[run] = nudged_trial(inquiry, side, &literals, run);
    if (!ug_run_trials(inquiry, trials, count))
        return false;
    for (size_t run = 0; run < count; run++) {
        raise_floor(inquiry, trials[run], joint ? 16.0 / JOINT_RUNS : 1);
        ug_discard(trials[run]);
    }
    UG_EACH (literal, literals)
        UG_PUSH(&inquiry->arena, inquiry->unmatched, *literal);
    return true;
}

bool ug_match_literals(struct ug_inquiry *inquiry, struct ug_gap *gap)
{
    const struct ug_numbers numbers[] = {ug_numbers_of(inquiry, UG_PORT),
                                         ug_numbers_of(inquiry, UG_ORIGINAL)};
    /* Beside a real bug, a right match moves the gap a little either way. A product is easily found
     * by chance, so it must prove itself. */
    if (!try_substitutes(inquiry, match_neighbours(inquiry, numbers), 1.001, gap) ||
        (gap->count && !try_substitutes(inquiry, match_products(inquiry, numbers), 1e-4, gap)))
        return false;
    for (int side = 0; side < UG_SIDE_COUNT && gap->count; side++) {
        if (!lay_floor(inquiry, side, numbers))
            return false;
        *gap = ug_find_gap(inquiry, inquiry->exact[UG_PORT]->run.outputs);
    }
    return true;
}

static void report_floor(struct ug_inquiry *inquiry, size_t k, size_t i)
{
    const struct ug_subject *subject = &inquiry->subjects[k];
    struct ug_finding *finding = UG_FIND(
        inquiry, UG_CAUSE_LITERALS, inquiry->unmatched.items[0].place,
        "the two sides differ by no more than the last digits of a literal could explain, but "
        "that is more than the budget, and could hide a bug");
    ug_name_element(inquiry, finding, k, i);
    UG_NOTE(inquiry, finding, "gap", UG_NOWHERE,
            "%s differs by %.2g; the literals leave %.2g open, and the budget allows %.2g",
            ug_element_name(inquiry, k, i),
            ug_distance(&inquiry->exact[UG_PORT]->run.outputs[k], subject->stick.want, i),
            subject->floor[i], ug_allowed_error(&subject->stick, i));
    for (size_t n = 0; n < UG_MIN(inquiry->unmatched.count, MOST_ONE_BY_ONE); n++)
        UG_NOTE(inquiry, finding, "literal", inquiry->unmatched.items[n].place,
                "%s has no counterpart on the other side", inquiry->unmatched.items[n].text);
    finding->hint =
        "writing or computing the constant in the same way on both sides would settle it";
}

void ug_judge_floor(struct ug_inquiry *inquiry)
{
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        const struct ug_subject *subject = &inquiry->subjects[k];
        size_t over = 0, first = 0;
        for (size_t i = 0; subject->floor && i < subject->count; i++) {
            const struct ug_array *port = &inquiry->exact[UG_PORT]->run.outputs[k];
            /* An element on which the sides agree outright hides nothing. */
            if (ug_is_compared(subject, i) &&
                subject->floor[i] > ug_allowed_error(&subject->stick, i) &&
                ug_distance(port, subject->stick.want, i) >
                    subject->noise[i] + 0x1p-63 * fabs(ug_array_at(port, i)) &&
                !over++)
                first = i;
        }
        if (over && ug_too_many_over(&subject->stick, over)) {
            report_floor(inquiry, k, first);
            return;
        }
    }
}
