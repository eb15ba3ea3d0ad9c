/* harness/check/outputs.c: each path's errors, as the reports show them, and --dump. */
#include "base/file.h"
#include "harness/case/npy.h"
#include "harness/check/envelope.h"
#include "harness/check/steps.h"
#include "harness/check/trial.h"

/* With no floats to widen, the double path is the port as written. */
static const struct ug_array *widened_outputs(const struct ug_inquiry *inquiry)
{
    if (inquiry->exact[UG_PORT] && inquiry->exact[UG_PORT] == inquiry->checked[UG_PORT])
        return ug_outputs_of(inquiry->checked[UG_PORT]);
    return ug_outputs_of(inquiry->widened);
}

static void add_rung(struct ug_inquiry *inquiry, struct ug_output *output, int bits, double error)
{
    if (!output->ladder.count || output->ladder.items[output->ladder.count - 1].bits < bits)
        UG_PUSH(&inquiry->result->arena, output->ladder, (struct ug_rung){bits, error});
}

static void draw_ladder(struct ug_inquiry *inquiry, size_t k, struct ug_output *output)
{
    const struct ug_subject *subject = &inquiry->subjects[k];
    if (!ug_outputs_of(inquiry->widened) || !output->paths[UG_PATH_GPU].present)
        return;
    bool narrow = inquiry->checked[UG_PORT]->run.facts.narrow_floats;
    enum ug_type type = ug_is_float(subject->type) ? subject->type : narrow ? UG_FLOAT : UG_DOUBLE;
    add_rung(inquiry, output, ug_types[type].precision, output->paths[UG_PATH_GPU].max_norm);
    add_rung(inquiry, output, ug_types[UG_DOUBLE].precision,
             output->paths[UG_PATH_DOUBLE].max_norm);
    UG_EACH (rung, inquiry->rungs)
        if (ug_outputs_of(*rung))
            add_rung(inquiry, output, (*rung)->options.precision,
                     ug_largest_distance(subject, &(*rung)->run.outputs[k], subject->stick.want) /
                         ug_scale_of(subject));
}

static void compare_with_cpu(struct ug_inquiry *inquiry, const struct ug_subject *subject,
                             const struct ug_output *output)
{
    const struct ug_errors *gpu = &output->paths[UG_PATH_GPU], *cpu = &output->paths[UG_PATH_CPU];
    if (!gpu->present || !cpu->present || !inquiry->envelope)
        return;
    if (gpu->max_abs < cpu->max_abs / 2 && (cpu->over_budget || cpu->max_ulp > 2))
        ug_remark(inquiry,
                  "for %s the port is closer to the truth than the CPU code: it errs by at "
                  "most %.2g, the original by %.2g",
                  output->name, gpu->max_abs, cpu->max_abs);
    else if (ug_too_many_over(&subject->stick, cpu->over_budget))
        ug_remark(inquiry,
                  "the original, as written, is itself over the budget of %s in %zu element%s",
                  output->name, cpu->over_budget, cpu->over_budget == 1 ? "" : "s");
}

static void warn_if_loose(struct ug_inquiry *inquiry, const struct ug_subject *subject)
{
    const struct ug_yardstick *stick = &subject->stick;
    size_t over = 0;
    for (size_t i = 0; i < subject->count && !ug_too_many_over(stick, over); i++)
        over += ug_is_compared(subject, i) &&
                !(fabs(ug_array_at(stick->want, i)) <= ug_allowed_error(stick, i));
    /* A status beside other outputs is meant to be all zeros. */
    bool is_status = !ug_is_float(subject->type) && stick->scale == 0 && inquiry->subject_count > 1;
    if (!subject->count || is_status || ug_too_many_over(stick, over))
        return;
    UG_WARN(inquiry, UG_CAUSE_LOOSE_BUDGET, subject->check->place,
            "an output of all zeros would pass the budget of %s", subject->check->name)
        ->hint = stick->scale > 0
                     ? "`ulpgate budget` proposes one from the port's own rounding"
                     : "the reference is all zeros: choose inputs that exercise the code";
}

static bool dump(struct ug_inquiry *inquiry, const struct ug_subject *subject,
                 const char *path_name, const struct ug_array *array)
{
    const char *folder = inquiry->options->dump_folder;
    if (!folder)
        return true;
    const char *path =
        ug_format(&inquiry->arena, "%s/%s.%s.npy", folder, subject->check->name, path_name);
    return ug_make_folders(folder, inquiry->error) &&
           ug_npy_write(path, array, subject->check->shape.items, subject->check->shape.count,
                        inquiry->error);
}

static bool measure_output(struct ug_inquiry *inquiry, size_t k)
{
    static const char *const path_names[UG_PATH_COUNT] = {"gpu", "cpu", "double"};
    const struct ug_array *paths[UG_PATH_COUNT] = {inquiry->gpu, inquiry->cpu,
                                                   widened_outputs(inquiry)};
    const struct ug_subject *subject = &inquiry->subjects[k];
    struct ug_arena *arena = &inquiry->result->arena;
    struct ug_output *output = UG_PUSH(
        arena, inquiry->result->outputs,
        (struct ug_output){.name = ug_strdup(arena, subject->check->name),
                           .count = subject->count,
                           .budget = subject->check->budget,
                           .spread = fmax(1, subject->most_ulp / fmax(subject->least_ulp, 0.5))});
    UG_EACH (extent, subject->check->shape)
        UG_PUSH(arena, output->shape, *extent);
    for (int path = 0; path < UG_PATH_COUNT; path++) {
        if (!paths[path])
            continue;
        output->paths[path] = ug_measure(arena, &subject->stick, &paths[path][k], output);
        if (!dump(inquiry, subject, path_names[path], &paths[path][k]))
            return false;
    }
    if (inquiry->envelope)
        output->envelope = ug_envelope_errors(inquiry->envelope, k);
    draw_ladder(inquiry, k, output);
    compare_with_cpu(inquiry, subject, output);
    warn_if_loose(inquiry, subject);
    return dump(inquiry, subject, "reference", subject->stick.want);
}

bool ug_measure_outputs(struct ug_inquiry *inquiry)
{
    for (size_t k = 0; k < inquiry->subject_count; k++)
        if (inquiry->subjects[k].stick.want && !measure_output(inquiry, k))
            return false;
    return true;
}
