/* harness/runs/build.h: a subject, compiled and given its inputs. */
#pragma once
#include "gpu/gpu.h"
#include "harness/input/options.h"
#include "harness/input/subject.h"
#include "reference/reference.h"

/* What every size of a check runs on. */
struct ug_means {
    const struct ug_check_options *options;
    struct ug_deadline deadline;
    int jobs;
    struct ug_toolchain tools;
    const struct ug_device *device; /* NULL if the GPU is emulated */
};

struct ug_built;
struct ug_side_way;
struct ug_trial;

/* How a subject's runs are made. Each fills the trial's run, or its `native`, from its request. */
struct ug_route {
    bool (*execute)(const struct ug_built *built, struct ug_trial *trial, struct ug_error *err);
    bool (*launch)(const struct ug_built *built, struct ug_trial *trial, struct ug_error *err);
};

struct ug_built {
    struct ug_means means;
    const struct ug_subject *subject;
    const struct ug_route *route; /* NULL for a case */
    void *context;                /* the route's */
    struct ug_side_way *ways;     /* a case's, by side */
    struct ug_lifted analysis[UG_SIDE_COUNT], shipping;
    struct ug_program *programs[UG_SIDE_COUNT];
    struct ug_findings warnings[UG_SIDE_COUNT]; /* of lifting; also after a failure */
};

bool ug_find_means(struct ug_arena *arena, const struct ug_subject *subject,
                   const struct ug_check_options *options, struct ug_deadline deadline,
                   struct ug_means *means, struct ug_error *err);
struct ug_build ug_build_of(const struct ug_built *built, enum ug_side side);
