#include <inttypes.h>
#include <math.h>

#include "harness/cli/console.h"
#include "harness/cli/pool.h"
#include "harness/cli/publish.h"
#include "reports/escape.h"
#include "reports/words.h"

struct bisection {
    struct ug_options *options;
    struct ug_publisher publisher;
    struct ug_task task;
    int64_t good, bad;
    bool bugs_only; /* a bug is being traced, so drift on the way to it is no failure */
    struct ug_result last;
};

enum outcome { PASSES, FAILS, STOPPED };

/* Leaves the result in `last`. */
static enum outcome probe(struct bisection *search, int64_t value)
{
    struct ug_options *options = search->options;
    struct ug_arena *arena = &options->arena;
    const char *setting = ug_format(arena, "%s=%" PRId64, options->param, value);
    options->settings.items[options->settings.count - 1] = setting;
    struct ug_results results = {0};
    ug_arena_free(&search->last.arena);
    if (!ug_pool_collect(arena, &(struct ug_tasks){&search->task, 1}, options->jobs, &results))
        return STOPPED;
    search->last = results.items[0];
    /* `expect` speaks of the case's own size. */
    search->last.expect = NULL;
    search->last.variant = setting;
    enum ug_verdict verdict = search->last.verdict;
    if (!options->quiet && search->task.options.verdict_only) {
        bool launched = search->task.options.launches_only && verdict == UG_PASS;
        ug_print(search->publisher.out, UG_AS_TERMINAL, "%s: %s\n", setting,
                 launched ? "launches" : ug_verdict_text(arena, &search->last));
        fflush(search->publisher.out);
    }
    if (verdict == UG_ERROR)
        return STOPPED;
    return (search->bugs_only ? verdict == UG_BUG : verdict != UG_PASS) ? FAILS : PASSES;
}

/* Across orders of magnitude the geometric mean takes no more steps, and its probes are smaller. */
static int64_t midpoint(int64_t good, int64_t bad)
{
    if (good > 0 && bad / 4 > good)
        return (int64_t)sqrt((double)good * (double)bad);
    return good + (bad - good) / 2;
}

static enum outcome try_value(struct bisection *search, int64_t value)
{
    enum outcome outcome = probe(search, value);
    *(outcome == PASSES ? &search->good : &search->bad) = value;
    return outcome;
}

static enum outcome narrow(struct bisection *search)
{
    while (search->bad - search->good > 1)
        if (try_value(search, midpoint(search->good, search->bad)) == STOPPED)
            return STOPPED;
    return FAILS;
}

/* Whether a launch is refused shows without running the kernels, which at such sizes are slow.
 * The size below the limit is then run in full, since it may fail in another way. */
static enum outcome narrow_launches(struct bisection *search)
{
    int64_t good = search->good;
    search->task.options.launches_only = true;
    enum outcome outcome = narrow(search);
    search->task.options.launches_only = false;
    int64_t below = search->good;
    search->good = good;
    return outcome == STOPPED || below == good ? outcome : try_value(search, below);
}

/* Sizes that are one past a round number fail most often, and the ends are often round. */
static enum outcome find(struct bisection *search, int64_t from, int64_t to)
{
    enum outcome outcome = try_value(search, to);
    enum ug_cause cause = ug_result_cause(&search->last);
    bool top_fails = outcome == FAILS;
    search->bugs_only = search->last.verdict == UG_BUG;
    if (outcome == STOPPED || from == to)
        return outcome;
    search->good = from - 1;
    for (int64_t value = from; value < to && value <= from + 1; value++)
        if ((outcome = try_value(search, value)) != PASSES)
            return outcome;
    if (!top_fails && (to - 1 <= search->good || (outcome = try_value(search, to - 1)) != FAILS))
        return outcome;
    if (cause == UG_CAUSE_LAUNCH && narrow_launches(search) == STOPPED)
        return STOPPED;
    return narrow(search);
}

static void conclude(struct bisection *search, enum outcome outcome)
{
    const struct ug_options *options = search->options;
    FILE *out = search->publisher.out;
    if (outcome == PASSES)
        fprintf(out, "\nEvery value of %s that was tried passes.\n\n", options->param);
    else if (outcome == FAILS && search->bad == options->from.value)
        fprintf(out,
                "\nThe smallest value that fails is %s=%" PRId64 ", the first of the range.\n\n",
                options->param, search->bad);
    else if (outcome == FAILS)
        fprintf(out,
                "\nThe smallest value that fails is %s=%" PRId64
                ", if all above it fail too; %" PRId64 " %s.\n\n",
                options->param, search->bad, search->bad - 1,
                search->bugs_only ? "has no bug" : "passes");
}

static bool choose_task(struct bisection *search)
{
    struct ug_options *options = search->options;
    if (!options->param || !options->from.given || !options->to.given)
        return !ug_complain("bisect needs --param, --from and --to");
    if (options->from.value > options->to.value)
        return !ug_complain("--from is larger than --to");
    UG_PUSH(&options->arena, options->settings,
            ug_format(&options->arena, "%s=%" PRId64, options->param, options->from.value));
    options->model.choice.settings = options->settings.items;
    options->model.choice.setting_count = options->settings.count;
    struct ug_tasks tasks = {0};
    ug_tasks_find(&options->arena, options->operands.items[0], &options->model, &options->selection,
                  &tasks);
    if (tasks.count != 1)
        return !ug_complain(
            "bisect takes one case, and this is %zu; name one, and --set each param "
            "that has a list",
            tasks.count);
    ug_claim_cases(&options->claims, &tasks);
    search->task = tasks.items[0];
    search->task.outline = NULL; /* each probe sets another value */
    return true;
}

static int bisect(struct ug_options *options)
{
    struct bisection search = {options};
    if (!choose_task(&search) || !ug_publish_begin(&search.publisher, options))
        return UG_ERROR;
    search.task.options.verdict_only = true;
    enum outcome outcome = find(&search, options->from.value, options->to.value);
    search.task.options.verdict_only = false;
    if (outcome == FAILS && probe(&search, search.bad) == STOPPED)
        outcome = STOPPED;
    conclude(&search, outcome);
    struct ug_results last = {&search.last, 1};
    if (outcome == PASSES && !ug_publish_expect(&search.publisher, &last, &last, &last)) {
        ug_results_free(&last);
        return UG_ERROR;
    }
    if (!ug_interrupted())
        ug_publish(&search.publisher, &search.last);
    return ug_publish_end(&search.publisher);
}

const struct ug_command ug_bisect_command = {
    "bisect",
    "find the smallest value of a param at which a case fails",
    "CASE --param NAME --from A --to B",
    "Finds the smallest value of a param at which the case fails, and reports on that value.\n"
    "If B has a bug, drift at smaller values is passed over.\n\n"
    "The exit status is that of the verdict there, or 0 if every value tried passes.",
    1,
    1,
    UG_FOR_BISECT | UG_FOR_RUNS | UG_FOR_REPORTS,
    bisect};
