/* harness/check/factors.h: what a long literal may be a product of. 0.0174532925f stands for the pi
 * and the 180 of `x * M_PI / 180`, which never meet there, and 1.44269504f for no literal at all.
 */
#pragma once
#include "harness/check/constants.h"

/* The first of `literals`, and constants such as pi and ln 2 to `precision` bits. */
struct ug_numbers ug_factors(struct ug_arena *arena, int precision,
                             const struct ug_numbers *literals);

/* The text of the simplest product or quotient of up to three factors that lies within a relative
 * `reach` of `value`, or NULL. */
const char *ug_product_near(struct ug_arena *arena, int precision, const struct ug_numbers *factors,
                            double value, double reach);
