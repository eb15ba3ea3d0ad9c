/* base/error.h: why something could not be done. Errors are returned, never printed. */
#pragma once
#include "base/finding.h"

/* Owns its text, so that it outlives whatever failed. Longer text is cut. */
struct ug_error {
    enum ug_cause cause;
    char file[1024]; /* empty if unknown */
    int line;
    char message[4096];
};

#define UG_NOWHERE ((struct ug_place){0})

UG_PRINTF(4, 5)
void ug_error_set(struct ug_error *err, enum ug_cause cause, struct ug_place place,
                  const char *format, ...);

/* Sets the error and is false, for `return ug_fail(...)`. A macro, so that analysers see that. */
#define ug_fail(...) (ug_error_set(__VA_ARGS__), ug_false())

static inline bool ug_false(void)
{
    return false;
}

struct ug_place ug_error_place(const struct ug_error *err);

/* As ug_fail, where a pointer is returned. */
#define ug_fail_null(...) (ug_error_set(__VA_ARGS__), NULL)
