#include "harness/check/trial.h"

#include <stdio.h>

#include "harness/check/arrays.h"
#include "harness/check/recall.h"
#include "reference/run/tape.h"

enum { DEFAULT_STACK = 1024, MOST_AT_ONCE = 16 };

/* Other arithmetic may take other branches, but a thread that outlasts the whole checked run many
 * times over is in a loop that only the port's own rounding ends. */
static uint64_t step_limit(const struct ug_inquiry *inquiry, const struct ug_run_options *options)
{
    const struct ug_trial *checked = inquiry->checked[UG_PORT];
    uint64_t limit = inquiry->spec->limits.steps;
    if (!ug_outputs_of(checked) || options->check || options->shipping)
        return limit;
    uint64_t factor = options->system == UG_SYSTEM_MPFR ? options->precision / 8 : 4;
    return UG_MIN(limit, 1000000 + factor * checked->run.facts.steps);
}

struct ug_trial *ug_trial(struct ug_inquiry *inquiry, enum ug_side side,
                          struct ug_run_options options)
{
    options.limits = inquiry->spec->limits;
    options.limits.steps = step_limit(inquiry, &options);
    options.deadline = inquiry->deadline;
    const struct ug_trial *checked = inquiry->checked[UG_PORT];
    if (side == UG_PORT && ug_outputs_of(checked) && !checked->run.findings.count)
        options.threads = inquiry->jobs;
    options.seed += inquiry->spec->seed << 8;
    struct ug_trial *trial = UG_NEW(&inquiry->arena, struct ug_trial, 1);
    *trial = (struct ug_trial){.inquiry = inquiry, .side = side, .options = options};
    UG_PUSH(&inquiry->arena, inquiry->trials, trial);
    return trial;
}

struct ug_trial *ug_exact_trial(struct ug_inquiry *inquiry, enum ug_side side, int precision)
{
    struct ug_run_options options = {.system = UG_SYSTEM_MPFR, .precision = precision};
    if (side == UG_PORT)
        options.substitutes = inquiry->matched;
    return ug_trial(inquiry, side, options);
}

struct ug_trial *ug_rounded_trial(struct ug_inquiry *inquiry)
{
    return ug_trial(inquiry, UG_PORT,
                    (struct ug_run_options){.system = UG_SYSTEM_MPFR,
                                            .precision = UG_FIRST_PRECISION,
                                            .model = UG_MODEL_ROUNDED});
}

static void announce(const struct ug_trial *trial)
{
    const struct ug_run_options *options = &trial->options;
    const char *side = trial->side == UG_PORT ? "port" : "original";
    char text[80];
    if (options->system == UG_SYSTEM_MPFR && options->model == UG_MODEL_EXACT)
        snprintf(text, sizeof text, "running the %s at %d bits", side, options->precision);
    else if (options->system == UG_SYSTEM_DOUBLE)
        snprintf(text, sizeof text, "running the %s in double", side);
    else if (options->check)
        snprintf(text, sizeof text, "checking every access of the %s", side);
    else if (options->shipping)
        snprintf(text, sizeof text, "emulating the GPU");
    else
        snprintf(text, sizeof text, "varying the %s's rounding", side);
    ug_progress(trial->inquiry, text);
}

/* Only a checked run knows what was never stored. Any other leaves zeros there. */
static void flag_unwritten(struct ug_arena *arena, const struct ug_trial *checked, size_t k,
                           struct ug_array *array)
{
    const uint8_t *known = checked && checked->flags ? checked->flags[k] : NULL;
    if (known && !array->flags)
        array->flags = ug_alloc(arena, array->count);
    for (size_t i = 0; known && i < array->count; i++)
        if (ug_array_bits(array, i) == 0)
            array->flags[i] |= known[i] & UG_UNWRITTEN;
}

void ug_share_unwritten(const struct ug_inquiry *inquiry, struct ug_trial *trial)
{
    for (size_t k = 0; ug_outputs_of(trial) && k < inquiry->subject_count; k++)
        flag_unwritten(&trial->run.arena, inquiry->checked[trial->side], k, &trial->run.outputs[k]);
}

static void keep_flags(struct ug_trial *trial)
{
    struct ug_run *run = &trial->run;
    trial->flags = UG_NEW(&run->arena, const uint8_t *, trial->inquiry->subject_count);
    for (size_t k = 0; k < trial->inquiry->subject_count; k++) {
        const struct ug_array *array = &run->outputs[k];
        bool moves = array->flags && trial->inquiry->subjects[k].check->unordered;
        trial->flags[k] = moves ? ug_copy(&run->arena, array->flags, array->count) : array->flags;
    }
}

static void execute(void *argument)
{
    struct ug_trial *trial = argument;
    const struct ug_inquiry *inquiry = trial->inquiry;
    struct ug_run *run = &trial->run;
    announce(trial);
    double start = ug_now();
    ug_execute_or_recall(trial);
    trial->seconds = ug_now() - start;
    if (ug_outputs_of(trial) && trial->options.check)
        keep_flags(trial);
    else
        ug_share_unwritten(inquiry, trial);
    for (size_t k = 0; ug_outputs_of(trial) && k < inquiry->subject_count; k++)
        ug_sort_if_unordered(inquiry->subjects[k].check, &run->outputs[k],
                             run->tape ? run->tape->outputs[k] : NULL);
}

struct ug_task ug_trial_task(struct ug_trial *trial)
{
    return (struct ug_task){trial ? execute : NULL, trial};
}

bool ug_trial_ran(struct ug_inquiry *inquiry, const struct ug_trial *trial)
{
    if (trial && !trial->ran)
        *inquiry->error = trial->error;
    return !trial || trial->ran;
}

bool ug_run_trials(struct ug_inquiry *inquiry, struct ug_trial *const *trials, size_t count)
{
    struct ug_task *tasks = UG_NEW(&inquiry->arena, struct ug_task, count);
    for (size_t i = 0; i < count; i++)
        tasks[i] = ug_trial_task(trials[i]);
    ug_run_tasks(tasks, count, UG_MIN(inquiry->jobs, MOST_AT_ONCE));
    for (size_t i = 0; i < count; i++)
        if (!ug_trial_ran(inquiry, trials[i]))
            return false;
    return true;
}

const struct ug_array *ug_outputs_of(const struct ug_trial *trial)
{
    return trial && trial->ran ? trial->run.outputs : NULL;
}

void ug_discard(struct ug_trial *trial)
{
    if (!trial)
        return;
    ug_run_free(&trial->run);
    trial->run = (struct ug_run){0};
}

bool ug_find_last_store(struct ug_inquiry *inquiry, size_t k, size_t i, struct ug_place *place)
{
    struct ug_trial *trial =
        ug_trial(inquiry, UG_PORT, (struct ug_run_options){.check = true, .record = true});
    if (!UG_RUN(inquiry, trial))
        return false;
    if (ug_outputs_of(trial) && trial->run.stores && trial->run.stores[k][i].file)
        *place = trial->run.stores[k][i];
    return true;
}

struct ug_build ug_build_of(const struct ug_inquiry *inquiry, enum ug_side side)
{
    const struct ug_case *spec = inquiry->spec;
    return (struct ug_build){&inquiry->tools, &spec->code[side], &spec->jobs[side],
                             inquiry->deadline};
}

struct ug_native *ug_native(struct ug_inquiry *inquiry, enum ug_side side, int repeat)
{
    struct ug_native *native = UG_NEW(&inquiry->arena, struct ug_native, 1);
    *native = (struct ug_native){inquiry, side, {.repeat = repeat}, inquiry->deadline};
    if (side == UG_PORT) {
        uint64_t stack = inquiry->spec->limits.stack;
        native->options.device = inquiry->device;
        native->options.load = inquiry->options->load;
        native->options.stack = stack == DEFAULT_STACK ? 0 : stack;
    }
    UG_PUSH(&inquiry->arena, inquiry->natives, native);
    return native;
}

static void run_natively(void *argument)
{
    struct ug_native *native = argument;
    const struct ug_inquiry *inquiry = native->inquiry;
    ug_progress(inquiry, native->side == UG_PORT ? "running on the GPU" : "running the original");
    ug_run_or_recall(native);
    size_t count = inquiry->subject_count;
    for (size_t n = 0; native->ran && n < native->run.finished * count; n++) {
        struct ug_array *array = &native->run.outputs[n];
        const struct ug_check *check = inquiry->subjects[n % count].check;
        /* Equal runs share their data. */
        if (check->unordered || (native->side == UG_PORT && inquiry->options->intercept))
            *array = ug_array_copy(&native->arena, array);
        flag_unwritten(&native->arena, inquiry->checked[native->side], n % count, array);
        ug_sort_if_unordered(check, array, NULL);
    }
}

struct ug_task ug_native_task(struct ug_native *native)
{
    return (struct ug_task){native ? run_natively : NULL, native};
}

bool ug_native_ran(struct ug_inquiry *inquiry, const struct ug_native *native)
{
    if (native && !native->ran)
        *inquiry->error = native->error;
    else if (native && native->run.end == UG_NATIVE_TIMED_OUT &&
             ug_deadline_passed(inquiry->deadline))
        return ug_fail(inquiry->error, UG_CAUSE_LIMIT, inquiry->spec->code[native->side].run_place,
                       "the native run was interrupted, or outlasted the timeout of %g s",
                       inquiry->spec->timeout);
    return !native || native->ran;
}
