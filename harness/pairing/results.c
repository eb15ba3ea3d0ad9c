/* harness/pairing/results.c: with nothing to compare with, each result that the host reads. */
#include "harness/pairing/ways.h"

static void add_output(struct ug_plan *plan, const struct ug_reading *written,
                       const struct ug_reading *exact)
{
    struct ug_strand strand = {.type = exact->tap.type};
    uint8_t *selected = ug_alloc(&plan->arena, exact->values[0].count);
    size_t count = 0;
    UG_EACH (burst, exact->bursts) {
        struct ug_values_read data = ug_burst_of(exact, 0, burst->number);
        data.count = UG_MIN(data.count, ug_burst_of(written, 0, burst->number).count);
        for (size_t i = 0; i < data.count; i++)
            selected[count++] = !(data.items[i].flags & UG_NO_FLOAT);
        ug_extend_strand(&plan->arena, &strand,
                         (struct ug_segment){exact->tap.key, burst->number, 0, data.count});
    }
    if (!memchr(selected, true, count))
        return;
    struct ug_planned *output = ug_plan_output(plan, &exact->tap);
    output->count = count;
    output->check.selected = memchr(selected, false, count) ? selected : NULL;
    output->strands[UG_PORT] = strand;
}

bool ug_pair_results(struct ug_plan *plan, struct ug_error *err)
{
    struct ug_acquaintance *port = &plan->twins[UG_PORT];
    port->brief.taps = (struct ug_taps){0};
    UG_EACH (tap, port->checked.account.found)
        if (tap->kind == UG_TAP_RESULT)
            UG_PUSH(&plan->arena, port->brief.taps, *tap);
    if (!ug_plan_types(plan, UG_PORT, err) || !ug_plan_read(plan, UG_PORT, err))
        return false;
    UG_EACH (tap, port->brief.taps) {
        const struct ug_reading *written = ug_reading_of(&port->written, tap->key);
        const struct ug_reading *exact = ug_reading_of(&port->exact, tap->key);
        /* Padding may bring back whatever the host's stack held, and looks like integers. */
        bool may_be_padding = port->checked.account.results != port->written.account.results &&
                              !ug_is_float(tap->type) && !tap->is_load;
        if (may_be_padding)
            ug_finding_add(&plan->result->arena, &plan->result->warnings, UG_CAUSE_COVERAGE,
                           tap->place,
                           "this copy was not compared: some bytes from the device, which the host "
                           "never uses, change from run to run");
        else if (written && exact)
            add_output(plan, written, exact);
    }
    return true;
}
