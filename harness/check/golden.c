#include "harness/check/golden.h"

#include "harness/check/arrays.h"
#include "harness/check/gap.h"
#include "harness/check/trial.h"

enum { FLOAT_DIGITS = 9 };

const struct ug_array *ug_golden_of(struct ug_inquiry *inquiry, const struct ug_subject *subject)
{
    if (!subject->check->unordered)
        return subject->check->golden;
    struct ug_array *sorted = UG_NEW(&inquiry->arena, struct ug_array, 1);
    *sorted = ug_array_copy(&inquiry->arena, subject->check->golden);
    ug_sort_selected(subject->check->selected, sorted, NULL);
    return sorted;
}

enum ug_type ug_golden_type(const struct ug_check *check)
{
    const struct ug_array *golden = check->golden;
    if (golden->type != UG_DOUBLE)
        return golden->type;
    if (check->golden_digits && check->golden_digits <= FLOAT_DIGITS)
        return UG_FLOAT;
    for (size_t i = 0; i < golden->count; i++) {
        double value = ug_array_at(golden, i);
        if ((float)value != value && !isnan(value))
            return UG_DOUBLE;
    }
    return UG_FLOAT;
}

double ug_golden_resolution(const struct ug_check *check, enum ug_type type, size_t i,
                            const struct ug_array *golden)
{
    double value = fabs(ug_array_at(golden, i));
    if (!ug_is_float(type) || !isfinite(value))
        return 0;
    double last_digit = check->golden_digits && value > 0
                            ? pow(10, floor(log10(value)) + 1 - check->golden_digits)
                            : 0;
    return ug_ulp(type, value) + last_digit;
}

void ug_add_golden_noise(struct ug_inquiry *inquiry, size_t k)
{
    struct ug_subject *subject = &inquiry->subjects[k];
    enum ug_type type = subject->golden_type = ug_golden_type(subject->check);
    if (!ug_is_float(subject->type))
        return;
    const struct ug_trial *alike = type == UG_DOUBLE ? inquiry->widened : inquiry->checked[UG_PORT];
    const struct ug_array *exact = &inquiry->exact[UG_PORT]->run.outputs[k];
    double pooled = 0;
    for (size_t i = 0; ug_outputs_of(alike) && i < subject->count; i++) {
        double error =
            ug_is_compared(subject, i) ? ug_distance(&alike->run.outputs[k], exact, i) : 0;
        pooled = isfinite(error) ? fmax(pooled, error) : pooled;
    }
    for (size_t i = 0; i < subject->count; i++)
        subject->noise[i] +=
            ug_golden_resolution(subject->check, type, i, subject->stick.want) + 16 * pooled;
}
