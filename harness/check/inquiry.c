#include "harness/check/inquiry.h"

#include <math.h>

#include "harness/check/verdict.h"

void ug_inquiry_free(struct ug_inquiry *inquiry)
{
    UG_EACH (trial, inquiry->trials)
        ug_run_free(&(*trial)->run);
    UG_EACH (native, inquiry->natives)
        ug_arena_free(&(*native)->arena);
    ug_arena_free(&inquiry->arena);
}

void ug_progress(const struct ug_inquiry *inquiry, const char *activity)
{
    if (inquiry->options->progress)
        inquiry->options->progress(inquiry->options->context, activity);
}

double ug_seconds_left(const struct ug_inquiry *inquiry)
{
    return inquiry->deadline.at - ug_now();
}

void ug_remark(struct ug_inquiry *inquiry, const char *format, ...)
{
    struct ug_result *result = inquiry->result;
    va_list args;
    va_start(args, format);
    const char *text = ug_vformat(&result->arena, format, args);
    va_end(args);
    UG_PUSH(&result->arena, result->remarks, text);
}

void ug_take_findings(struct ug_inquiry *inquiry, struct ug_findings *into,
                      const struct ug_findings *from)
{
    size_t earlier = into->count;
    UG_EACH (finding, *from) {
        size_t i = 0;
        while (i < earlier && (into->items[i].cause != finding->cause ||
                               !ug_same_place(into->items[i].place, finding->place)))
            i++;
        if (i == earlier)
            ug_finding_copy(&inquiry->result->arena, into, finding);
    }
}

bool ug_decided(const struct ug_inquiry *inquiry)
{
    UG_EACH (finding, inquiry->result->findings)
        if (!ug_allowance_for(inquiry->spec, finding))
            return true;
    return false;
}

bool ug_has_finding(const struct ug_inquiry *inquiry, enum ug_cause cause)
{
    UG_EACH (finding, inquiry->result->findings)
        if (finding->cause == cause)
            return true;
    return false;
}

const char *ug_element_name(struct ug_inquiry *inquiry, size_t k, size_t i)
{
    const struct ug_check *check = inquiry->subjects[k].check;
    if (check->unordered)
        return UG_TEXT(inquiry, "sorted %s[%zu]", check->name, i);
    const char *indices = "";
    for (size_t d = check->shape.count; d > 1; d--) {
        size_t extent = check->shape.items[d - 1];
        indices = ug_format(&inquiry->arena, "[%zu]%s", i % extent, indices);
        i /= extent;
    }
    return UG_TEXT(inquiry, "%s[%zu]%s", check->name, i, indices);
}

void ug_name_element(struct ug_inquiry *inquiry, struct ug_finding *finding, size_t k, size_t i)
{
    finding->buffer = UG_TEXT(inquiry, "%s", inquiry->subjects[k].check->name);
    finding->index = (int64_t)i;
}

struct ug_place ug_launch_place(const struct ug_inquiry *inquiry)
{
    const struct ug_trial *checked = inquiry->checked[UG_PORT];
    if (checked && checked->run.last_launch.file)
        return checked->run.last_launch;
    return inquiry->spec->code[UG_PORT].run_place;
}
