/* harness/runs/side.h: how one side of a case runs: with its host code lifted, or as a twin. */
#pragma once
#include <pthread.h>

#include "harness/evidence/evidence.h"
#include "harness/runs/venue.h"

enum ug_way {
    UG_TRY_LIFTED, /* until its host code needs more than lifting gives */
    UG_AS_TWIN,
    UG_ONLY_LIFTED, /* since it can have no twin */
};

struct ug_side_way {
    _Atomic enum ug_way way;
    pthread_mutex_t lock;
    struct ug_arena arena;
    struct ug_error need, obstacle; /* why a twin was wanted, and why there is none */
    struct ug_twin twin;
    struct ug_whole_program program;
    struct ug_venue venue;
    /* From the twin's first run. */
    bool has_run, fast_math;
    struct ug_findings rounded_constants;
};

/* Gives `built` one for each side. */
void ug_open_ways(struct ug_arena *arena, struct ug_built *built);
void ug_close_ways(const struct ug_built *built);

/* `failure` is what stopped the host code's lifting or its lifted run, or NULL before either. */
bool ug_needs_twin(const struct ug_code *code, const struct ug_error *failure);
/* Leaves the side UG_AS_TWIN; or else UG_ONLY_LIFTED, and is false. `need` is the failure, if any.
 * It is then the error too, with any package that is missing. */
bool ug_turn_to_twin(const struct ug_built *built, enum ug_side side, const struct ug_error *need,
                     struct ug_error *err);

/* Fills the trial's run, in the side's present way. */
bool ug_execute_side(const struct ug_built *built, struct ug_trial *trial, struct ug_error *err);
