#include "harness/cli/console.h"
#include "harness/cli/publish.h"
#include "harness/suite/shards.h"
#include "reports/escape.h"
#include "reports/json.h"
#include "reports/words.h"

/* Shards share no case, though folders of one name may lie in two of them. Runs of one suite share
 * a path, or else most of their names. */
static bool are_runs_of_one_suite(const struct ug_results *a, const struct ug_results *b)
{
    if (ug_same_split(&a->shard, &b->shard))
        return false;
    size_t shared = 0;
    UG_EACH (result, *a) {
        const struct ug_result *match = ug_results_match(b, result);
        if (match && match->path && result->path && !strcmp(match->path, result->path))
            return true;
        shared += match != NULL;
    }
    return 2 * shared > UG_MIN(a->count, b->count);
}

static void label_runs(struct ug_options *options, struct ug_results *files)
{
    bool are_runs = options->side_by_side;
    for (size_t k = 0; k < options->operands.count; k++)
        for (size_t earlier = 0; earlier < k; earlier++)
            are_runs = are_runs || are_runs_of_one_suite(&files[earlier], &files[k]);
    for (size_t k = 0; are_runs && k < options->operands.count; k++) {
        const char *path = options->operands.items[k], *label = basename(path);
        UG_EACH (other, options->operands)
            if (*other != path && !strcmp(basename(*other), basename(path)))
                label = path;
        UG_EACH (result, files[k])
            result->run = label;
    }
}

static bool begin_report(struct ug_publisher *publisher, struct ug_options *options,
                         const struct ug_results *files)
{
    struct ug_arena *arena = &options->arena;
    const char *const *names = options->operands.items;
    size_t count = options->operands.count;
    const char *missing = ug_missing_shards(arena, files, names, count);
    const char *repeated = ug_repeated_shard(arena, files, names, count);
    if (missing && !options->partial)
        return !ug_complain("%s; give every shard, or --partial", missing);
    if (repeated && !options->side_by_side)
        return !ug_complain("%s; give one of them, or --side-by-side", repeated);
    struct ug_results all = {0};
    for (size_t k = 0; k < count; k++) {
        ug_claim_input(&options->claims, names[k], "the result");
        UG_EACH (result, files[k])
            UG_PUSH(arena, all, *result);
    }
    if (!all.count)
        return !ug_complain("the results hold no case");
    if (!ug_publish_begin(publisher, options))
        return false;
    if (missing)
        ug_publish_warning(publisher, missing);
    if (count == 1)
        publisher->results.shard = files->shard;
    for (size_t k = 0; k < count; k++)
        UG_EACH (warning, files[k].warnings)
            ug_publish_warning(publisher, *warning);
    return ug_publish_expect(publisher, &all, &all, &all);
}

static int publish_files(struct ug_options *options, struct ug_results *files)
{
    struct ug_publisher publisher = {0};
    if (!begin_report(&publisher, options, files))
        return UG_ERROR;
    label_runs(options, files);
    size_t total = 0;
    for (size_t k = 0; k < options->operands.count; k++) {
        total += files[k].count;
        UG_EACH (result, files[k])
            publisher.title_width = UG_MAX(publisher.title_width,
                                           ug_text_width(ug_title_text(&options->arena, result)));
    }
    publisher.is_suite = total != 1;
    for (size_t k = 0; k < options->operands.count; k++) {
        UG_EACH (result, files[k])
            ug_publish(&publisher, result);
        files[k].count = 0;
    }
    return ug_publish_end(&publisher);
}

static int report(struct ug_options *options)
{
    struct ug_results *files = UG_NEW(&options->arena, struct ug_results, options->operands.count);
    struct ug_error err;
    bool read = true;
    for (size_t k = 0; read && k < options->operands.count; k++)
        read = ug_json_read(&options->arena, options->operands.items[k], &files[k], &err);
    int status = read ? publish_files(options, files) : ug_complain_of(&err);
    for (size_t k = 0; k < options->operands.count; k++)
        ug_results_free(&files[k]);
    return status;
}

const struct ug_command ug_report_command = {
    "report",
    "make reports from stored results, or set runs side by side",
    "RESULT.json...",
    "Makes reports from stored results. Files with different cases, such as shards, are\n"
    "merged; a missing shard is an error. Files with the same cases are set side by side.\n\n"
    "The exit status is that of `ulpgate check` on these results.",
    1,
    SIZE_MAX,
    UG_FOR_SHOW | UG_FOR_REPORTS,
    report};
