/* harness/verdict/reference.c: both sides at the first precision, and the reference that they give.
 * This goes on after a fault, so that the outputs can be measured. */
#include "harness/measure/thresholds.h"
#include "harness/verdict/findings.h"
#include "harness/verdict/ladder.h"
#include "harness/verdict/original.h"
#include "harness/verdict/requests.h"
#include "harness/verdict/rules.h"

/* Only a checked run tells which elements the original leaves unwritten too. */
void ug_rule_stores_of_original(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_comparison *sides = given->known.sides;
    const struct ug_array *outputs = given->known.checked[UG_PORT]->run.outputs;
    for (size_t k = 0; given->subject->has_original && k < sides->count; k++)
        for (size_t i = 0; outputs[k].flags && i < outputs[k].count; i++)
            if (ug_is_unwritten(&outputs[k], i) && ug_is_selected(&sides->checks[k], i)) {
                ug_check_original(given, ruling);
                return;
            }
}

static bool has_float_output(const struct ug_subject *subject)
{
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        UG_EACH (view, subject->jobs[side].outputs)
            if (ug_is_float(view->type))
                return true;
    return false;
}

static const struct ug_trial *ask_native(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    if (!given->subject->has_original)
        return NULL;
    return ug_ask(given, ruling, ug_native_of(given, "native", UG_ORIGINAL));
}

/* A port that only moves data or computes integers needs no precision, and if the native original
 * gives the same bits there is nothing more to ask of it. */
void ug_rule_no_floats(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_trial *checked = given->known.checked[UG_PORT];
    if (checked->run.facts.floats)
        return;
    const struct ug_trial *native = ask_native(given, ruling);
    if (ug_must_wait(ruling))
        return;
    const struct ug_array *cpu = ug_outputs_of(native);
    bool same =
        !ug_has_golden(given->known.sides) &&
        (!native || (cpu && ug_same_outputs(given->known.sides, cpu, checked->run.outputs)));
    if (!same && has_float_output(given->subject))
        return;
    const struct ug_trial *original = !same && native ? ug_check_original(given, ruling) : NULL;
    struct ug_comparison *sides = ug_revise(ruling);
    sides->same_as_written = same;
    sides->exact[UG_PORT] = checked;
    sides->exact[UG_ORIGINAL] = original && !original->run.facts.floats ? original : NULL;
}

void ug_rule_first_rung(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    bool has_original = given->subject->has_original;
    bool decided = ug_decide(given->subject, &given->findings);
    struct ug_comparison sides = *given->known.sides;
    if (has_original && !sides.exact[UG_ORIGINAL] && !sides.same_as_written)
        sides.exact[UG_ORIGINAL] =
            ug_ask(given, ruling, ug_exact_run(given, "exact", UG_ORIGINAL, UG_FIRST_PRECISION));
    if (!sides.exact[UG_PORT] && !(decided && has_original)) {
        sides.exact[UG_PORT] =
            ug_ask(given, ruling, ug_exact_run(given, "exact", UG_PORT, UG_FIRST_PRECISION));
        UG_PUSH(ruling->arena, sides.rungs, sides.exact[UG_PORT]);
        struct ug_run_options wide = {.system = UG_SYSTEM_DOUBLE};
        if (!decided)
            sides.widened = ug_ask(given, ruling, ug_run_of(given, "widened", UG_PORT, 0, wide));
    }
    sides.native = ask_native(given, ruling);
    if (ug_must_wait(ruling))
        return;
    sides.working_precision = UG_FIRST_PRECISION;
    ruling->known.sides = UG_KEEP(ruling, sides);
    ug_adopt_references(ruling->arena, ug_revise(ruling));
}

void ug_rule_all_nan(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    for (size_t k = 0; k < given->known.sides->count; k++) {
        const struct ug_target *target = &given->known.sides->targets[k];
        size_t nans = 0, i = 0;
        for (; target->stick.want && i < target->count; i++)
            if (ug_is_compared(target, i) && (nans++, !isnan(ug_array_at(target->stick.want, i))))
                break;
        if (nans && i == target->count)
            UG_FIND(ruling, UG_CAUSE_REFERENCE, target->check->place,
                    "every value of %s is NaN in the reference, and NaNs that agree prove nothing",
                    target->check->name)
                ->hint = "inputs for which the computation is defined would settle it";
    }
}
