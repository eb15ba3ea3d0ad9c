/* tests/outcome.h: all that a run shows, as text, for tests that hold two ways of running equal. */
#pragma once
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "reference/reference.h"
#include "tests/test.h"

/* A promotion is not seen by the run: it is a pattern in the propagated code. */
static inline void print_findings(FILE *out, const struct ug_findings *findings)
{
    UG_EACH (finding, *findings)
        if (finding->cause != UG_CAUSE_PROMOTION)
            fprintf(out, "%s on line %d: %s\n", ug_cause_name(finding->cause), finding->place.line,
                    finding->message);
}

/* All that a run shows, a fact a line. The caller frees it. */
static inline char *outcome(const struct ug_program *program, const struct ug_job *job,
                            struct ug_run_options options, uint64_t *steps)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    struct ug_run run;
    struct ug_error err;
    if (!ug_execute(program, job, &options, &run, &err))
        fprintf(out, "error on line %d: %s\n", err.line, err.message);
    print_findings(out, &run.findings);
    print_findings(out, &run.warnings);
    for (size_t k = 0; run.outputs && k < job->outputs.count; k++) {
        const struct ug_array *array = &run.outputs[k];
        for (size_t i = 0; i < array->count; i++)
            fprintf(out, "output %zu[%zu] = %#" PRIx64 " + %a, flags %d\n", k, i,
                    ug_array_bits(array, i), array->tail ? array->tail[i] : 0,
                    array->flags ? array->flags[i] : 0);
    }
    *steps = run.facts.steps;
    ug_run_free(&run);
    fclose(out);
    return text;
}

/* Prints the first line that differs. */
static inline bool differ(const char *expected, const char *got, const char *label)
{
    size_t line = 0;
    for (size_t at = 0; expected[at] == got[at]; at++) {
        if (!expected[at])
            return false;
        line = expected[at] == '\n' ? at + 1 : line;
    }
    print_error("%s\n  expected: %.*s\n  got:      %.*s\n", label,
                (int)strcspn(expected + line, "\n"), expected + line,
                (int)strcspn(got + line, "\n"), got + line);
    return true;
}
