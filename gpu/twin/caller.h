/* gpu/twin/caller.h: the nvcc that has started this process as its host compiler. */
#pragma once
#include "base/text.h"

/* Its command, or none. If there is one, this process gets the environment that it was started
 * with, without stand-ins, and ug_toolchain_find then finds that nvcc. */
struct ug_strings ug_adopt_calling_nvcc(struct ug_arena *arena);
