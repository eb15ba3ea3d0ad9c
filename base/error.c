#include "base/error.h"

#include <stdio.h>

void ug_error_set(struct ug_error *err, enum ug_cause cause, struct ug_place place,
                  const char *format, ...)
{
    /* Built apart, since the arguments may point into `err`. */
    struct ug_error fresh = {.cause = cause, .line = place.line};
    snprintf(fresh.file, sizeof fresh.file, "%s", place.file ? place.file : "");
    va_list args;
    va_start(args, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, args);
    va_end(args);
    *err = fresh;
}

struct ug_place ug_error_place(const struct ug_error *err)
{
    return (struct ug_place){err->file[0] ? err->file : NULL, err->line};
}
