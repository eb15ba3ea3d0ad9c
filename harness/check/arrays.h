/* harness/check/arrays.h: sorting, copying and rounding outputs. */
#pragma once
#include "harness/case/case.h"

/* Sorts the selected elements among themselves: numbers, then NaNs, then the unwritten.
 * `companions`, which may be NULL, has one entry an element and is moved with them. */
void ug_sort_selected(const uint8_t *selected, struct ug_array *array, uint32_t *companions);
void ug_sort_if_unordered(const struct ug_check *check, struct ug_array *array,
                          uint32_t *companions);

/* A copy that shares nothing with `array`. */
struct ug_array ug_array_copy(struct ug_arena *arena, const struct ug_array *array);
/* The values of `array` rounded to a float type; integers stay as they are. Shares its flags. */
struct ug_array ug_array_as(struct ug_arena *arena, const struct ug_array *array,
                            enum ug_type type);

/* With the digits that tell it from its neighbours. */
const char *ug_value_text(struct ug_arena *arena, const struct ug_array *array, size_t i);
