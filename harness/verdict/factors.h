/* harness/verdict/factors.h: what a long literal may be a product of. 0.0174532925f stands for the
 * pi and the 180 of `x * M_PI / 180`, which never meet there, and 1.44269504f for no literal at
 * all. */
#pragma once
#include "harness/verdict/constants.h"

/* The first of `literals`, and constants such as pi and ln 2 to `precision` bits. */
struct ug_magnitudes ug_factors(struct ug_arena *arena, int precision,
                                const struct ug_magnitudes *literals);

/* The text of the simplest product or quotient of a few factors that lies within a relative
 * `reach` of `value`, or NULL. */
const char *ug_product_near(struct ug_arena *arena, int precision,
                            const struct ug_magnitudes *factors, double value, double reach);
