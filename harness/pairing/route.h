/* harness/pairing/route.h: makes the runs that the verdict asks for, of a whole program. */
#pragma once
#include <pthread.h>

#include "harness/pairing/plan.h"

/* Its context in ug_built. One visit gives both sides of a program that has its own CPU version. */
struct ug_visits {
    const struct ug_plan *plan;
    pthread_mutex_t lock;
    pthread_cond_t made;
    struct ug_shared_visit *shared;
};

extern const struct ug_route ug_program_route;

void ug_visits_open(struct ug_visits *visits, const struct ug_plan *plan);
void ug_visits_close(struct ug_visits *visits);
