/* harness/check/inquiry.h: the evidence about one case, as the steps of a check gather it. */
#pragma once
#include "harness/check/check.h"
#include "harness/check/parallel.h"
#include "harness/measure/measure.h"
#include "reference/reference.h"

/* One run of the executor. */
struct ug_trial {
    const struct ug_inquiry *inquiry;
    enum ug_side side;
    struct ug_run_options options;
    struct ug_run run;
    bool ran; /* false if it could not be run, and `error` says why */
    struct ug_error error;
    double seconds;
    const uint8_t **flags; /* of a checked run's outputs, before any is sorted */
};

/* One run of compiled code, on the GPU or the host. */
struct ug_native {
    const struct ug_inquiry *inquiry;
    enum ug_side side;
    struct ug_native_options options;
    struct ug_deadline deadline;
    struct ug_arena arena;
    struct ug_native_run run;
    bool ran;
    struct ug_error error;
};

/* What is known of one output. Arrays are NULL until the step that makes them. */
struct ug_subject {
    const struct ug_check *check;
    enum ug_type type; /* the port's */
    size_t count;
    struct ug_yardstick stick; /* the reference; `want` is NULL while there is none */
    /* A gap between the two sides means nothing below the sum of these: what the precision leaves
     * open, and what the last digits of unmatched literals do. */
    double *noise, *floor;
    enum ug_type golden_type;   /* the format that its golden array was computed in */
    bool follows_order;         /* it depends on the order of atomics even in exact arithmetic */
    double least_ulp, most_ulp; /* of the worst element, over repeats and orders of atomics */
};

/* Outputs, such as `gpu`, are arrays with one entry for each subject. */
struct ug_inquiry {
    struct ug_arena arena; /* lives as long as the check; only its first thread allocates */
    const struct ug_check_options *options;
    struct ug_result *result;
    struct ug_error *error;
    struct ug_deadline deadline;
    int jobs;

    struct ug_case *spec;
    struct ug_subject *subjects;
    size_t subject_count;

    struct ug_toolchain tools;
    const struct ug_device *device; /* NULL if the GPU is emulated */
    struct ug_lifted analysis[UG_SIDE_COUNT], shipping;
    struct ug_program *programs[UG_SIDE_COUNT];

    /* Each side as written, under the checkers. The original's is made only on demand. */
    struct ug_trial *checked[UG_SIDE_COUNT];
    struct ug_trial *emulated, *widened;
    /* Each side at the highest precision that it needed. A side without floats is its checked run.
     */
    struct ug_trial *exact[UG_SIDE_COUNT];
    UG_LIST(struct ug_trial *) rungs; /* the port's MPFR runs, by rising precision */
    struct ug_constants matched;      /* the port's literals that stand for the original's */
    struct ug_constants unmatched;    /* those of either side that make the floor */
    int working_precision;            /* the lowest that can be compared with `exact` */

    const struct ug_array *cpu, *gpu;
    struct ug_native *host;
    struct ug_envelope *envelope; /* the port's */

    UG_LIST(struct ug_trial *) trials;
    UG_LIST(struct ug_native *) natives;
};

void ug_inquiry_free(struct ug_inquiry *inquiry);
void ug_progress(const struct ug_inquiry *inquiry, const char *activity);
double ug_seconds_left(const struct ug_inquiry *inquiry);

/* These add to the result. A finding's pointer is valid until the next one is added. */
#define UG_FIND(inquiry, ...)                                                                      \
    ug_finding_add(&(inquiry)->result->arena, &(inquiry)->result->findings, __VA_ARGS__)
#define UG_WARN(inquiry, ...)                                                                      \
    ug_finding_add(&(inquiry)->result->arena, &(inquiry)->result->warnings, __VA_ARGS__)
#define UG_NOTE(inquiry, ...) ug_finding_note(&(inquiry)->result->arena, __VA_ARGS__)
#define UG_TEXT(inquiry, ...) ug_format(&(inquiry)->result->arena, __VA_ARGS__)
UG_PRINTF(2, 3) void ug_remark(struct ug_inquiry *inquiry, const char *format, ...);
/* Copies those that the list does not yet hold for the same cause and place. */
void ug_take_findings(struct ug_inquiry *inquiry, struct ug_findings *into,
                      const struct ug_findings *from);

/* True once there is a finding that the case does not allow. */
bool ug_decided(const struct ug_inquiry *inquiry);
bool ug_has_finding(const struct ug_inquiry *inquiry, enum ug_cause cause);

/* "u[3][17]", in the result's arena. */
const char *ug_element_name(struct ug_inquiry *inquiry, size_t k, size_t i);
void ug_name_element(struct ug_inquiry *inquiry, struct ug_finding *finding, size_t k, size_t i);
/* The line of the port's last launch, or else of its `run` block. */
struct ug_place ug_launch_place(const struct ug_inquiry *inquiry);

static inline bool ug_is_unwritten(const struct ug_array *array, size_t i)
{
    return array->flags && array->flags[i] & UG_UNWRITTEN;
}

/* Whether element i is selected, and the reference has a value for it. */
static inline bool ug_is_compared(const struct ug_subject *subject, size_t i)
{
    return (!subject->check->selected || subject->check->selected[i]) &&
           !(subject->stick.want && ug_is_unwritten(subject->stick.want, i));
}
