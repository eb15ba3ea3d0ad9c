/* harness/init/call.h: the original's side of a scene, from the calls that the program made. */
#pragma once
#include "harness/init/scene.h"

/* False if a case cannot repeat the calls, or they share no input or no output with the launch. The
 * scene is then spoilt. `is_alone` says that the program launches no other kernel after this one.
 */
bool ug_stage_calls(struct ug_scene *scene, const struct ug_signature *declared,
                    const struct ug_seen_calls *calls, bool is_alone);
