/* gpu/twin/state.h: whether a twin's code has variables that outlive a call. */
#pragma once
#include "base/unit.h"
#include "gpu/twin.h"

/* On the host or the device. In doubt, it has. */
bool ug_keeps_state(struct ug_arena *arena, const struct ug_twin *twin, struct ug_units units);
