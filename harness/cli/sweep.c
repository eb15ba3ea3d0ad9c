#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "harness/case/flags.h"
#include "harness/cli/console.h"
#include "harness/cli/publish.h"
#include "harness/sweep/show.h"

enum { SAMPLES = 65536, TIMEOUT = 600, LEAST_PRECISION = 64, MOST_PRECISION = 32768 };

struct sweeps {
    struct ug_sweep *items;
    size_t count;
};

/* An end that is left out is infinite. */
static bool read_range(const char *option, const char *text, struct ug_interval *range)
{
    *range = (struct ug_interval){-INFINITY, INFINITY};
    if (!text)
        return true;
    char *end = (char *)text;
    if (*end != ':')
        range->low = strtod(text, &end);
    bool has_colon = *end == ':';
    if (has_colon && *++end)
        range->high = strtod(end, &end);
    return (has_colon && !*end && range->low <= range->high) ||
           !ug_complain("%s takes A:B, with A at most B, not '%s'", option, text);
}

static const char *absolute(struct ug_arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return ug_strdup(arena, real);
    ug_complain("%s: cannot read: %s", path, strerror(errno));
    return NULL;
}

static bool read_code(struct ug_options *options, struct ug_code *code)
{
    struct ug_error err;
    UG_EACH (flags, options->flags)
        if (!ug_add_flags(&options->arena, code, *flags, true, &(struct ug_job){0}, &err))
            return !ug_complain("--flags: %s", err.message);
    UG_EACH (source, options->sources)
        if (!*UG_PUSH(&options->arena, code->files, absolute(&options->arena, *source)))
            return false;
    return (code->root = absolute(&options->arena, "."));
}

static bool read_request(struct ug_options *options, struct ug_sweep_request *request)
{
    const struct ug_case_choice *choice = &options->model.choice;
    bool has_type = options->got.type != UG_TYPE_COUNT;
    *request = (struct ug_sweep_request){
        .text = {options->operands.count ? options->operands.items[0] : NULL, options->against,
                 has_type ? options->got.type : UG_FLOAT},
        .budget = options->budget.ulp,
        .samples = options->samples ? options->samples : SAMPLES,
        .seed = choice->has_seed ? choice->seed : 1,
        .precision = options->precision,
        .device = options->model.options.device,
        .gpu_index = options->model.options.gpu_index,
        .jobs = options->jobs,
        .timeout = options->timeout ? options->timeout : TIMEOUT,
        .cancel = ug_catch_interrupts(),
    };
    if (!options->cuda_math && !request->text.expression)
        return !ug_complain("give an expression, as in: ulpgate sweep 'expf(x)'");
    if (options->cuda_math && (options->against || options->x_range || options->y_range ||
                               has_type || !isnan(request->budget)))
        return !ug_complain("--cuda-math brings its own --ulp, --against, --type and ranges");
    if (request->precision &&
        (request->precision < LEAST_PRECISION || request->precision > MOST_PRECISION))
        return !ug_complain("--precision takes %d to %d bits", LEAST_PRECISION, MOST_PRECISION);
    return read_range("--range", options->x_range, &request->x) &&
           read_range("--y-range", options->y_range, &request->y) &&
           read_code(options, &request->text.code);
}

static void write_json(FILE *out, const void *context)
{
    const struct sweeps *sweeps = context;
    ug_sweeps_write_json(out, sweeps->items, sweeps->count);
}

static int publish(const struct ug_publisher *publisher, struct sweeps sweeps)
{
    const struct ug_options *options = publisher->options;
    if (options->cuda_math)
        ug_sweeps_show(publisher->out, sweeps.items, sweeps.count, publisher->style);
    else if (sweeps.items->verdict != UG_ERROR)
        ug_sweep_show(publisher->out, sweeps.items, publisher->style);
    int status = UG_PASS;
    UG_EACH (sweep, sweeps) {
        struct ug_error *err = &sweep->error;
        if (sweep->verdict == UG_ERROR && options->cuda_math)
            ug_complain("%s: %s", sweep->request.text.expression, err->message);
        else if (sweep->verdict == UG_ERROR)
            ug_complain_of(err);
        status = status == UG_ERROR || sweep->verdict == UG_ERROR
                     ? UG_ERROR
                     : UG_MAX(status, (int)sweep->verdict);
    }
    const char *path = options->reports[UG_REPORT_JSON];
    struct ug_error err;
    if (publisher->out != stdout)
        write_json(stdout, &sweeps);
    else if (path && !ug_file_write(path, write_json, &sweeps, &err))
        return ug_complain_of(&err);
    return status;
}

static int sweep(struct ug_options *options)
{
    struct ug_sweep_request request;
    struct ug_publisher publisher;
    UG_EACH (source, options->sources)
        ug_claim_input(&options->claims, *source, "the source");
    if (!read_request(options, &request) || !ug_publish_begin(&publisher, options))
        return UG_ERROR;
    const char *operand = request.text.expression;
    struct ug_sweep only;
    struct sweeps sweeps = {&only, 1};
    if (options->cuda_math)
        sweeps.items = ug_sweep_library(&options->arena, &request, operand, &sweeps.count);
    else
        ug_sweep(&request, &only);
    int status = !sweeps.count      ? ug_complain("--cuda-math has no function named %s", operand)
                 : ug_interrupted() ? UG_ERROR
                                    : publish(&publisher, sweeps);
    UG_EACH (each, sweeps)
        ug_arena_free(&each->arena);
    return status;
}

const struct ug_command ug_sweep_command = {
    "sweep",
    "find the largest error of an expression over every float",
    "EXPRESSION",
    "Finds the largest error of a CUDA expression in x, or in x and y. A GPU tries every "
    "float\n"
    "x, and MPFR confirms the worst. Doubles, pairs and runs without a GPU are sampled.\n"
    "With --cuda-math, the operand is optional: a pattern for the function's name, as in "
    "'log*'.\n\n"
    "Exit status: 0 within budget, 1 over it, 2 error, 5 no trustworthy reference.",
    0,
    1,
    UG_FOR_SWEEP,
    sweep};
