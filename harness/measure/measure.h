/* harness/measure/measure.h: how far computed values lie from the reference. */
#pragma once
#include "harness/measure/gap.h"

/* Every statistic that the reports show for one path. `output` supplies the shape. */
struct ug_errors ug_measure(struct ug_arena *arena, const struct ug_yardstick *stick,
                            const struct ug_array *got, const struct ug_output *output);

/* The significant decimal digits that tell all values of a float type apart. */
int ug_digits_to_tell(enum ug_type type);
