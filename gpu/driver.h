/* gpu/driver.h: the one source file that includes the user's and wraps the `run` block in
 * __ulp_run, whose contract is in base/job.h. */
#pragma once
#include "gpu/cache.h"
#include "gpu/choices.h"
#include "gpu/run_block.h"

enum ug_language { UG_LANGUAGE_C, UG_LANGUAGE_CXX, UG_LANGUAGE_CUDA };

struct ug_driver {
    const struct ug_build *build;
    struct ug_choices flags;
    enum ug_language language;
    const char *text;
};

bool ug_driver_make(struct ug_arena *arena, const struct ug_build *build, enum ug_target target,
                    struct ug_driver *driver, struct ug_error *err);

/* A recipe whose key is `step`, the driver and the user's flags, and whose context is the driver.
 */
struct ug_recipe ug_driver_recipe(struct ug_arena *arena, const struct ug_driver *driver,
                                  const char *step);

/* "-std=c++17", or a later one that the user asks for. */
const char *ug_cxx_standard(struct ug_arena *arena, const struct ug_driver *driver,
                            const char *family);
