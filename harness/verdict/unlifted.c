/* harness/verdict/unlifted.c: `lift: false`, the GPU against the native original by budget alone.
 */
#include "harness/verdict/repeats.h"
#include "harness/verdict/requests.h"
#include "harness/verdict/rules.h"

void ug_rule_native_reference(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_trial *native =
        given->subject->has_original
            ? ug_ask(given, ruling, ug_native_of(given, "native", UG_ORIGINAL))
            : NULL;
    if (native && !ug_outputs_of(native))
        ug_error_set(&ruling->error, UG_CAUSE_CASE, given->subject->code[UG_ORIGINAL].run_place,
                     "the original did not finish: %s", native->native.message);
    if (ug_must_wait(ruling))
        return;
    ug_set_references(ruling->arena, ug_revise(ruling), ug_outputs_of(native));
    UG_REMARK(ruling,
              "logic and races were not examined (lift: false), and errors are measured "
              "from the %s, which has its own",
              native ? "native original" : "golden array");
}

void ug_rule_unlifted_budget(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    for (size_t k = 0; k < given->known.sides->count; k++) {
        const struct ug_target *target = &given->known.sides->targets[k];
        struct ug_errors errors =
            ug_measure(ruling->arena, &target->stick, &given->known.repeats->shown[k], NULL);
        if (!ug_too_many_over(&target->stick, errors.over_budget))
            continue;
        const struct ug_element *worst = errors.worst.items;
        struct ug_finding *finding =
            UG_FIND(ruling, UG_CAUSE_REFERENCE, target->check->place,
                    "%zu of %zu elements of %s are over budget, and with lift: false drift cannot "
                    "be told from a bug",
                    errors.over_budget, errors.compared, target->check->name);
        UG_NOTE(ruling, finding, "worst", UG_NOWHERE, "%s is %s on the GPU, and should be %s",
                ug_point_at(ruling, finding, target->check, worst->index), worst->got, worst->want);
        finding->hint = "a case for the kernels that the executor can run would settle it for them";
    }
}
