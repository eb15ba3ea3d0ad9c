#include "harness/cli/publish.h"

#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "harness/cli/console.h"
#include "harness/suite/baseline.h"
#include "reports/formats.h"
#include "reports/json.h"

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

bool ug_publish_begin(struct ug_publisher *publisher, struct ug_options *options)
{
    *publisher = (struct ug_publisher){options, stdout};
    for (int k = 0; k < UG_REPORT_COUNT; k++) {
        const char *path = options->reports[k];
        for (int earlier = 0; path && earlier < k; earlier++)
            if (options->reports[earlier] && !strcmp(options->reports[earlier], path) &&
                strcmp(path, "/dev/null") != 0)
                return !ug_complain("two reports would be written to %s", path);
        if (path && is_stdout(path))
            publisher->out = stderr;
        else if (path && !can_write(&options->arena, path))
            return false;
    }
    publisher->style = ug_style_for(publisher->out);
    publisher->style.verbose = options->verbose;
    struct ug_error err;
    return !options->baseline ||
           ug_json_read(&options->arena, options->baseline, &publisher->baseline, &err) ||
           !ug_complain_of(&err);
}

void ug_publish(struct ug_publisher *publisher, struct ug_result *result)
{
    struct ug_options *options = publisher->options;
    if (options->baseline && result->verdict != UG_ERROR)
        ug_hold_to_baseline(result, &publisher->baseline, options->factor);
    UG_PUSH(&options->arena, publisher->results, *result);
    if (options->quiet && !ug_result_status(result))
        return;
    if (publisher->is_suite)
        ug_text_line(publisher->out, result, publisher->title_width, publisher->style);
    else
        ug_text_case(publisher->out, result, publisher->style);
    fflush(publisher->out);
}

static bool write_reports(const struct ug_publisher *publisher)
{
    bool written = true;
    for (int k = 0; k < UG_REPORT_COUNT; k++) {
        const char *path = publisher->options->reports[k];
        struct ug_error err;
        if (path && is_stdout(path))
            ug_report_write(stdout, k, &publisher->results);
        else if (path && !ug_report_save(path, k, &publisher->results, &err))
            written = !ug_complain_of(&err);
    }
    return written;
}

int ug_publish_end(struct ug_publisher *publisher)
{
    int status = ug_results_status(&publisher->results);
    ug_catch_interrupts();
    if (publisher->is_suite && !ug_interrupted() && (status || !publisher->options->quiet))
        ug_text_closing(publisher->out, &publisher->results, publisher->style);
    fflush(publisher->out);
    publisher->written = !ug_interrupted() && write_reports(publisher);
    ug_results_free(&publisher->results);
    ug_results_free(&publisher->baseline);
    return publisher->written ? status : UG_ERROR;
}
