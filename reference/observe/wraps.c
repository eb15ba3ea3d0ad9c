/* reference/observe/wraps.c: the lines where an int wraps. That is a common cause of wrong results,
 * and leaves no trace in the floats that a recorded run keeps. */
#include "reference/observe/log.h"

static bool is_wanted(const struct ug_run_options *options)
{
    return options->record && options->system != UG_SYSTEM_IEEE;
}

static void overflow(void *self)
{
    struct ug_log *log = self;
    struct ug_place place = ug_place_of(log->now, ug_site_now(log->now));
    UG_EACH (known, log->run->wraps)
        if (ug_same_place(*known, place))
            return;
    if (place.file)
        UG_PUSH(&log->run->arena, log->run->wraps, place);
}

const struct ug_checker ug_wraps = {is_wanted, .hears.overflow = overflow};
