/* harness/init/transcript.h: a scene as a case file and its data. */
#pragma once
#include "harness/init/scene.h"
#include "harness/init/sheet.h"

void ug_transcribe(const struct ug_scene *scene, struct ug_draft *draft);
