/* reports/junit.c: XML as Jenkins, GitLab and Maven's Surefire read it. */
#include "reports/escape.h"
#include "reports/text.h"
#include "reports/words.h"
#include "reports/writers.h"

#define XML(out, ...) ug_print(out, UG_AS_XML, __VA_ARGS__)

static void write_case(FILE *out, const struct ug_result *result)
{
    struct ug_arena arena = {0};
    struct ug_capture capture;
    ug_text_case(ug_capture_begin(&capture), result, (struct ug_text_style){.verbose = true});
    const char *text = ug_capture_end(&arena, &capture);
    int status = ug_result_status(result);
    XML(out, "    <testcase name=\"%s\" classname=\"%s\" time=\"%.3f\">\n",
        ug_title_text(&arena, result), result->path ? result->path : "ulpgate", result->seconds);
    if (status) {
        const char *element = status == UG_ERROR ? "error" : "failure";
        const char *reason = result->regressions.count ? result->regressions.items[0].message
                                                       : ug_reason_text(result);
        XML(out, "      <%s type=\"%s\" message=\"%s: %s\">%s</%s>\n", element,
            ug_verdict_text(&arena, result), ug_standing_text(&arena, result), reason, text,
            element);
    } else {
        XML(out, "      <system-out>%s</system-out>\n", text);
    }
    XML(out, "    </testcase>\n");
    ug_arena_free(&arena);
}

void ug_junit_write(FILE *out, const struct ug_results *results)
{
    size_t failures = 0, errors = 0;
    double seconds = 0;
    UG_EACH (result, *results) {
        int status = ug_result_status(result);
        errors += status == UG_ERROR;
        failures += status && status != UG_ERROR;
        seconds += result->seconds;
    }
    char totals[160];
    snprintf(totals, sizeof totals,
             "name=\"ulpgate\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\"",
             results->count, failures, errors, seconds);
    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n", totals);
    fprintf(out, "  <testsuite %s skipped=\"0\">\n", totals);
    UG_EACH (result, *results)
        write_case(out, result);
    struct ug_arena arena = {0};
    struct ug_strings notes = ug_summary_notes(&arena, results);
    if (notes.count)
        XML(out, "    <system-out>%s</system-out>\n", UG_JOINED(&arena, notes, "\n"));
    ug_arena_free(&arena);
    fputs("  </testsuite>\n</testsuites>\n", out);
}
