/* tests/outcome.h: all that a run shows, as text, for tests that hold two ways of running equal. */
#pragma once
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tests/alone.h"
#include "tests/test.h"

/* With a `kernel`, that is launched alone, from `program`. Without, the side's twin runs. */
struct subject {
    struct side *side;
    const char *title, *kernel;
    const struct ug_program *program;
};

static inline void open_or_fail(struct side *side, const char *path, enum ug_side which)
{
    struct ug_error err;
    if (!open_side(side, path, which, &err))
        fail_msg("%s:%d: %s", err.file, err.line, err.message);
}

static inline const struct ug_program *decode_or_fail(struct side *side, const char *left_out)
{
    struct ug_error err;
    const struct ug_program *program = decode_side(side, left_out, &err);
    if (!program)
        fail_msg("%s", err.message);
    return program;
}

/* A promotion is not seen by the run: it is a pattern in the propagated code. */
static inline void print_findings(FILE *out, const struct ug_findings *findings)
{
    UG_EACH (finding, *findings)
        if (finding->cause != UG_CAUSE_PROMOTION)
            fprintf(out, "%s on line %d: %s\n", ug_cause_name(finding->cause), finding->place.line,
                    finding->message);
}

/* All that a run shows, a fact a line. The caller frees it. */
static inline char *outcome(struct subject subject, struct ug_run_options options, uint64_t *steps)
{
    const struct ug_job *job = subject.side->job;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    struct ug_run run;
    struct ug_error err;
    bool ran = subject.kernel ? launch_alone(subject.side, subject.program, subject.kernel, options,
                                             &run, &err)
                              : run_side(subject.side, options, &run, &err);
    /* Or two runs that could not start would be equal. */
    if (!ran && !subject.kernel)
        fail_msg("%s: %s", subject.title, err.message);
    if (!ran)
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
