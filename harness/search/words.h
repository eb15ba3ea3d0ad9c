/* harness/search/words.h: an input, as a person would say it. */
#pragma once
#include "harness/search/space.h"

#define UG_OWN_INPUT "the case's own input"

/* "n = 257, x[7] = 0": what differs from the case's own, as the buffers hold it. */
const char *ug_point_words(struct ug_arena *arena, const struct ug_space *space,
                           const struct ug_point *point);
