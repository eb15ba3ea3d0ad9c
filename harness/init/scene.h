/* harness/init/scene.h: a case that repeats a launch of a watched run, while it is put together. */
#pragma once
#include "base/check.h"
#include "harness/init/pairing.h"
#include "reference/run/sighting.h"

/* What the elements of some memory are made of. */
struct ug_layout {
    UG_LIST(struct ug_field) columns; /* one with no name, unless they are structs */
    size_t stride;
    bool is_raw; /* its type is not known, so these are only words */
};

/* Seen memory, with a type. */
struct ug_series {
    const struct ug_seen_memory *memory;
    struct ug_layout layout;
    size_t count;
    const char *role; /* the name of the parameter that points to it */
    unsigned uses;    /* of any of its bytes */
};

/* A buffer of the case. */
struct ug_prop {
    const char *name;
    struct ug_series seen;
    bool is_ports, is_originals;
    struct ug_layout original_layout; /* may have no columns */
    const struct ug_prop *reference;  /* the original's for this output; NULL if it is unchecked */
    size_t from, to;                  /* the elements that are checked */
};

/* A param of the case. */
struct ug_scalar {
    const char *name, *role;
    enum ug_type type;
    long double value;
    bool is_ports, is_originals;
};

/* A parameter of the kernel, or a member of one: either a buffer or a number. */
struct ug_passed {
    struct ug_prop *prop;
    size_t offset; /* in bytes */
    const char *number;
};

struct ug_scene {
    struct ug_arena *arena;
    const struct ug_draft_request *request;
    const struct ug_seen_launch *launch;
    const struct ug_signature *kernel, *function; /* the second may be NULL */
    struct ug_strings names;                      /* that are taken */
    UG_LIST(struct ug_prop *) props;
    UG_LIST(struct ug_scalar) scalars;
    struct ug_signature flat; /* the kernel, with a parameter for each of the operands */
    UG_LIST(struct ug_passed) operands;
    bool has_unknown_inputs; /* the kernel is given bits that may be floats */
    struct ug_scene_side {
        struct ug_writer run;
        struct ug_strings guesses, notes;
    } sides[UG_SIDE_COUNT];
};

/* Each guess completes "confirm ...". */
#define UG_GUESS(scene, side, ...)                                                                 \
    UG_ADD((scene)->arena, &(scene)->sides[side].guesses, ug_format((scene)->arena, __VA_ARGS__))
#define UG_SCENE_NOTE(scene, side, ...)                                                            \
    UG_ADD((scene)->arena, &(scene)->sides[side].notes, ug_format((scene)->arena, __VA_ARGS__))

/* A name like this one that hides nothing, and is then taken. */
const char *ug_take_name(struct ug_scene *scene, const char *wanted);
/* `shape` may be NULL. */
struct ug_series ug_series_of(struct ug_arena *arena, const struct ug_seen_memory *memory,
                              const struct ug_shape *shape, const char *role);
bool ug_same_layout(const struct ug_layout *a, const struct ug_layout *b);
bool ug_has_floats(const struct ug_layout *layout);

/* Of column `c` of element `i`: the uses of its first byte, and its values. */
unsigned ug_uses_of(const struct ug_series *series, size_t i, size_t c);
long double ug_value_before(const struct ug_series *series, size_t i, size_t c);
long double ug_value_after(const struct ug_series *series, size_t i, size_t c);
/* Widens [*from, *to) to take in every element that has one of these uses. */
void ug_widen_to(const struct ug_series *series, unsigned uses, size_t *from, size_t *to);

/* The name of a new param; or the value itself, if no param can hold it. */
const char *ug_add_scalar(struct ug_scene *scene, enum ug_side side, const char *role,
                          enum ug_type type, long double value);
/* `address` points into a buffer, which that side sees with this layout. */
const char *ug_cast_pointer(struct ug_arena *arena, const struct ug_parameter *parameter,
                            const struct ug_layout *layout, const char *address);
