/* harness/init/launch.h: the port's side of a scene. */
#pragma once
#include "harness/init/scene.h"

/* Gives a new scene its buffers, its params and the port's `run`. */
void ug_stage_launch(struct ug_scene *scene);
/* For a scene with no original: checks all that the launch writes. */
void ug_check_outputs(struct ug_scene *scene);
/* Once the checks are chosen: marks what keeps the case from being the launch that was seen. */
void ug_doubt_launch(struct ug_scene *scene);
