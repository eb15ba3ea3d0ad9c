#include "harness/search/search.h"

#include <math.h>

#include "harness/search/climb.h"
#include "harness/search/replay.h"
#include "harness/search/strategies.h"
#include "harness/search/tell.h"

/* A bad access names its own line, and a wrong value the line that made the index. So after a size
 * has shown the first, so many more are tried for the second. */
enum { SIZES_FOR_LOGIC = 24 };

struct pursuit {
    const struct ug_strategy *strategy;
    void *state;
    double work;
    bool is_spent;
};

/* The one that has had least of its share; NULL if all are spent. */
static struct pursuit *next_of(struct pursuit *pursuits, size_t count)
{
    struct pursuit *next = NULL;
    for (struct pursuit *each = pursuits; each < pursuits + count; each++)
        if (!each->is_spent &&
            (!next || each->work / each->strategy->share < next->work / next->strategy->share))
            next = each;
    return next;
}

static void prefer_logic(struct ug_hunt *hunt, struct pursuit *sizes)
{
    size_t last = hunt->inputs + SIZES_FOR_LOGIC;
    double last_work = hunt->lab.work + hunt->budget / 4;
    bool is_access = hunt->cause == UG_CAUSE_OUT_OF_BOUNDS || hunt->cause == UG_CAUSE_UNINITIALISED;
    while (is_access && hunt->cause != UG_CAUSE_LOGIC && hunt->inputs < last &&
           hunt->lab.work < last_work && !ug_deadline_passed(hunt->lab.means.deadline) &&
           ug_sizes.step(hunt, sizes->state))
        continue;
}

/* Returns what ended it. */
static const char *explore(struct ug_hunt *hunt, struct ug_climb *climb,
                           const struct ug_check_options *options)
{
    struct pursuit pursuits[] = {{&ug_sizes}, {&ug_values}, {&ug_flips}, {&ug_climbing, climb}};
    struct ug_deadline deadline = {ug_now() + options->search, hunt->space.choice.cancel};
    ug_list_notable(&hunt->space);
    for (struct pursuit *next; (next = next_of(pursuits, UG_COUNT(pursuits)));) {
        double before = hunt->lab.work;
        if (before >= hunt->budget ||
            (options->search_inputs && hunt->inputs >= (size_t)options->search_inputs))
            return "work";
        if (ug_deadline_passed(deadline))
            return "time";
        if (!next->state)
            next->state = ug_alloc(&hunt->arena, next->strategy->state_size);
        ug_progress(options, next->strategy->activity);
        next->is_spent = !next->strategy->step(hunt, next->state);
        next->work += hunt->lab.work - before;
        if (hunt->cause && next->strategy == &ug_sizes)
            prefer_logic(hunt, next);
        if (hunt->cause)
            return "bug";
    }
    return "inputs";
}

static bool is_outside(struct ug_hunt *hunt, const struct ug_point *point)
{
    struct ug_specimen specimen = {*point};
    struct ug_signs signs;
    ug_screen_all(&hunt->lab, &hunt->screen, &specimen, &signs, 1);
    ug_specimen_free(&specimen);
    return signs.sign == UG_OUTSIDE || ug_is_singular(&hunt->lab, point);
}

/* The climb's reference was cheap. What is reported comes from a whole check. */
static void measure_peak(struct ug_hunt *hunt, const struct ug_climb *climb,
                         const struct ug_peak *peak, const struct ug_check_options *options,
                         struct ug_result *result)
{
    struct ug_check_options own = *options;
    own.verdict_only = true;
    own.repeat = 0;
    own.dump_folder = NULL;
    ug_progress(options, "measuring the worst input");
    struct ug_point point = ug_shrink_peak(hunt, climb, peak);
    if (is_outside(hunt, &point) && is_outside(hunt, (point = peak->point, &point)))
        return;
    struct ug_result there;
    ug_check_point(hunt, &point, &own, &there);
    if (there.verdict == UG_BUG)
        ug_follow_up(hunt, &point);
    else
        ug_tell_worst(hunt, &point, &there, peak->output, options->full_envelope, result);
    ug_arena_free(&there.arena);
}

/* The same check as a replay makes, on the GPU if there is one. */
static void adopt_witness(struct ug_hunt *hunt, const struct ug_check_options *options,
                          struct ug_result *result)
{
    struct ug_result there;
    struct ug_witness witness = ug_witness_of_bug(&hunt->arena, hunt);
    struct ug_case_choice choice = ug_witness_choice(
        &hunt->arena, &witness, (struct ug_case_choice){.cancel = hunt->space.choice.cancel});
    ug_replay(hunt->space.file, &witness, &choice, options, &there);
    ug_tell_bug(hunt, result, &there);
    ug_arena_free(&result->arena);
    *result = there;
}

static void search(struct ug_hunt *hunt, const struct ug_check_options *options,
                   struct ug_result *result)
{
    struct ug_climb climb = {.every_measure = options->full_envelope};
    const char *end = explore(hunt, &climb, options);
    for (size_t k = 0; k < climb.peaks.count && !hunt->cause; k++)
        if (climb.peaks.items[k].height > 0 && !ug_deadline_passed(hunt->lab.means.deadline))
            measure_peak(hunt, &climb, &climb.peaks.items[k], options, result);
    if (hunt->cause)
        adopt_witness(hunt, options, result);
    ug_tell_search(hunt, hunt->cause ? "bug" : end, result);
}

void ug_check_and_search(const struct ug_case_file *file, const struct ug_case_choice *choice,
                         const struct ug_check_options *options, struct ug_result *result)
{
    double start = ug_now();
    ug_check(file, choice, options, result);
    if (!options->search || result->verdict == UG_ERROR)
        return;
    struct ug_case_choice own = *choice;
    struct ug_hunt hunt;
    struct ug_error err;
    own.cancel = options->cancel ? options->cancel : own.cancel;
    if (result->verdict == UG_BUG) {
        ug_tell_own_bug(file, &own, result);
        return;
    }
    if (ug_hunt_open(&hunt, file, &own, options, &err))
        search(&hunt, options, result);
    else
        ug_finding_add(&result->arena, &result->warnings, UG_CAUSE_COVERAGE, UG_NOWHERE,
                       "no other input was searched: %s", err.message);
    ug_hunt_close(&hunt);
    result->seconds = ug_now() - start;
}
