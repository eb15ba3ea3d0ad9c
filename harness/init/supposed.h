/* harness/init/supposed.h: the original's side of a scene, where no call of it was seen. */
#pragma once
#include "harness/init/scene.h"

/* Matches its parameters with the kernel's by name and order, as a guess. Returns how alike the two
 * are. */
int ug_suppose_call(struct ug_scene *scene);
