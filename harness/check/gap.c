#include "harness/check/gap.h"

/* An array holds 106 bits, whatever the precision of the run that made it. */
enum { MOST_COMPARED_BITS = 100 };

double ug_scale_of(const struct ug_subject *subject)
{
    return subject->stick.scale > 0 ? subject->stick.scale : 1;
}

static long double tolerance(const struct ug_inquiry *inquiry, const struct ug_subject *subject,
                             size_t i)
{
    long double sum = (subject->noise ? subject->noise[i] : 0) +
                      (long double)(subject->floor ? subject->floor[i] : 0);
    if (!isnan(subject->check->budget.method))
        sum += subject->check->budget.method * subject->stick.scale;
    double want = fabs(ug_array_at(subject->stick.want, i));
    if (!ug_is_float(subject->type) || !isfinite(want))
        return sum;
    /* Half a subnormal clears a mask of -1e4 against one of -infinity. */
    int bits = UG_MIN(inquiry->result->precision / 2, MOST_COMPARED_BITS);
    return sum + (bits ? ldexpl(want, -bits) : 0) + (long double)ug_ulp(subject->type, 0) / 2;
}

bool ug_differs(const struct ug_inquiry *inquiry, size_t k, const struct ug_array *port, size_t i)
{
    const struct ug_subject *subject = &inquiry->subjects[k];
    const struct ug_array *want = subject->stick.want;
    if (subject->check->unordered && ug_is_unwritten(want, i) != ug_is_unwritten(&port[k], i))
        return true;
    if (!ug_is_compared(subject, i))
        return false;
    long double distance = fabsl(ug_array_difference(&port[k], i, want, i));
    return ug_is_unwritten(&port[k], i) ||
           (distance > 0 && distance > tolerance(inquiry, subject, i));
}

struct ug_gap ug_find_gap(const struct ug_inquiry *inquiry, const struct ug_array *port)
{
    struct ug_gap gap = {0};
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        const struct ug_subject *subject = &inquiry->subjects[k];
        for (size_t i = 0; subject->stick.want != &port[k] && i < subject->count; i++) {
            if (!ug_differs(inquiry, k, port, i))
                continue;
            double size = ug_distance(&port[k], subject->stick.want, i) / ug_scale_of(subject);
            size = fmin(size, 0x1p100);
            if (!gap.count++ || size > gap.worst)
                gap = (struct ug_gap){gap.count, k, i, size, gap.total};
            gap.total += size;
        }
    }
    return gap;
}

double ug_largest_distance(const struct ug_subject *subject, const struct ug_array *a,
                           const struct ug_array *b)
{
    double largest = 0;
    for (size_t i = 0; a != b && i < subject->count; i++)
        if (ug_is_compared(subject, i))
            largest = fmax(largest, ug_distance(a, b, i));
    return largest;
}

static bool same_array(const uint8_t *selected, const struct ug_array *a, const struct ug_array *b)
{
    if (a->type == b->type && !a->flags && !b->flags &&
        memcmp(a->data, b->data, a->count * ug_types[a->type].size) == 0)
        return true;
    for (size_t i = 0; i < a->count; i++) {
        bool unwritten = ug_is_unwritten(a, i);
        if (selected && !selected[i])
            continue;
        if (unwritten != ug_is_unwritten(b, i))
            return false;
        bool same_bits = a->type == b->type && ug_array_bits(a, i) == ug_array_bits(b, i);
        if (!unwritten && !same_bits && ug_array_difference(a, i, b, i) != 0)
            return false;
    }
    return true;
}

bool ug_same_outputs(const struct ug_inquiry *inquiry, const struct ug_array *a,
                     const struct ug_array *b)
{
    for (size_t k = 0; k < inquiry->subject_count; k++)
        if (!same_array(inquiry->subjects[k].check->selected, &a[k], &b[k]))
            return false;
    return true;
}

bool ug_outputs_fit(const struct ug_inquiry *inquiry, const struct ug_array *outputs)
{
    for (size_t k = 0; outputs && k < inquiry->subject_count; k++) {
        const struct ug_yardstick *stick = &inquiry->subjects[k].stick;
        if (ug_too_many_over(stick, ug_count_over_budget(stick, &outputs[k])))
            return false;
    }
    return outputs != NULL;
}

void ug_set_reference(struct ug_subject *subject, const struct ug_array *want)
{
    subject->stick =
        ug_yardstick(want, subject->check->selected, subject->check->budget, subject->type);
}
