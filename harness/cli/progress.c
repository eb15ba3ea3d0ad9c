#include "harness/cli/progress.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/deadline.h"
#include "harness/cli/console.h"
#include "reports/escape.h"

#define FIRST_DRAW 0.5
#define REDRAW 0.2
#define LOG_INTERVAL 30.0

void ug_progress_show(struct ug_progress *progress, size_t done, size_t total, const char *name,
                      const char *activity, double seconds)
{
    const char *terminal = getenv("TERM");
    bool redraws = isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
    if (!progress->due)
        progress->due = ug_now() + (redraws ? FIRST_DRAW : LOG_INTERVAL);
    if (ug_now() < progress->due)
        return;
    progress->due = ug_now() + (redraws ? REDRAW : LOG_INTERVAL);

    struct ug_arena arena = {0};
    const char *count = total > 1 ? ug_format(&arena, "[%zu/%zu] ", done, total) : "";
    char *line = ug_escape(&arena, UG_AS_TERMINAL,
                           ug_format(&arena, "%s%s: %s (%.0f s)", count, name,
                                     *activity ? activity : "starting", seconds));
    line[strcspn(line, "\n")] = '\0';
    size_t columns = ug_style_for(stderr).columns;
    if (redraws)
        fprintf(stderr, "\r%.*s\033[K", columns ? (int)columns - 1 : 79, line);
    else
        fprintf(stderr, "%s\n", line);
    progress->drawn = redraws;
    ug_arena_free(&arena);
}

void ug_progress_clear(struct ug_progress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = false;
}
