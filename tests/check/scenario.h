/* tests/check/scenario.h: checks one of the scenarios in data/, emulated unless it asks for a GPU.
 */
#pragma once
#include "harness/check/check.h"
#include "tests/check/data/scenarios.h"
#include "tests/folder.h"

/* What is left out takes the default shown. */
struct trial {
    enum scenario which;
    int variant, steps;
    int n;             /* 32 */
    const char *fill;  /* of x and d: uniform(1, 2) */
    const char *check; /* y: {ulp: 16} */
    const char *extra; /* more keys of the case file */
    bool no_original;
    const char *sources; /* the folder in data/ that has them: data/ itself */
    struct ug_check_options options;
};

/* The result lives until the group ends. */
const struct ug_result *check_trial(struct folder *folder, struct trial trial);
#define CHECK(...) check_trial(*state, (struct trial){__VA_ARGS__})

/* `expected` is as in a case's `expect`: "pass", "bug/logic". */
void assert_verdict(const struct ug_result *result, const char *expected);
/* The place is the line of data/ that holds "[name]". */
void assert_place(const struct ug_result *result, struct ug_place place, const char *name);
void assert_blamed(const struct ug_result *result, const char *expected, const char *name);
/* The first finding's note with this label, which must say `words`. */
const struct ug_note *note_saying(const struct ug_result *result, const char *label,
                                  const char *words);
bool has_remark(const struct ug_result *result, const char *words);
bool has_warning(const struct ug_result *result, enum ug_cause cause);
