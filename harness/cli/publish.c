#include "harness/cli/publish.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "harness/cli/console.h"
#include "harness/suite/baseline.h"
#include "harness/suite/floor.h"
#include "reports/formats.h"
#include "reports/json.h"
#include "reports/words.h"

static bool is_stdout(const char *path)
{
    return !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

static bool can_write(struct ug_arena *arena, const char *path)
{
    struct stat info;
    struct ug_error err;
    const char *folder = dirname(ug_strdup(arena, path));
    bool exists = stat(path, &info) == 0;
    if (exists && S_ISDIR(info.st_mode))
        return !ug_complain("%s: cannot write: %s", path, strerror(EISDIR));
    if (!exists && !ug_make_folders(folder, &err))
        return !ug_complain("%s: cannot write: %s: %s", path, err.file, err.message);
    if (access(exists && !S_ISREG(info.st_mode) ? path : folder, W_OK) != 0)
        return !ug_complain("%s: cannot write: %s", path, strerror(errno));
    return true;
}

static bool claim_reports(struct ug_publisher *publisher)
{
    struct ug_options *options = publisher->options;
    const char *json = options->reports[UG_REPORT_JSON];
    struct ug_error err;
    publisher->advances =
        options->baseline && json && !is_stdout(json) && ug_is_same_file(json, options->baseline);
    if (publisher->advances && !ug_may_replace(&options->claims, json, &err))
        return !ug_complain_of(&err);
    if (options->baseline)
        ug_claim_input(&options->claims, options->baseline, "the baseline");
    for (int k = 0; k < UG_REPORT_COUNT; k++) {
        const char *path = options->reports[k];
        for (int earlier = 0; path && earlier < k; earlier++) {
            const char *other = options->reports[earlier];
            if (other && (is_stdout(path) || is_stdout(other) ? is_stdout(path) == is_stdout(other)
                                                              : ug_is_same_file(path, other)))
                return !ug_complain("two reports would be written to %s", path);
        }
        if (path && is_stdout(path))
            publisher->out = stderr;
        else if (path && !(k == UG_REPORT_JSON && publisher->advances) &&
                 !ug_claim_output(&options->claims, path, "the report", &err))
            return !ug_complain_of(&err);
    }
    return true;
}

bool ug_publish_begin(struct ug_publisher *publisher, struct ug_options *options)
{
    *publisher = (struct ug_publisher){options, stdout};
    if (!claim_reports(publisher))
        return false;
    for (int k = 0; k < UG_REPORT_COUNT; k++) {
        const char *path = options->reports[k];
        if (path && !is_stdout(path) && !can_write(&options->arena, path))
            return false;
    }
    publisher->style = ug_style_for(publisher->out);
    publisher->style.verbose = options->verbose;
    struct ug_error err;
    return !options->baseline ||
           ug_json_read(&options->arena, options->baseline, &publisher->baseline, &err) ||
           !ug_complain_of(&err);
}

void ug_publish_warning(struct ug_publisher *publisher, const char *warning)
{
    if (!ug_strings_have(publisher->results.warnings, warning))
        UG_PUSH(&publisher->options->arena, publisher->results.warnings, warning);
}

/* A case that still exists, outside the folders that were searched. */
static bool lies_elsewhere(struct ug_arena *arena, const struct ug_result *before,
                           const struct ug_results *found)
{
    UG_EACH (result, *found)
        if (!strcmp(result->name, before->name))
            return false;
    return before->path && ug_case_open(arena, before->path)->text;
}

bool ug_publish_expect(struct ug_publisher *publisher, const struct ug_results *found,
                       const struct ug_results *chosen, const struct ug_results *own)
{
    struct ug_arena *arena = &publisher->options->arena;
    const char *path = publisher->options->baseline;
    if (!path)
        return true;
    struct ug_results gone = ug_baseline_strays(arena, &publisher->baseline, found);
    size_t left_out = ug_baseline_strays(arena, &publisher->baseline, own).count - gone.count;
    struct ug_strings titles = {0};
    UG_EACH (before, gone) {
        UG_PUSH(arena, titles, ug_title_text(arena, before));
        left_out += lies_elsewhere(arena, before, found);
    }
    if (gone.count)
        ug_publish_warning(publisher,
                           ug_format(arena, "in the baseline, but missing from this suite: %s",
                                     UG_JOINED(arena, titles, ", ")));
    if (!ug_baseline_applies(&publisher->baseline, chosen))
        ug_complain(
            "%s: the baseline matches no case here that it has a verdict for, so it would gate "
            "nothing; store a new one with --json alone",
            path);
    else if (left_out && publisher->advances)
        ug_complain("%s: the baseline would lose %zu of its cases, which this run leaves out; give "
                    "--json another file",
                    path, left_out);
    else
        return true;
    ug_results_free(&publisher->baseline);
    return false;
}

void ug_publish(struct ug_publisher *publisher, struct ug_result *result)
{
    struct ug_options *options = publisher->options;
    if (options->baseline && result->verdict != UG_ERROR)
        ug_hold_to_baseline(result, &publisher->baseline, options->factor);
    if (!isnan(options->min_coverage))
        ug_hold_to_coverage(result, options->min_coverage);
    UG_PUSH(&options->arena, publisher->results, *result);
    if (options->quiet && !ug_result_status(result))
        return;
    if (publisher->is_suite)
        ug_text_line(publisher->out, result, publisher->title_width, publisher->style);
    else
        ug_text_case(publisher->out, result, publisher->style);
    fflush(publisher->out);
}

static bool write_report(const struct ug_publisher *publisher, enum ug_report_format format)
{
    const char *path = publisher->options->reports[format];
    struct ug_error err;
    if (path && is_stdout(path))
        ug_report_write(stdout, format, &publisher->results);
    else if (path && !ug_report_save(path, format, &publisher->results, &err))
        return !ug_complain_of(&err);
    return true;
}

/* A baseline that took in a failure would let the next run pass. */
static bool write_reports(const struct ug_publisher *publisher, int status)
{
    bool written = true;
    for (int k = 0; k < UG_REPORT_COUNT; k++)
        if (k != UG_REPORT_JSON || !publisher->advances)
            written &= write_report(publisher, k);
    if (!publisher->advances)
        return written;
    if (written && !status)
        return write_report(publisher, UG_REPORT_JSON);
    ug_complain("the gate failed, so the baseline %s is left as it was",
                publisher->options->baseline);
    return written;
}

int ug_publish_end(struct ug_publisher *publisher)
{
    int status = ug_results_status(&publisher->results);
    ug_catch_interrupts();
    if (publisher->is_suite && !ug_interrupted() && (status || !publisher->options->quiet))
        ug_text_closing(publisher->out, &publisher->results, publisher->style);
    else
        UG_EACH (warning, publisher->results.warnings)
            ug_complain("warning: %s", *warning);
    fflush(publisher->out);
    publisher->written = !ug_interrupted() && write_reports(publisher, status);
    ug_results_free(&publisher->results);
    ug_results_free(&publisher->baseline);
    return publisher->written ? status : UG_ERROR;
}
