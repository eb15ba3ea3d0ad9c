#include "harness/cli/console.h"
#include "harness/cli/journal.h"
#include "harness/cli/publish.h"
#include "harness/cli/ranks.h"
#include "harness/cli/witnesses.h"
#include "harness/suite/shards.h"
#include "reports/escape.h"

struct suite {
    struct ug_tasks found, chosen; /* before and after the selection */
    struct ug_tasks tasks;         /* of this shard */
    struct ug_result *results;     /* one for each task; it has no name until the task is done */
    size_t published, finished;
    struct ug_publisher publisher;
    struct ug_journal journal;
};

/* Results go out in the tasks' order, so that the report is the same for any --jobs. */
static void publish_ready(struct suite *suite)
{
    while (suite->published < suite->tasks.count && suite->results[suite->published].name)
        ug_publish(&suite->publisher, &suite->results[suite->published++]);
}

static void task_done(void *context, const struct ug_task *task)
{
    struct suite *suite = context;
    ug_save_witnesses(suite->publisher.options, task, &suite->results[task - suite->tasks.items]);
    ug_journal_add(&suite->journal, task, &suite->results[task - suite->tasks.items]);
    suite->finished++;
    publish_ready(suite);
}

/* Each case of a suite dumps into a folder of its own. */
static void separate_dumps(struct ug_arena *arena, struct ug_tasks *tasks)
{
    UG_EACH (task, *tasks) {
        size_t before = 0, namesakes = 0;
        UG_EACH (other, *tasks) {
            namesakes += !strcmp(other->name, task->name);
            before += other < task && !strcmp(other->name, task->name);
        }
        task->options.dump_folder =
            ug_format(arena, "%s/%s%s", task->options.dump_folder, task->name,
                      namesakes > 1 ? ug_format(arena, ".%zu", before + 1) : "");
    }
}

static bool select_tasks(struct ug_options *options, struct suite *suite)
{
    struct ug_arena *arena = &options->arena;
    struct ug_tasks *chosen = &suite->chosen;
    UG_EACH (path, options->operands)
        ug_tasks_find(arena, *path, &options->model, &options->selection, &suite->found);
    UG_EACH (task, suite->found)
        if (!task->is_skipped)
            UG_PUSH(arena, *chosen, *task);
    if (chosen->count > 1 && options->model.options.dump_folder)
        separate_dumps(arena, chosen);
    UG_EACH (task, *chosen)
        if ((task - chosen->items) % options->shard_count == options->shard - 1)
            UG_PUSH(arena, suite->tasks, *task);
    return chosen->count || !ug_complain("no case has the names and tags that were asked for");
}

static int list_tasks(const struct ug_tasks *tasks)
{
    int status = 0;
    UG_EACH (task, *tasks) {
        if (task->problem)
            status = ug_complain("%s", task->problem);
        else if (task == tasks->items || task->path != task[-1].path)
            ug_print(stdout, UG_AS_TERMINAL, "%s\n", task->path);
    }
    return status;
}

static void resume(struct suite *suite)
{
    UG_EACH (task, suite->tasks)
        suite->finished +=
            ug_journal_find(&suite->journal, task, &suite->results[task - suite->tasks.items]);
    ug_complain("resuming: %zu of %zu cases are done already", suite->finished, suite->tasks.count);
    publish_ready(suite);
}

/* As much of each task's result as a baseline is matched by. */
static struct ug_results titles_of(struct ug_arena *arena, const struct ug_tasks *tasks)
{
    struct ug_results titles = {0};
    UG_EACH (task, *tasks) {
        const char *variant = task->file ? ug_task_outline(arena, task)->variant_label : NULL;
        UG_PUSH(arena, titles,
                (struct ug_result){.name = task->name, .path = task->path, .variant = variant});
    }
    return titles;
}

static bool claim_dumps(struct ug_options *options, struct suite *suite)
{
    struct ug_error err;
    UG_EACH (task, suite->tasks)
        if (!ug_claim_dumps(&options->claims, task, &err)) {
            ug_results_free(&suite->publisher.baseline);
            return !ug_complain_of(&err);
        }
    return true;
}

static bool begin_suite(struct ug_options *options, struct suite *suite)
{
    struct ug_arena *arena = &options->arena;
    struct ug_publisher *publisher = &suite->publisher;
    ug_claim_cases(&options->claims, &suite->found);
    if (!ug_witness_suits(options, &suite->chosen) || !ug_publish_begin(publisher, options) ||
        !claim_dumps(options, suite))
        return false;
    if (options->shard_count > 1)
        publisher->results.shard = (struct ug_shard){options->shard, options->shard_count,
                                                     ug_suite_digest(arena, &suite->chosen)};
    struct ug_strings idle = ug_idle_patterns(arena, &options->selection, &suite->found);
    UG_EACH (pattern, idle)
        ug_publish_warning(publisher, ug_format(arena, "%s selects no case", *pattern));
    if (!options->baseline)
        return true;
    struct ug_results found = titles_of(arena, &suite->found),
                      chosen = titles_of(arena, &suite->chosen),
                      own = titles_of(arena, &suite->tasks);
    return ug_publish_expect(publisher, &found, &chosen, &own);
}

static int run_suite(struct ug_options *options, struct suite *suite, struct ug_ranks *ranks)
{
    if (!begin_suite(options, suite))
        return UG_ERROR;
    suite->results = UG_NEW(&options->arena, struct ug_result, suite->tasks.count);
    suite->publisher.is_suite = suite->tasks.count != 1;
    UG_EACH (task, suite->tasks)
        suite->publisher.title_width = UG_MAX(suite->publisher.title_width, task->title_width);
    ug_journal_open(&suite->journal, options, &suite->tasks);
    if (options->resume)
        resume(suite);

    struct ug_pool pool = {options->jobs, .tasks = &suite->tasks, .results = suite->results,
                           .done = task_done, .context = suite};
    ug_ranks_lead(ranks, &pool);

    for (size_t k = suite->published; k < suite->tasks.count; k++)
        ug_arena_free(&suite->results[k].arena);
    int status = ug_publish_end(&suite->publisher);
    if (suite->publisher.written || !suite->finished)
        ug_journal_discard(&suite->journal);
    else if (suite->journal.folder)
        ug_complain("%zu of %zu cases are done; the same command with --resume keeps them",
                    suite->finished, suite->tasks.count);
    return status;
}

static int check(struct ug_options *options)
{
    struct suite suite = {0};
    struct ug_ranks *ranks;
    if (!ug_begin_replay(options))
        return UG_ERROR;
    if (options->list)
        return select_tasks(options, &suite) ? list_tasks(&suite.tasks) : UG_ERROR;
    if (!ug_ranks_join(options, &ranks))
        return UG_ERROR;
    bool selected = select_tasks(options, &suite);
    bool leads = ug_ranks_divide(ranks, &suite.tasks);
    return ug_ranks_leave(ranks, leads && selected ? run_suite(options, &suite, ranks) : UG_ERROR);
}

const struct ug_command ug_check_command = {
    "check",
    "run cases, and say whether each passes, drifts or has a bug",
    "CASE...",
    "Runs each case's port, original and reference, and gives its verdict. CASE is a case\n"
    "file, or a folder that is searched for case.yaml files. A --witness names its own.\n\n"
    "Exit status: 0 pass, 1 drift, 2 error, 3 bug, 4 flaky, 5 undecided. With several cases\n"
    "it is the first of 2, 3, 4, 5, 1 that occurs. A case that meets its `expect` counts as 0.",
    0,
    SIZE_MAX,
    UG_FOR_RUNS | UG_FOR_CHECK | UG_FOR_REPORTS,
    check};
