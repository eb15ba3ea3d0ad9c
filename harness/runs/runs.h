/* harness/runs/runs.h: makes runs on request, and keeps them. */
#pragma once
#include "harness/evidence/evidence.h"
#include "harness/runs/build.h"

/* Zero-initialise it, and fill `built` with ug_build_subject. */
struct ug_runs {
    struct ug_arena arena;
    struct ug_built built;
    UG_LIST(struct ug_trial *) trials;
};

/* Side by side. One that cannot be made is kept too, with its error. */
void ug_make_runs(struct ug_runs *runs, const struct ug_request *requests, size_t count);
/* The run, made now if need be, or NULL. */
const struct ug_trial *ug_obtain(struct ug_runs *runs, struct ug_request request,
                                 struct ug_error *err);
/* Valid until runs are next made or dropped. */
struct ug_evidence ug_evidence_of(const struct ug_runs *runs);

void ug_drop_run(struct ug_runs *runs, const struct ug_request *request);
void ug_runs_free(struct ug_runs *runs);
