/* gpu/twin/stand_ins.h: the files that a build takes for its compilers.
 *
 * Each is a script that runs `ulpgate --as-gcc COMPILER ARGUMENT...`, or `--as-nvcc`. They lie in
 * the user's data folder and stay there, since CMake and Meson remember their paths.
 *
 * Only the stand-ins for gcc make twins (gpu/twin/products.h). That for nvcc sees to it that nvcc's
 * host compiler is one of them, so a twin has the very device code of the ordinary product. */
#pragma once
#include "base/error.h"
#include "base/text.h"

#define UG_AS_GCC "--as-gcc"
#define UG_AS_NVCC "--as-nvcc"

/* These change the environment of this process. The first puts stand-ins for the compilers on PATH
 * before them, and in the place of those that variables such as CC name. */
bool ug_enter_stand_ins(struct ug_arena *arena, struct ug_error *err);
void ug_leave_stand_ins(struct ug_arena *arena);
/* Changes an nvcc command, or nvcc's variables, to name a stand-in as the host compiler. */
bool ug_stand_in_for_host(struct ug_arena *arena, struct ug_strings *command, struct ug_error *err);
