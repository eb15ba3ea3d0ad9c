/* harness/init/draft.h: a first case file, from the signatures of a port and its original. */
#pragma once
#include "harness/init/pairing.h"

/* The text of the case file, or NULL. */
const char *ug_draft_case(struct ug_arena *arena, const struct ug_draft_request *request,
                          struct ug_error *err);
