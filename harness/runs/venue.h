/* harness/runs/venue.h: a whole program's twins, and all that each run of them needs. */
#pragma once
#include "gpu/twin.h"
#include "harness/input/program.h"
#include "harness/runs/build.h"

struct ug_venue {
    const struct ug_whole_program *program;
    struct ug_means means;
    const char *arch;
    struct ug_twin twins[UG_SIDE_COUNT];
    struct ug_strings preloads[UG_SIDE_COUNT]; /* the twins of its libraries come last */
    const char *real_runtime;                  /* NULL with no GPU */
    const char *folder;                        /* for the runs' files; NULL until it is made */
    const char *input;                         /* a file */
    enum { UG_INPUT_UNREAD, UG_INPUT_EMPTY, UG_INPUT_READ } input_state;
};

/* Call ug_venue_close either way. */
bool ug_venue_open(struct ug_arena *arena, const struct ug_whole_program *program,
                   const struct ug_means *means, struct ug_venue *venue, struct ug_error *err);
void ug_venue_close(const struct ug_venue *venue);

/* A pipe may never end, so it is read only once the program is known to want it. Until then the
 * program gets one empty line. */
bool ug_venue_read_input(struct ug_venue *venue, struct ug_error *err);
