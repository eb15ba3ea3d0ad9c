/* harness/measure/pattern.h: what the wrong elements of an output have in common. */
#pragma once
#include "base/check.h"

/* Starts with `total` alone. */
struct ug_marks {
    uint8_t *marked; /* one byte an element; NULL if none is marked */
    size_t count, first, last, total;
};

/* Elements are marked in their order. */
void ug_mark(struct ug_arena *arena, struct ug_marks *marks, size_t i);

/* Where they lie: "the last 3 of 1027 elements". At least one must be marked. */
const char *ug_describe_marks(struct ug_arena *arena, const struct ug_check *check,
                              const struct ug_marks *marks);
/* How their values relate to the reference ("each is -1 times the original's"), or NULL. */
const char *ug_describe_values(struct ug_arena *arena, const struct ug_marks *marks,
                               const struct ug_array *got, const struct ug_array *want);
