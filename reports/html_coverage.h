/* reports/html_coverage.h: the section of a case's page that shows what no run visited. */
#pragma once
#include <stdio.h>

#include "base/result.h"

void ug_html_coverage(FILE *out, struct ug_arena *arena, const struct ug_result *result);
