/* gpu/twin/products.h: gives each object, library and program of a build its twin. */
#pragma once
#include "base/deadline.h"
#include "base/text.h"

/* `command` is one of gcc, g++ or gfortran, in the current folder. False where it only asks or
 * preprocesses, or is a build system's probe of the compiler. */
bool ug_wants_twins(struct ug_arena *arena, struct ug_strings command);

/* After the command has succeeded. Whatever goes wrong is stored in the twin's place. Under nvcc,
 * this process gets the environment that nvcc was started with. */
void ug_add_twins(struct ug_arena *arena, struct ug_strings command, struct ug_deadline deadline);
