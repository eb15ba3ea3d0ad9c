#include <assert.h>

#include "harness/cli/console.h"
#include "harness/cli/options.h"
#include "harness/cli/pool.h"
#include "harness/cli/witnesses.h"
#include "harness/suite/propose.h"
#include "reports/escape.h"
#include "reports/words.h"

/* Sets `seeds` to 1 for a case with a golden array, which holds for one input only. */
static bool first_seed(const struct ug_task *task, int *seeds, uint64_t *seed, struct ug_error *err)
{
    if (task->problem)
        return ug_fail(err, UG_CAUSE_CASE, UG_NOWHERE, "%s", task->problem);
    struct ug_case loaded;
    bool ok = ug_case_evaluate(&loaded, task->file, &task->choice, err);
    UG_EACH (check, loaded.checks)
        if (check->golden)
            *seeds = 1;
    *seed = loaded.seed;
    ug_arena_free(&loaded.arena);
    return ok;
}

static bool plan(struct ug_options *options, struct ug_tasks *tasks, struct ug_error *err)
{
    struct ug_tasks variants = {0};
    options->model.options.full_envelope = options->model.options.verdict_only = true;
    ug_tasks_find(&options->arena, options->operands.items[0], &options->model, &options->selection,
                  &variants);
    uint64_t seed;
    if (!first_seed(&variants.items[0], &options->seeds, &seed, err))
        return false;
    UG_EACH (variant, variants) {
        if (variant->path != variants.items[0].path)
            return ug_fail(err, UG_CAUSE_CASE, UG_NOWHERE,
                           "budget takes one case, and %s holds more", options->operands.items[0]);
        for (int k = 0; k < options->seeds; k++) {
            variant->outline = NULL;
            variant->choice.has_seed = true;
            variant->choice.seed = seed + k;
            UG_PUSH(&options->arena, *tasks, *variant);
            variant->options.search = 0;
        }
    }
    return true;
}

static int print_proposal(struct ug_arena *arena, const char *name, struct ug_proposal proposal)
{
    const char *worst = ug_number_text(arena, proposal.worst);
    if (proposal.hopeless) {
        ug_print(stdout, UG_AS_TERMINAL,
                 "  # %s: no budget keeps a digit; rounding reaches %s of its largest value\n",
                 name, worst);
        return UG_DRIFT;
    }
    if (!proposal.key)
        ug_print(stdout, UG_AS_TERMINAL, "  %s: {}  # exact\n", name);
    else
        ug_print(stdout, UG_AS_TERMINAL,
                 *proposal.key == 'u' ? "  %s: {%s: %.0f}  # %s: %s\n"
                                      : "  %s: {%s: %.1g}  # %s: %s\n",
                 name, proposal.key, proposal.limit,
                 proposal.from_search     ? "worst input found"
                 : proposal.from_envelope ? "rounding envelope"
                                          : "measured, with no envelope",
                 worst);
    return UG_PASS;
}

static int propose(struct ug_options *options, struct ug_results *results)
{
    bool drifts = false;
    UG_EACH (result, *results) {
        drifts |= result->verdict == UG_DRIFT;
        if (result->verdict == UG_PASS || result->verdict == UG_DRIFT)
            continue;
        result->expect = NULL;
        ug_text_case(stderr, result, ug_style_for(stderr));
        ug_complain("no budget is proposed for a case whose verdict is %s (seed %zu)%s",
                    ug_verdict_name(result->verdict), (size_t)result->seed,
                    result->verdict == UG_BUG ? "; a budget would only hide it" : "");
        return result->verdict;
    }
    assert(results->items);
    int status = UG_PASS;
    printf("# %g times the worst rounding error over %d seed%s%s, rounded up.\n"
           "# Keep each check's other keys, such as where and method.\ncheck:\n",
           options->margin, options->seeds, options->seeds == 1 ? "" : "s",
           options->model.options.search ? " and a search" : "");
    if (drifts)
        puts("  # The case drifts over its present budget; `ulpgate check` says what would cure "
             "that.");
    UG_EACH (output, results->items[0].outputs)
        status |= print_proposal(&options->arena, output->name,
                                 ug_propose(results, output->name, options->margin));
    return status;
}

static int budget(struct ug_options *options)
{
    struct ug_tasks tasks = {0};
    struct ug_results results = {0};
    struct ug_error err;
    if (!plan(options, &tasks, &err))
        return ug_complain_of(&err);
    if (!ug_pool_collect(&options->arena, &tasks, options->jobs, &results))
        return UG_ERROR;
    for (size_t k = 0; k < results.count; k++)
        if (results.items[k].verdict == UG_BUG)
            ug_save_witnesses(options, &tasks.items[k], &results.items[k]);
    int status = propose(options, &results);
    ug_results_free(&results);
    return status;
}

const struct ug_command ug_budget_command = {
    "budget",
    "propose error budgets for a case",
    "CASE",
    "Prints a `check:` block whose budgets cover the rounding envelope over several seeds.\n"
    "It refuses a case that has a bug.\n\n"
    "Exit status: 0, 1 if no budget would keep a digit, or that of the verdict it refuses.",
    1,
    1,
    UG_FOR_BUDGET | UG_FOR_RUNS,
    budget};
