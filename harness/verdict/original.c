#include "harness/verdict/original.h"

#include "harness/verdict/envelope.h"
#include "harness/verdict/requests.h"
#include "harness/verdict/rules.h"

const struct ug_trial *ug_check_original(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    if (given->known.checked[UG_ORIGINAL])
        return given->known.checked[UG_ORIGINAL];
    const struct ug_trial *checked =
        ug_ask(given, ruling,
               ug_run_of(given, "checked", UG_ORIGINAL, 0, (struct ug_run_options){.check = true}));
    ruling->known.checked[UG_ORIGINAL] = checked;
    const struct ug_array *outputs = ug_outputs_of(given->known.sides->exact[UG_ORIGINAL]);
    if (!checked || !outputs)
        return checked;
    struct ug_comparison *sides = ug_revise(ruling);
    struct ug_trial exact = *sides->exact[UG_ORIGINAL];
    exact.run.outputs = UG_NEW(ruling->arena, struct ug_array, sides->count);
    for (size_t k = 0; k < sides->count; k++) {
        exact.run.outputs[k] = ug_with_unwritten(ruling->arena, checked, k, outputs[k]);
        if (sides->targets[k].stick.want == &outputs[k])
            sides->targets[k].stick.want = &exact.run.outputs[k];
    }
    sides->exact[UG_ORIGINAL] = UG_KEEP(ruling, exact);
    return checked;
}

/* Nothing is run while the sides agree and the native run is within budget of the reference. */
static bool is_in_doubt(const struct ug_comparison *sides)
{
    const struct ug_trial *port = sides->exact[UG_PORT], *original = sides->exact[UG_ORIGINAL];
    if (!original || !ug_outputs_of(original))
        return original != NULL;
    return ug_outputs_of(port) &&
           (sides->gap.count || !ug_outputs_fit(sides, ug_outputs_of(sides->native)));
}

void ug_rule_faulty_original(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_trial *native = given->known.sides->native;
    const struct ug_trial *checked =
        is_in_doubt(given->known.sides) ? ug_check_original(given, ruling) : NULL;
    if (!checked)
        return;
    ug_revise(ruling)->original_in_doubt = true;
    if (checked->run.findings.count) {
        const struct ug_finding *fault = checked->run.findings.items;
        struct ug_finding *finding = ug_finding_copy(ruling->texts, &ruling->findings, fault);
        finding->cause = UG_CAUSE_REFERENCE;
        finding->message = UG_TEXT(ruling, "the original has a fault of its own (%s): %s",
                                   ug_cause_name(fault->cause), fault->message);
        finding->hint = "mending the original, or the sizes and fills that the case gives it, "
                        "would settle it";
    } else if (!ug_outputs_of(native)) {
        UG_FIND(ruling, UG_CAUSE_REFERENCE, given->subject->code[UG_ORIGINAL].run_place,
                "the original did not finish when it was compiled and run natively: %s",
                native->native.message)
            ->hint = "a native run that ends would settle it; large local arrays and exit() are "
                     "the usual causes";
    }
}

/* The native run must be no further from the twin's than rounding explains. */
void ug_rule_unfaithful_twin(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_comparison *sides = given->known.sides;
    const struct ug_array *cpu = ug_outputs_of(sides->native);
    const struct ug_array *twins = ug_outputs_of(given->known.checked[UG_ORIGINAL]);
    if (!sides->original_in_doubt || !cpu || !twins || !ug_outputs_of(sides->exact[UG_ORIGINAL]) ||
        ug_same_outputs(sides, cpu, twins))
        return;
    const struct ug_envelope *envelope =
        given->progress ? given->progress : ug_envelope(given, ruling, UG_ORIGINAL, NULL);
    struct ug_gap outside;
    if (!ug_find_outside(given, ruling, &envelope, cpu, &outside) || !outside.count)
        return;
    size_t k = outside.output, i = outside.index;
    struct ug_finding *finding =
        UG_FIND(ruling, UG_CAUSE_REFERENCE, given->subject->code[UG_ORIGINAL].run_place,
                "the original gives other values under ulpgate than in its own build, so it is no "
                "reference");
    UG_NOTE(ruling, finding, "values", UG_NOWHERE, "%s is %.9g natively and %.9g under ulpgate",
            ug_point_at(ruling, finding, &sides->checks[k], i), ug_array_at(&cpu[k], i),
            ug_array_at(&twins[k], i));
    finding->hint = "look for code that depends on the compiler (#ifdef, undefined behaviour, the "
                    "clock); without it, or with a `golden` array, the case can be decided";
}
