/* reports/text.h: the report for a terminal. */
#pragma once
#include <stdio.h>

#include "base/result.h"

struct ug_text_style {
    bool colour;
    bool verbose;   /* every finding, and every output in full */
    size_t columns; /* sentences wrap here; 0 for never */
};

void ug_text_case(FILE *out, const struct ug_result *result, struct ug_text_style style);
struct ug_table;
void ug_text_table(FILE *out, const struct ug_table *table, struct ug_text_style style);
/* One line of a suite, its title padded to `title_width`. */
void ug_text_line(FILE *out, const struct ug_result *result, size_t title_width,
                  struct ug_text_style style);
/* What follows a suite's lines: the cases that failed, runs side by side, and the count. */
void ug_text_closing(FILE *out, const struct ug_results *results, struct ug_text_style style);
