/* reference/guest/brackets.h: a survey's search for tests that take no difference, such as
 * `gpu > cpu + tol || gpu < cpu - tol`.
 *
 * The host's own values have no tags. But every statement is hooked the first time that it runs, so
 * the step that made a bound is among the last few, and is then kept hooked. */
#pragma once
#include "reference/guest/statements.h"

/* Of every operation that a survey sees, with its result as written. */
void ug_seek_brackets(struct ug_hook_site *site, struct ug_host_statement *statement,
                      const struct ug_cell x[2], uint64_t result);
/* Lists them in the account, in place of whatever else the survey made of their statements. */
void ug_list_brackets(void);
