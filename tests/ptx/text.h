/* tests/ptx/text.h: PTX that no twin was built from, loaded as a unit. */
#pragma once
#include <string.h>

#include "reference/ptx/load.h"

/* Every file that it names is the user's. If it `ships`, the text serves as both builds. */
static inline struct ug_units unit_of_text(struct ug_arena *arena, const char *ptx, bool ships)
{
    struct ug_unit unit = {"text", .analysis = {ptx}};
    for (const char *at = ptx; (at = strstr(at, ".file")) && (at = strchr(at, '"'));) {
        at++;
        UG_PUSH(arena, unit.analysis.user_files, ug_strndup(arena, at, strcspn(at, "\"")));
    }
    unit.shipping = ships ? unit.analysis : (struct ug_lifted){""};
    struct ug_units units = {0};
    UG_PUSH(arena, units, unit);
    return units;
}

static inline const struct ug_program *load_text(struct ug_arena *arena, const char *ptx,
                                                 struct ug_error *err)
{
    return ug_program_of_units(arena, unit_of_text(arena, ptx, false), (struct ug_pass_options){0},
                               err);
}
