/* ulpgate_cmocka.h: cmocka assertions that print ulpgate's report, with the worst element, when
 * they fail. Include it after <cmocka.h>. */
#ifndef ULPGATE_CMOCKA_H
#define ULPGATE_CMOCKA_H

#include <string.h>

#include "ulpgate.h"

/* The case, or every case under the folder, passes or meets its `expect`. */
#define assert_case_passes(path) ulpgate_assert(ulpgate_check(path, NULL), __FILE__, __LINE__)

#define assert_floats_within_ulp(got, want, count, ulp)                                            \
    ulpgate_assert_floats(got, want, count, ulp, __FILE__, __LINE__)
#define assert_doubles_within_ulp(got, want, count, ulp)                                           \
    ulpgate_assert_doubles(got, want, count, ulp, __FILE__, __LINE__)

/* Takes any call that returns a struct ulpgate_result, and frees it. */
#define assert_ulpgate_ok(result) ulpgate_assert(result, __FILE__, __LINE__)

static inline void ulpgate_assert(const struct ulpgate_result *result, const char *file, int line)
{
    int status = result->status;
    /* cmocka cuts each message at 1 KB. */
    for (size_t at = 0, length = strlen(result->text); status && at < length; at += 512)
        print_error("%.512s", result->text + at);
    ulpgate_free(result);
    _assert_true(status == 0, "ulpgate's status is not 0", file, line);
}

static inline void ulpgate_assert_floats(const float *got, const float *want, size_t count,
                                         double ulp, const char *file, int line)
{
    struct ulpgate_budget budget = {ulp, 0, 0, 0, 0};
    ulpgate_assert(ulpgate_compare(got, ULPGATE_FLOAT, want, ULPGATE_FLOAT, count, budget), file,
                   line);
}

static inline void ulpgate_assert_doubles(const double *got, const double *want, size_t count,
                                          double ulp, const char *file, int line)
{
    struct ulpgate_budget budget = {ulp, 0, 0, 0, 0};
    ulpgate_assert(ulpgate_compare(got, ULPGATE_DOUBLE, want, ULPGATE_DOUBLE, count, budget), file,
                   line);
}

#endif
