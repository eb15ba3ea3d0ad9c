/* harness/init/members.h: a host function that takes vectors or structs, seen as one that takes the
 * numbers and pointers in them. */
#pragma once
#include "harness/init/scene.h"
#include "reference/run/visit.h"

/* A member of an argument, at an offset; or the whole of it. */
struct ug_portion {
    struct ug_parameter parameter;
    size_t offset;
};

struct ug_portion ug_portion_of(const struct ug_leaf *leaf);
/* With each such parameter's members in its place. Those of a vector are its start and its end. */
const struct ug_signature *ug_flatten(struct ug_arena *arena, const struct ug_signature *function);
/* Has the run record those members. */
void ug_watch_members(struct ug_arena *arena, const struct ug_signature *function,
                      struct ug_brief *brief);

/* What a call needs, each statement on a line of its own. */
struct ug_packing {
    struct ug_strings before, arguments, after;
};

/* `texts` and `is_written` are for the parameters of the flat signature. */
struct ug_packing ug_pack_arguments(struct ug_scene *scene, const struct ug_signature *function,
                                    const char *const *texts, const bool *is_written);
