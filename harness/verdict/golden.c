#include "harness/verdict/golden.h"

#include "harness/measure/thresholds.h"
#include "harness/verdict/logic.h"
#include "harness/verdict/rules.h"

/* The format that the array was probably computed in. */
static enum ug_type golden_type(const struct ug_check *check)
{
    const struct ug_array *golden = check->golden;
    if (golden->type != UG_DOUBLE)
        return golden->type;
    if (check->golden_digits && check->golden_digits <= UG_GOLDEN_FLOAT_DIGITS)
        return UG_FLOAT;
    for (size_t i = 0; i < golden->count; i++) {
        double value = ug_array_at(golden, i);
        if ((float)value != value && !isnan(value))
            return UG_DOUBLE;
    }
    return UG_FLOAT;
}

/* How much storing it may have changed a value. */
static double resolution(const struct ug_check *check, enum ug_type type, double value)
{
    if (!ug_is_float(type) || !isfinite(value))
        return 0;
    double last_digit = check->golden_digits && value > 0
                            ? pow(10, floor(log10(value)) + 1 - check->golden_digits)
                            : 0;
    return ug_ulp(type, value) + last_digit;
}

void ug_add_golden_noise(struct ug_comparison *sides, const struct ug_trial *checked, size_t k,
                         double *noise)
{
    struct ug_target *target = &sides->targets[k];
    if (!target->check->golden || !ug_is_float(target->type))
        return;
    enum ug_type type = target->golden_type = golden_type(target->check);
    const struct ug_array *alike = ug_outputs_of(type == UG_DOUBLE ? sides->widened : checked);
    double pooled = 0;
    for (size_t i = 0; alike && i < target->count; i++) {
        double error =
            ug_is_compared(target, i) ? ug_distance(&alike[k], &ug_exact_port(sides)[k], i) : 0;
        pooled = isfinite(error) ? fmax(pooled, error) : pooled;
    }
    for (size_t i = 0; i < target->count; i++)
        noise[i] += resolution(target->check, type, fabs(ug_array_at(target->stick.want, i))) +
                    UG_GOLDEN_MARGIN * pooled;
}

static bool is_near_golden(const struct ug_conclusions *known, size_t k, size_t i)
{
    const struct ug_target *target = &known->sides->targets[k];
    return target->check->golden && ug_is_float(target->type) &&
           ug_distance(&ug_exact_port(known->sides)[k], target->stick.want, i) <=
               UG_GOLDEN_ULPS * ug_ulp(target->golden_type, target->stick.scale);
}

/* A gap that the array's own rounding could have made is judged by the budget alone. */
void ug_rule_gap_from_golden(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    const struct ug_comparison *sides = given->known.sides;
    if (!ug_throughout_gap(&given->known, is_near_golden))
        return;
    if (ug_outputs_fit(sides, ug_exact_port(sides)))
        ug_revise(ruling)->answer = UG_GAP_EXCUSED;
    else
        ug_report_gap(ruling, UG_CAUSE_REFERENCE, sides->checks[sides->gap.output].place,
                      "the port differs from the golden array by more than the budget, but the "
                      "array's own rounding could explain that")
            ->hint = "a golden array computed at a higher precision would settle it";
}
