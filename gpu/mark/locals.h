/* gpu/mark/locals.h: which constants the compiler would round, and how one in a function gets its
 * value from running code instead. */
#pragma once
#include "gpu/mark/marker.h"

/* Whether the compiler might round something while it evaluates an initialiser. */
bool ug_may_round(const struct ug_tokens *tokens, const struct ug_declaration *variables);

bool ug_starts_local_constant(const struct ug_tokens *tokens, int at);
void ug_unfold_local(struct ug_marker *marker, const struct ug_declaration *variables);
