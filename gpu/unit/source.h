/* gpu/unit/source.h: what the steps that describe a unit share. */
#pragma once
#include "base/unit.h"
#include "gpu/cache.h"
#include "gpu/choices.h"

enum ug_unit_language { UG_UNIT_C, UG_UNIT_CXX, UG_UNIT_CUDA, UG_UNIT_FORTRAN, UG_UNIT_OTHER };

struct ug_unit_source {
    const struct ug_build *build;
    const char *path; /* portable */
    enum ug_unit_language language;
    struct ug_choices flags; /* not for Fortran */
};

/* Until a unit is written, its paths are portable ones. */

/* Adds the user's files in preprocessed C, C++ or CUDA, and the numbers that they spell. */
void ug_list_numbers(struct ug_arena *arena, const struct ug_toolchain *tools, const char *text,
                     struct ug_lifted *lifted);
/* The same for one file as it is written. */
void ug_list_raw_numbers(struct ug_arena *arena, const char *path, const char *text,
                         struct ug_lifted *lifted);
/* The same for Fortran and what it includes. */
bool ug_list_fortran_numbers(struct ug_arena *arena, const struct ug_unit_source *source,
                             struct ug_lifted *lifted, struct ug_error *err);

/* Makes both builds of the preprocessed `text`. The unit has its user_files already. */
bool ug_build_device_code(struct ug_workshop *shop, const struct ug_unit_source *source,
                          const char *text, struct ug_unit *unit, struct ug_error *err);

/* nvcc's PTX without what no run reads, and with lines only in `lifted`'s user_files, which it
 * counts from 1; 0 stands for any library's. `root` is what UG_ROOT stands for. */
const char *ug_strip_ptx(struct ug_arena *arena, const char *ptx, const char *root,
                         const struct ug_lifted *lifted);
