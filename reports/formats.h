/* reports/formats.h: the reports that are written to files. The caller checks `out` for errors. */
#pragma once
#include <stdio.h>

#include "base/error.h"
#include "base/result.h"

enum ug_report_format {
    UG_REPORT_JSON,
    UG_REPORT_HTML,
    UG_REPORT_JUNIT,
    UG_REPORT_MARKDOWN,
    UG_REPORT_SARIF,
    UG_REPORT_COUNT
};

void ug_report_write(FILE *out, enum ug_report_format format, const struct ug_results *results);
/* Whole or not at all. */
bool ug_report_save(const char *path, enum ug_report_format format,
                    const struct ug_results *results, struct ug_error *err);

/* One page that needs no network and no other file. */
void ug_html_write(FILE *out, const struct ug_results *results);
/* As Jenkins, GitLab and Maven's Surefire read it. */
void ug_junit_write(FILE *out, const struct ug_results *results);
/* GitHub's dialect. */
void ug_markdown_write(FILE *out, const struct ug_results *results);
/* SARIF 2.1.0. Files under the working folder get paths relative to it. */
void ug_sarif_write(FILE *out, const struct ug_results *results);
