/* base/unit.h: what a run needs to know of one translation unit of a whole program, beside its host
 * code. gpu/ writes it, and the guest reads it. */
#pragma once
#include "base/error.h"
#include "base/lifted.h"

struct ug_unit {
    const char *name;   /* its file's, and that in its hooks' sites */
    const char *folder; /* where its compiler ran */
    /* Without device code neither has `ptx`, and the first has only `literals` and `user_files`. */
    struct ug_lifted analysis, shipping;
};

struct ug_units {
    struct ug_unit *items;
    size_t count, capacity;
};

/* Every unit in the folder, by name. A relative path in one starts from its `folder`. `root` is
 * what UG_ROOT stood for in them; it may be NULL. */
bool ug_units_read(struct ug_arena *arena, const char *folder, const char *root,
                   struct ug_units *units, struct ug_error *err);
