/* reference/guest/calls.h: host code's calls of functions that its own unit does not define. */
#pragma once
#include "reference/guest/statements.h"

void ug_before_call(struct ug_hook_site *site, const void *callee, struct ug_hook_value *values,
                    uint32_t count);
void ug_after_call(struct ug_hook_site *site, struct ug_hook_value *values, uint32_t count);
