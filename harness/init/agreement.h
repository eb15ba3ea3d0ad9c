/* harness/init/agreement.h: whether a host function's memory held what a kernel's did. */
#pragma once
#include "harness/init/scene.h"

/* Whether the host's could live in the device's: it is of the same kind, and all that was used of
 * it is in range. */
bool ug_could_be(const struct ug_series *hosts, const struct ug_series *devices);
/* Whether, besides, all that the function read was there too, rounded to the narrower type. */
bool ug_started_alike(const struct ug_series *hosts, const struct ug_series *devices);
bool ug_same_number(enum ug_type a_type, long double a, enum ug_type b_type, long double b);

/* How far apart the two ended, beyond a few roundings, as a share of the most that the function
 * changed. `start` is what the function's buffer would start as in a case. Infinite if an integer
 * differs, or a value that only one side writes. */
double ug_final_gap(const struct ug_series *hosts, const struct ug_series *start,
                    const struct ug_series *devices);
