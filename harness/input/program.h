/* harness/input/program.h: a whole program, as the user names it. Paths are absolute. */
#pragma once
#include "base/check.h"
#include "base/job.h"

struct ug_twin;

struct ug_whole_side {
    struct ug_code code;        /* its sources, if it has no `executable` */
    const char *executable;     /* from `ulpgate build` */
    const struct ug_twin *twin; /* of a case's side, which is built already; otherwise NULL */
};

struct ug_whole_program {
    const char *name;
    const char *root; /* where it is built, and runs */
    struct ug_whole_side sides[UG_SIDE_COUNT];
    bool has_original;
    struct ug_strings arguments;
    const char *arch;        /* of the emulated device; NULL for the GPU's, or else sm_90 */
    struct ug_budget budget; /* of every pair; may be empty */
    uint64_t seed, steps;    /* the second, of one thread; 0 for the usual limit */
    double timeout;
    int input; /* the descriptor that its standard input is read from */
};

static inline const char *ug_main_file(const struct ug_whole_side *side)
{
    return side->executable ? side->executable : side->code.files.items[0];
}
