/* harness/check/device.c: what the GPU gives, and whether the port's own rounding explains it. */
#include "harness/check/arrays.h"
#include "harness/check/envelope.h"
#include "harness/check/repeats.h"
#include "harness/check/steps.h"
#include "harness/check/trial.h"

/* A stray access or an unwritten loop bound can hang a device as surely as a barrier can. */
static bool is_safe_to_launch(const struct ug_inquiry *inquiry)
{
    static const enum ug_cause unsafe[] = {UG_CAUSE_HANG, UG_CAUSE_BARRIER, UG_CAUSE_OUT_OF_BOUNDS};
    for (size_t n = 0; n < UG_COUNT(unsafe); n++)
        if (ug_has_finding(inquiry, unsafe[n]))
            return false;
    return ug_outputs_of(inquiry->checked[UG_PORT]) &&
           !(ug_has_finding(inquiry, UG_CAUSE_UNINITIALISED) && ug_decided(inquiry));
}

static void report_device(struct ug_inquiry *inquiry, const struct ug_repeats *repeats,
                          const struct ug_gap *outside)
{
    size_t k = outside->output, i = outside->index;
    const struct ug_array *got = &repeats->usual[k];
    bool optimiser = ug_distance(got, &inquiry->emulated->run.outputs[k], i) <=
                     ug_envelope_radius(inquiry->envelope, k, i);
    struct ug_finding *finding = UG_FIND(
        inquiry, UG_CAUSE_DEVICE, ug_launch_place(inquiry),
        optimiser
            ? "the optimised build of the port gives %zu value%s that no rounding of its "
              "source explains"
            : "on every run the device gives %zu value%s that no rounding of the port explains",
        outside->count, outside->count == 1 ? "" : "s");
    ug_name_element(inquiry, finding, k, i);
    UG_NOTE(inquiry, finding, "worst", UG_NOWHERE,
            "%s is %s, and rounding keeps it within %.2g of %s", ug_element_name(inquiry, k, i),
            ug_value_text(&inquiry->arena, got, i), ug_envelope_radius(inquiry->envelope, k, i),
            ug_value_text(&inquiry->arena, &inquiry->exact[UG_PORT]->run.outputs[k], i));
    finding->hint = optimiser
                        ? "look for undefined behaviour (signed overflow, type punning), and "
                          "for code that depends on the build"
                        : "try another GPU, driver or toolkit; undefined behaviour that ptxas "
                          "exploits would also do this";
}

/* The emulated run belongs to the envelope, unless the optimiser alone took it over budget: it
 * must then lie within the others' reach, or owe its error to fast instructions. */
static bool admit_emulated(struct ug_inquiry *inquiry)
{
    const struct ug_array *emulated = inquiry->emulated->run.outputs;
    const struct ug_run *checked = &inquiry->checked[UG_PORT]->run;
    if (ug_same_outputs(inquiry, emulated, checked->outputs))
        return true;
    bool admitted = ug_outputs_fit(inquiry, emulated) || !ug_outputs_fit(inquiry, checked->outputs);
    if (!admitted && inquiry->emulated->run.facts.approximations) {
        struct ug_trial *exact =
            ug_trial(inquiry, UG_PORT,
                     (struct ug_run_options){.shipping = true, .exact_instructions = true});
        if (!UG_RUN(inquiry, exact))
            return false;
        admitted = ug_outputs_fit(inquiry, ug_outputs_of(exact));
    }
    if (admitted)
        ug_envelope_add(inquiry->envelope, emulated);
    return true;
}

static bool judge_runs(struct ug_inquiry *inquiry, struct ug_repeats *repeats)
{
    const struct ug_run_facts *facts = &inquiry->checked[UG_PORT]->run.facts;
    repeats->envelope = inquiry->envelope = ug_envelope(inquiry, UG_PORT);
    repeats->may_vary = facts->atomics || inquiry->result->findings.count;
    struct ug_gap outside;
    if (!admit_emulated(inquiry) ||
        (facts->float_atomics && !ug_envelope_try_orders(inquiry->envelope)) ||
        (inquiry->options->full_envelope && !ug_envelope_complete(inquiry->envelope)) ||
        !ug_find_outside(inquiry->envelope, inquiry->gpu, &outside))
        return false;
    if (facts->float_atomics)
        ug_widen_spread(inquiry, inquiry->gpu);
    if (!ug_finish_repeats(repeats, outside.count > 0) ||
        (repeats->made > 1 && !ug_find_outside(inquiry->envelope, repeats->usual, &outside)))
        return false;
    if (outside.count && !ug_decided(inquiry))
        report_device(inquiry, repeats, &outside);
    return true;
}

bool ug_judge_device(struct ug_inquiry *inquiry)
{
    if (inquiry->device && !is_safe_to_launch(inquiry)) {
        ug_remark(inquiry, "after this fault, the port was not launched on the GPU");
        inquiry->device = NULL;
    }
    if (!inquiry->device && !ug_outputs_of(inquiry->emulated))
        return true;
    if (!inquiry->device && inquiry->options->repeat > 1 && !inquiry->options->intercept)
        ug_remark(inquiry, "the run was not repeated: an emulated GPU has no transient faults");
    struct ug_repeats repeats = {inquiry};
    if (!ug_start_repeats(&repeats))
        return false;
    return !inquiry->gpu || ug_decided(inquiry) || judge_runs(inquiry, &repeats);
}
