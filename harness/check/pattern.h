/* harness/check/pattern.h: what the wrong elements of an output have in common. */
#pragma once
#include "harness/check/inquiry.h"

struct ug_marks {
    const uint8_t *marked; /* one byte an element; NULL if none is marked */
    size_t count, first, last;
};

struct ug_marks ug_mark_wrong(struct ug_inquiry *inquiry, size_t k, const struct ug_array *outputs,
                              bool (*test)(const struct ug_inquiry *inquiry, size_t k,
                                           const struct ug_array *outputs, size_t i));

/* Where they lie: "the last 3 of 1027 elements". At least one must be marked. */
const char *ug_describe_marks(struct ug_arena *arena, const struct ug_subject *subject,
                              const struct ug_marks *marks);
/* How their values relate to the reference ("each is -1 times the original's"), or NULL. */
const char *ug_describe_values(struct ug_arena *arena, const struct ug_subject *subject,
                               const struct ug_marks *marks, const struct ug_array *got);
