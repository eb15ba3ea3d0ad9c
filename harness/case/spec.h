/* harness/case/spec.h: what a case says, and the choices that it is evaluated for. */
#pragma once
#include <stdatomic.h>

#include "base/check.h"
#include "base/error.h"
#include "harness/case/steering.h"

/* What no choice changes. It is never written to, so threads and forked children can share it. */
struct ug_case_file {
    const char *name, *folder;
    const char *path; /* absolute */
    const char *text;
    const struct ug_yaml *top;
    const struct ug_error *error; /* why it cannot be read or parsed, or NULL */
};

/* An entry of `vary`. */
struct ug_range {
    size_t param;
    double from, to, step;  /* the last is 0 if it is not given */
    UG_LIST(double) values; /* in place of those */
};

struct ug_case {
    struct ug_arena arena; /* owns everything below that its ug_case_file does not */
    const char *name;
    const char *path; /* of the case file, absolute */
    const char *root;
    bool is_whole; /* it was evaluated to its end */
    bool has_original, lift;
    bool has_small; /* the case is lifted, and `small` changes a param of this choice */
    struct ug_code code[UG_SIDE_COUNT];
    struct ug_job jobs[UG_SIDE_COUNT];
    const char *setup; /* or NULL */
    struct ug_place setup_place;
    UG_LIST(struct ug_check) checks;
    UG_LIST(struct ug_allowance) allowances;
    UG_LIST(const char *) tags;
    UG_LIST(const char *) data_files; /* of `file` and `golden`, absolute; also with skip_data */
    bool has_vary;
    UG_LIST(struct ug_range) ranges;
    struct ug_drawns drawn; /* of a steered case */
    struct ug_limits limits;
    bool has_expectation;
    enum ug_verdict expected_verdict;
    enum ug_cause expected_cause; /* UG_CAUSE_NONE for any */
    uint64_t seed;
    double timeout; /* seconds */
    /* How many combinations the lists in `params` make, and this one's label ("n=255") or NULL. */
    size_t variant_count;
    const char *variant_label;
};

struct ug_case_choice {
    const char *const *settings; /* "NAME=VALUE" */
    size_t setting_count;
    size_t variant;
    bool small;    /* apply `small` */
    bool has_seed; /* use `seed` in place of the file's */
    uint64_t seed;
    bool skip_data; /* leave bytes, `selected` and `golden` NULL: quick, for listing cases */
    const struct ug_steering *steering; /* may be NULL */
    const atomic_bool *cancel;          /* may be NULL; stops a long fill */
};
