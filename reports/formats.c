#include "reports/formats.h"

#include "base/file.h"
#include "reports/writers.h"

struct report {
    enum ug_report_format format;
    const struct ug_results *results;
};

void ug_report_write(FILE *out, enum ug_report_format format, const struct ug_results *results)
{
    static void (*const writers[UG_REPORT_COUNT])(FILE *, const struct ug_results *) = {

#define ULPGATE_FORMAT(constant, name, help) ug_##name##_write,
#include "reports/formats.def"
    };
    writers[format](out, results);
}

static void write_report(FILE *out, const void *context)
{
    const struct report *report = context;
    ug_report_write(out, report->format, report->results);
}

bool ug_report_save(const char *path, enum ug_report_format format,
                    const struct ug_results *results, struct ug_error *err)
{
    return ug_file_write(path, write_report, &(struct report){format, results}, err);
}
