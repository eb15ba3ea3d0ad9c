/* gpu/toolchain.h: the parts of ug_toolchain_find that start no compiler. */
#pragma once
#include "gpu/gpu.h"

/* With no link in its path; or NULL. */
const char *ug_nvcc_find(struct ug_arena *arena, struct ug_error *err);
/* Where ulpgate keeps what cannot be deleted at any time, as the cache can; NULL with no home. */
const char *ug_data_folder(struct ug_arena *arena);
