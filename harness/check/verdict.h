/* harness/check/verdict.h: from findings to the verdict. Nothing here runs anything. */
#pragma once
#include "harness/case/case.h"

/* The entry of `allow` that accepts this finding, or NULL. */
const struct ug_allowance *ug_allowance_for(const struct ug_case *spec,
                                            const struct ug_finding *finding);

/* Puts the gravest findings first and the allowed ones last, makes every place relative to the
 * case's root, and sets the verdict and its reason from the first finding. */
void ug_pronounce(const struct ug_case *spec, struct ug_result *result);
