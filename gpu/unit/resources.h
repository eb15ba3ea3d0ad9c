/* gpu/unit/resources.h: what ptxas -v says of each function. */
#pragma once
#include "base/lifted.h"

/* The names point into `log`, which is cut into lines. */
void ug_read_resources(struct ug_arena *arena, char *log, struct ug_lifted *lifted);
