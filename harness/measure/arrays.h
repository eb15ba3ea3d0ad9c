/* harness/measure/arrays.h: reading, sorting, copying and rounding outputs. */
#pragma once
#include <math.h>

#include "base/check.h"

static inline bool ug_is_unwritten(const struct ug_array *array, size_t i)
{
    return array->flags && array->flags[i] & UG_UNWRITTEN;
}

static inline bool ug_is_selected(const struct ug_check *check, size_t i)
{
    return !check->selected || check->selected[i];
}

static inline double ug_distance(const struct ug_array *a, const struct ug_array *b, size_t i)
{
    return (double)fabsl(ug_array_difference(a, i, b, i));
}

/* Sorts the selected elements among themselves: numbers, then NaNs, then the unwritten.
 * `companions`, which may be NULL, has one entry an element and is moved with them. */
void ug_sort_selected(const uint8_t *selected, struct ug_array *array, uint32_t *companions);

/* Copies that share nothing with `array`. */
struct ug_array ug_array_copy(struct ug_arena *arena, const struct ug_array *array);
struct ug_array ug_array_sorted(struct ug_arena *arena, const uint8_t *selected,
                                const struct ug_array *array);
/* The values of `array` rounded to a float type; integers stay as they are. Shares its flags. */
struct ug_array ug_array_as(struct ug_arena *arena, const struct ug_array *array,
                            enum ug_type type);

/* With the digits that tell it from its neighbours. */
const char *ug_value_text(struct ug_arena *arena, const struct ug_array *array, size_t i);
/* "u[3][17]" */
const char *ug_element_name(struct ug_arena *arena, const struct ug_check *check, size_t i);
