/* harness/init/record.h: a first case file, from one watched run of the program. */
#pragma once
#include "harness/init/sheet.h"

/* False, with the reason, if the run shows nothing that a case could repeat. */
bool ug_record_case(struct ug_arena *arena, const struct ug_draft_request *request,
                    struct ug_draft *draft, struct ug_error *err);
