/* reference/amend/apply.h: makes an amendment to a program's code, before any of it has run. */
#pragma once
#include "reference/ptx/program.h"
#include "reference/run/amendment.h"

/* Whether they are instances of one template that an amendment fits alike. */
bool ug_are_instances(const struct ug_function *a, const struct ug_function *b);
/* In each of those. The float operations of what is compiled again take new ids. */
void ug_amend_code(struct ug_program *program, const struct ug_amendment *amendment);
