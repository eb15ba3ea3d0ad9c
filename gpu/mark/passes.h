/* gpu/mark/passes.h: the steps of marking, and what is learnt from their failures. */
#pragma once
#include "gpu/mark/marker.h"

/* Why the function, which is the user's and reached, cannot be lifted; or NULL. `where` is set to
 * a token on the line at fault. */
const char *ug_refusal_of(const struct ug_marker *marker, const struct ug_declaration *function,
                          int *where);

/* The passes, in order. The last is ug_hide_literals. */
void ug_rename_library(struct ug_marker *marker);
void ug_adapt_dialect(struct ug_marker *marker);
void ug_flatten_arrays(struct ug_marker *marker);
void ug_unfold_constants(struct ug_marker *marker);

/* Adds repairs for the errors that compiling `marked` gave. False if it finds none to add. */
bool ug_plan_repairs(struct ug_arena *arena, const struct ug_marked *marked,
                     struct ug_diagnostics errors, struct ug_repairs *repairs);

/* Why the compiler's error stops the lifting, and a way round it. */
const char *ug_explain_refusal(struct ug_arena *arena, const struct ug_diagnostic *error);

/* Whether a library function of this name is called as UG_RENAMED followed by the name. */
bool ug_is_renamed(const char *name);
