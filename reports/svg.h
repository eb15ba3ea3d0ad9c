/* reports/svg.h: the charts of the HTML report. Their colours come from report.css. */
#pragma once
#include <stdio.h>

#include "base/result.h"

/* One histogram for each path, on one axis. */
void ug_svg_histograms(FILE *out, const struct ug_result *result, const struct ug_output *output);
/* The port's error by index: bars for one row, a heat map for several. */
void ug_svg_map(FILE *out, const struct ug_output *output);
void ug_svg_ladder(FILE *out, const struct ug_output *output);
