/* reports/formats.h: the reports that are written to files. The caller checks `out` for errors. */
#pragma once
#include <stdio.h>

#include "base/error.h"
#include "base/result.h"

enum ug_report_format {

#define ULPGATE_FORMAT(constant, name, help) UG_REPORT_##constant,
#include "reports/formats.def"
    UG_REPORT_COUNT
};

void ug_report_write(FILE *out, enum ug_report_format format, const struct ug_results *results);
/* Whole or not at all. */
bool ug_report_save(const char *path, enum ug_report_format format,
                    const struct ug_results *results, struct ug_error *err);
