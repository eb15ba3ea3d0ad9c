/* gpu/mark/device.h: rewrites the device code of a preprocessed source so that its constants are
 * not folded. Host code, names and parameters stay as they are. */
#pragma once
#include "gpu/mark/marker.h"

/* `toolkit` is how the paths of CUDA's headers begin. */
bool ug_mark_device_code(struct ug_arena *arena, const char *text, const char *toolkit,
                         struct ug_repairs repairs, struct ug_marked *marked, struct ug_error *err);

/* Adds repairs for the errors that compiling `marked` gave. False if it finds none to add. */
bool ug_plan_device_repairs(struct ug_arena *arena, const struct ug_marked *marked,
                            struct ug_diagnostics errors, struct ug_repairs *repairs);
