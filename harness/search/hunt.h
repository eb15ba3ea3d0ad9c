/* harness/search/hunt.h: screens the inputs that the strategies propose, and follows each sign up
 * by the full rules. */
#pragma once
#include "harness/search/screen.h"

/* An input that showed nothing, with no pins: one to build on. */
struct ug_foothold {
    struct ug_point point;
    double work;
    size_t draws;
};

struct ug_hunt {
    struct ug_arena arena;
    struct ug_space space;
    struct ug_lab lab;
    struct ug_screen screen;
    double budget; /* of work */

    UG_LIST(struct ug_foothold) footholds;
    struct ug_foothold home; /* the one with the most draws among the cheap, or else the cheapest */

    struct ug_coverage coverage[UG_SIDE_COUNT]; /* of the inputs that showed nothing */
    size_t inputs, outside, confirmations;
    double wasted; /* work on false alarms */
    struct ug_place idle_launch;
    struct ug_point idle_input;

    enum ug_cause cause; /* of the bug that is found; UG_CAUSE_NONE until then */
    struct ug_point smallest;
    struct ug_strings wider; /* see ug_witness */
    size_t every;
};

/* How a search finds inputs. */
struct ug_strategy {
    const char *activity;
    double share; /* of the work, against the others' */
    size_t state_size;
    /* Tries a few. `state` starts as zeros. False if it has no more. */
    bool (*step)(struct ug_hunt *hunt, void *state);
};

enum { UG_LARGEST_BATCH = 8 };

/* Call ug_hunt_close either way. It must not be moved while it is open. */
bool ug_hunt_open(struct ug_hunt *hunt, const struct ug_case_file *file,
                  const struct ug_case_choice *choice, const struct ug_check_options *options,
                  struct ug_error *err);
void ug_hunt_close(struct ug_hunt *hunt);

/* How many inputs that each cost so much are tried together, whatever the number of cores. */
size_t ug_batch_size(double work);
/* At most UG_LARGEST_BATCH. `signs` may be NULL. Once a bug is found, only one of logic can take
 * its place. */
void ug_try(struct ug_hunt *hunt, const struct ug_point *points, size_t count, enum ug_sign *signs);
/* For an input that a whole check has called a bug. */
void ug_follow_up(struct ug_hunt *hunt, const struct ug_point *point);

/* Of the bug that is found. */
struct ug_witness ug_witness_of_bug(struct ug_arena *arena, const struct ug_hunt *hunt);
/* A whole check. */
void ug_check_point(const struct ug_hunt *hunt, const struct ug_point *point,
                    const struct ug_check_options *options, struct ug_result *result);
