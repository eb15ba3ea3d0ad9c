/* reference/amend/origins.h: the backward slice of each address, through a function's variables. */
#pragma once
#include "reference/amend/outline.h"
#include "reference/run/amendment.h"

/* For the accesses of the lines that `is_wanted` marks, by site. */
void ug_find_origins(const struct ug_outline *outline, const bool *is_wanted,
                     struct ug_index_origins *origins);
