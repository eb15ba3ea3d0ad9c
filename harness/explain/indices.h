/* harness/explain/indices.h: the guard, bound or index behind a fault. */
#pragma once
#include "harness/explain/explanation.h"

/* Moves the finding to the guard or launch that drops the element. */
bool ug_explain_unwritten(struct ug_runs *runs, const struct ug_grounds *given,
                          struct ug_explanation *told, struct ug_error *err);
/* Leaves the finding at its access. */
bool ug_explain_access(struct ug_runs *runs, const struct ug_grounds *given,
                       struct ug_explanation *told, struct ug_error *err);

/* Notes the lines that make an index on line `access`: one of `array`, if that line has any. */
void ug_tell_origins(struct ug_explanation *told, struct ug_index_origins origins,
                     struct ug_place access, const char *array);
