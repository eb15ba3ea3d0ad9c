/* harness/check/unwritten.c: elements that the original stores and the port leaves as they were. */
#include "harness/check/gap.h"
#include "harness/check/pattern.h"
#include "harness/check/steps.h"
#include "harness/check/trial.h"

/* Rounding may decide whether an element is stored, so the exact run must leave it too. A set
 * with fewer members than the original's is a matter of logic. */
static bool is_missing(const struct ug_inquiry *inquiry, size_t k, const struct ug_array *outputs,
                       size_t i)
{
    const struct ug_subject *subject = &inquiry->subjects[k];
    const struct ug_array *exact = ug_outputs_of(inquiry->exact[UG_PORT]);
    if (!ug_is_unwritten(&outputs[k], i) || (exact && !ug_is_unwritten(&exact[k], i)))
        return false;
    if (subject->check->unordered)
        return i == 0 && ug_is_compared(subject, i);
    if (!inquiry->spec->has_original)
        return !subject->check->selected || subject->check->selected[i];
    return ug_is_compared(subject, i);
}

static void report(struct ug_inquiry *inquiry, size_t k, const struct ug_marks *missing)
{
    const struct ug_subject *subject = &inquiry->subjects[k];
    bool compared = inquiry->spec->has_original;
    struct ug_finding *finding = UG_FIND(
        inquiry, UG_CAUSE_UNWRITTEN, ug_launch_place(inquiry), "the port never writes %s%s",
        ug_element_name(inquiry, k, missing->first), compared ? ", which the original does" : "");
    ug_name_element(inquiry, finding, k, missing->first);
    UG_NOTE(inquiry, finding, "pattern", UG_NOWHERE, "%s",
            ug_describe_marks(&inquiry->arena, subject, missing));
    finding->hint = compared
                        ? "check that the grid covers every element, and the guard in the kernel"
                        : "check that the grid covers every element; `where` leaves out those "
                          "that are not meant to be written";
}

/* What the case allows to stay unwritten has no value to compare. */
static void leave_out(struct ug_inquiry *inquiry, size_t k, const struct ug_marks *missing)
{
    struct ug_subject *subject = &inquiry->subjects[k];
    struct ug_check *check = &inquiry->spec->checks.items[k];
    uint8_t *selected = ug_alloc(&inquiry->arena, subject->count);
    for (size_t i = 0; i < subject->count; i++)
        selected[i] = (!check->selected || check->selected[i]) && !missing->marked[i];
    check->selected = selected;
    ug_set_reference(subject, subject->stick.want);
}

static bool check_original_writes(struct ug_inquiry *inquiry, size_t k)
{
    const struct ug_subject *subject = &inquiry->subjects[k];
    const struct ug_array *port = &inquiry->checked[UG_PORT]->run.outputs[k];
    size_t left_out = 0, compared = 0, extra = 0;
    for (size_t i = 0; i < subject->count; i++) {
        bool selected = !subject->check->selected || subject->check->selected[i];
        compared += ug_is_compared(subject, i);
        left_out += selected && !ug_is_compared(subject, i);
        extra += selected && !ug_is_compared(subject, i) && !ug_is_unwritten(port, i);
    }
    if (!left_out || subject->check->unordered)
        return true;
    if (!compared)
        return ug_fail(inquiry->error, UG_CAUSE_CASE, subject->check->place,
                       "the original never writes '%s', so there is nothing to compare it with",
                       subject->check->name);
    ug_remark(inquiry,
              "%zu elements of %s were not compared, since the original never writes them%s",
              left_out, subject->check->name, extra ? " (the port writes some)" : "");
    return true;
}

bool ug_account_for_uncompared(struct ug_inquiry *inquiry)
{
    for (size_t k = 0; k < inquiry->subject_count && !ug_decided(inquiry); k++) {
        const struct ug_array *want = inquiry->subjects[k].stick.want;
        if (want && want->flags && inquiry->spec->has_original &&
            !check_original_writes(inquiry, k))
            return false;
    }
    return true;
}

bool ug_find_unwritten(struct ug_inquiry *inquiry)
{
    if (ug_decided(inquiry))
        return true;
    const struct ug_array *outputs = inquiry->checked[UG_PORT]->run.outputs;
    for (size_t k = 0; k < inquiry->subject_count; k++) {
        const struct ug_array *want = inquiry->subjects[k].stick.want;
        if (!want || !outputs[k].flags)
            continue;
        struct ug_marks missing = ug_mark_wrong(inquiry, k, outputs, is_missing);
        if (!missing.count)
            continue;
        report(inquiry, k, &missing);
        if (!ug_decided(inquiry))
            leave_out(inquiry, k, &missing);
    }
    return true;
}
