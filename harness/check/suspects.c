#include "harness/check/suspects.h"

#include "harness/check/arrays.h"
#include "harness/check/constants.h"
#include "harness/check/pattern.h"
#include "harness/check/trial.h"
#include "reference/trace/diverge.h"

enum { WRONG_PROBES = 4, RIGHT_PROBES = 2, MOST_EXCHANGES = 4, MOST_SUSPECTS = 6 };

void ug_note_gap(struct ug_inquiry *inquiry, struct ug_finding *finding, const struct ug_gap *gap)
{
    size_t k = gap->output, i = gap->index;
    const struct ug_subject *subject = &inquiry->subjects[k];
    const struct ug_array *port = inquiry->exact[UG_PORT]->run.outputs;
    struct ug_arena *scratch = &inquiry->arena;
    ug_name_element(inquiry, finding, k, i);
    UG_NOTE(inquiry, finding, "port", UG_NOWHERE, "%s = %s%s", ug_element_name(inquiry, k, i),
            ug_value_text(scratch, &port[k], i),
            inquiry->result->precision ? ", without rounding" : "");
    UG_NOTE(inquiry, finding, subject->check->golden ? "golden" : "original", UG_NOWHERE, "%s = %s",
            ug_element_name(inquiry, k, i), ug_value_text(scratch, subject->stick.want, i));
    struct ug_marks marks = ug_mark_wrong(inquiry, k, port, ug_differs);
    const char *values = ug_describe_values(scratch, subject, &marks, &port[k]);
    UG_NOTE(inquiry, finding, "pattern", UG_NOWHERE, "%s%s%s",
            ug_describe_marks(scratch, subject, &marks), values ? "; " : "", values ? values : "");
}

struct search {
    struct ug_inquiry *inquiry;
    const struct ug_gap *gap;
    struct ug_numbers lonely[UG_SIDE_COUNT]; /* literals that the other side lacks */
    struct ug_suspects suspects;             /* the likeliest first */
};

static void add(struct search *search, struct ug_suspect suspect)
{
    UG_EACH (earlier, search->suspects)
        if (ug_same_place(earlier->place, suspect.place))
            return;
    if (suspect.place.file)
        UG_PUSH(&search->inquiry->arena, search->suspects, suspect);
}

static void add_all(struct search *search, const struct ug_suspects *suspects, size_t most)
{
    for (size_t n = 0; n < UG_MIN(suspects->count, most); n++)
        add(search, suspects->items[n]);
}

static void find_lonely_literals(struct search *search)
{
    struct ug_inquiry *inquiry = search->inquiry;
    const struct ug_numbers numbers[] = {ug_numbers_of(inquiry, UG_PORT),
                                         ug_numbers_of(inquiry, UG_ORIGINAL)};
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        UG_EACH (number, numbers[side])
            if ((side == UG_ORIGINAL || !number->derived) &&
                !ug_has_equal(&numbers[!side], number) && !ug_is_matched(inquiry, side, number))
                UG_PUSH(&inquiry->arena, search->lonely[side], *number);
}

struct exchange {
    const struct ug_number *ours, *theirs;
    bool reciprocal;
    double distance;
};

/* Keeps the nearest few pairs of lonely literals in `best`, which ends with a spare entry. */
static size_t nearest_exchanges(const struct search *search,
                                struct exchange best[MOST_EXCHANGES + 1])
{
    size_t count = 0;
    UG_EACH (ours, search->lonely[UG_PORT])
        UG_EACH (theirs, search->lonely[UG_ORIGINAL])
            for (int reciprocal = 0; reciprocal < 2; reciprocal++) {
                double distance = fabs(log(ours->high) + (reciprocal ? 1 : -1) * log(theirs->high));
                if ((reciprocal || theirs->derived) && distance > 0.1)
                    continue;
                size_t at = count;
                for (; at > 0 && best[at - 1].distance > distance; at--)
                    best[at] = best[at - 1];
                best[at] = (struct exchange){ours, theirs, reciprocal, distance};
                count = UG_MIN(count + 1, MOST_EXCHANGES);
            }
    return count;
}

/* A literal whose exchange for one of the original's closes the gap is the bug. */
static bool try_exchanges(struct search *search)
{
    struct ug_inquiry *inquiry = search->inquiry;
    struct exchange best[MOST_EXCHANGES + 1];
    size_t count = nearest_exchanges(search, best);
    for (size_t n = 0; n < count && !search->suspects.count; n++) {
        const struct ug_constant *ours = best[n].ours->constant, *theirs = best[n].theirs->constant;
        struct ug_trial *trial = ug_exact_trial(inquiry, UG_PORT, inquiry->working_precision);
        struct ug_constants *list = &trial->options.substitutes;
        *list = ug_with_substitute(&inquiry->arena, *list, ours, theirs->text);
        list->items[list->count - 1].reciprocal = best[n].reciprocal;
        if (!UG_RUN(inquiry, trial))
            return false;
        if (ug_outputs_of(trial) &&
            ug_find_gap(inquiry, trial->run.outputs).total <= 1e-3 * search->gap->total) {
            const char *value = ug_format(&inquiry->arena, "%s%.15g",
                                          best[n].reciprocal ? "1/" : "", best[n].theirs->high);
            add(search,
                (struct ug_suspect){ours->place,
                                    UG_TEXT(inquiry, "with %s for %.15g here, the gap closes",
                                            value, best[n].ours->high),
                                    .proven = true});
            add(search, (struct ug_suspect){theirs->place, UG_TEXT(inquiry, "has %s", value),
                                            .in_original = true});
        }
        ug_discard(trial);
    }
    return true;
}

/* The worst element, other wrong ones from end to end, and a few right ones. */
static size_t choose_probes(const struct search *search, struct ug_probe *probes)
{
    struct ug_inquiry *inquiry = search->inquiry;
    size_t k = search->gap->output, count = 0;
    const struct ug_subject *subject = &inquiry->subjects[k];
    struct ug_marks marks =
        ug_mark_wrong(inquiry, k, inquiry->exact[UG_PORT]->run.outputs, ug_differs);
    probes[count++] = (struct ug_probe){k, search->gap->index, .wrong = true};
    size_t seen[2] = {0}, taken[2] = {0}, wanted[2] = {RIGHT_PROBES, WRONG_PROBES - 1};
    size_t totals[2] = {subject->count - marks.count, marks.count - 1};
    for (size_t i = 0; i < subject->count; i++) {
        int wrong = marks.marked[i];
        if (i == search->gap->index || (!wrong && !ug_is_compared(subject, i)))
            continue;
        if (taken[wrong] < wanted[wrong] &&
            seen[wrong]++ >= (2 * taken[wrong] + 1) * totals[wrong] / (2 * wanted[wrong])) {
            probes[count++] = (struct ug_probe){k, i, .wrong = wrong};
            taken[wrong]++;
        }
    }
    for (size_t n = 0; n < count; n++)
        probes[n].want = ug_array_at(subject->stick.want, probes[n].index);
    return count;
}

/* A hash overflows on purpose, but then on both sides. */
static void add_wraps(struct search *search, struct ug_trial *const recorded[UG_SIDE_COUNT])
{
    if (recorded[UG_ORIGINAL] &&
        recorded[UG_ORIGINAL]->run.wraps.count >= recorded[UG_PORT]->run.wraps.count)
        return;
    UG_EACH (place, recorded[UG_PORT]->run.wraps)
        add(search, (struct ug_suspect){*place, "32-bit integer arithmetic overflows here"});
}

static bool trace(struct search *search)
{
    struct ug_inquiry *inquiry = search->inquiry;
    struct ug_trial *recorded[UG_SIDE_COUNT] = {0};
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        if (inquiry->exact[side]) {
            recorded[side] = ug_exact_trial(inquiry, side, inquiry->working_precision);
            recorded[side]->options.record = true;
        }
    if (!ug_run_trials(inquiry, recorded, UG_SIDE_COUNT))
        return false;
    struct ug_probe probes[WRONG_PROBES + RIGHT_PROBES];
    size_t count = choose_probes(search, probes);
    struct ug_divergence found = ug_find_divergence(
        &inquiry->arena, &inquiry->spec->jobs[UG_PORT], &recorded[UG_PORT]->run,
        recorded[UG_ORIGINAL] ? &recorded[UG_ORIGINAL]->run : NULL, probes, count);
    add_all(search, &found.repairs, 3);
    add_wraps(search, recorded);
    add_all(search, &found.port, 3);
    add_all(search, &found.original, 1);
    if (!recorded[UG_PORT]->run.tape)
        ug_remark(inquiry,
                  "the run is too long to trace; a smaller size would name the line better");
    return true;
}

/* Integers and copies leave no dataflow, but the checkers know who stored them. */
static bool add_last_store(struct search *search)
{
    struct ug_inquiry *inquiry = search->inquiry;
    size_t k = search->gap->output;
    UG_EACH (suspect, search->suspects)
        if (!suspect->in_original && ug_is_float(inquiry->subjects[k].type))
            return true;
    struct ug_place store = UG_NOWHERE;
    if (!ug_find_last_store(inquiry, k, search->gap->index, &store))
        return false;
    add(search, (struct ug_suspect){store, "the wrong value is stored here"});
    return true;
}

static bool find_suspects(struct search *search)
{
    find_lonely_literals(search);
    if (!try_exchanges(search))
        return false;
    if (search->suspects.count)
        return true;
    if (!trace(search) || !add_last_store(search))
        return false;
    for (size_t n = 0;
         search->inquiry->exact[UG_ORIGINAL] && n < search->lonely[UG_PORT].count && n < 2; n++) {
        const struct ug_number *literal = &search->lonely[UG_PORT].items[n];
        if (literal->high != rint(literal->high))
            add(search, (struct ug_suspect){
                            literal->constant->place,
                            UG_TEXT(search->inquiry, "the original has no %.15g", literal->high)});
    }
    return true;
}

bool ug_report_logic(struct ug_inquiry *inquiry, const struct ug_gap *gap)
{
    const struct ug_subject *subject = &inquiry->subjects[gap->output];
    struct ug_finding *finding = UG_FIND(
        inquiry, UG_CAUSE_LOGIC, ug_launch_place(inquiry),
        "the port and the %s compute different things: %s differs%s",
        subject->check->golden ? "golden array's source" : "original", subject->check->name,
        !inquiry->result->precision ? ""
        : gap->worst >= 0x1p100
            ? " however high the precision"
            : UG_TEXT(inquiry, " by %.2g of its scale, however high the precision", gap->worst));
    ug_note_gap(inquiry, finding, gap);
    finding->hint = "either side may be the wrong one; if the difference is meant, `method` in the "
                    "check bounds it";
    struct search search = {inquiry, gap};
    /* An allowance may name a line, so the line is needed even for the verdict alone. */
    if (inquiry->options->verdict_only && !inquiry->spec->allowances.count)
        return true;
    if (!find_suspects(&search))
        return false;
    for (size_t n = UG_MIN(search.suspects.count, MOST_SUSPECTS); n-- > 0;)
        if (!search.suspects.items[n].in_original)
            finding->place =
                (struct ug_place){UG_TEXT(inquiry, "%s", search.suspects.items[n].place.file),
                                  search.suspects.items[n].place.line};
    for (size_t n = 0; n < UG_MIN(search.suspects.count, MOST_SUSPECTS); n++) {
        const struct ug_suspect *suspect = &search.suspects.items[n];
        UG_NOTE(inquiry, finding,
                suspect->in_original ? "original"
                : suspect->proven    ? "repair"
                                     : "suspect",
                suspect->place, "%s", suspect->text);
    }
    return true;
}
