/* harness/init/draft.h: a first case file, from the signatures of a port and its original alone. */
#pragma once
#include "harness/init/sheet.h"

bool ug_draft_case(struct ug_arena *arena, const struct ug_draft_request *request,
                   struct ug_draft *draft, struct ug_error *err);
