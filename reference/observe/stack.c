/* reference/observe/stack.c: a recursion that needs more stack than a thread has, or never ends. */
#include "reference/observe/names.h"

enum { CHAIN_SHOWN = 6 };

static const char *call_chain(struct ug_log *log, const struct ug_frame *frame)
{
    const char *chain = "";
    for (const struct ug_frame *each = frame; each; each = each->caller)
        if (each->depth < CHAIN_SHOWN)
            chain =
                ug_format(&log->arena, "%s%s%s", each->function->title, *chain ? " > " : "", chain);
    return frame->depth < CHAIN_SHOWN
               ? chain
               : ug_format(&log->arena, "%s > ... (%u calls deep)", chain, frame->depth);
}

/* Notes each call that is made again before it returns, and gives the line of the first. */
static uint32_t note_cycle(struct ug_log *log, struct ug_finding *finding,
                           const struct ug_frame *frame)
{
    const struct ug_frame *calls[2 * CHAIN_SHOWN] = {0};
    for (const struct ug_frame *each = frame; each; each = each->caller)
        if (each->depth < UG_COUNT(calls))
            calls[each->depth] = each;
    for (size_t last = 1; last < UG_COUNT(calls) && calls[last]; last++)
        for (size_t first = 0; first < last; first++) {
            if (calls[first]->function != calls[last]->function)
                continue;
            for (size_t k = first + 1; k <= last; k++)
                ug_finding_note(&log->run->arena, finding, "calls",
                                ug_place_of(log->now, calls[k]->site), "%s calls %s",
                                calls[k - 1]->function->title, calls[k]->function->title);
            return calls[last]->site;
        }
    return frame->site;
}

/* Later, deeper calls rewrite the finding, so that it ends with the most that any thread needed. */
static void describe(void *self, const struct ug_fault *fault)
{
    struct ug_log *log = self;
    const struct ug_frame *frame = fault->at[0].frame;
    bool is_endless = fault->kind == UG_FAULT_ENDLESS_RECURSION;
    if (!is_endless && fault->kind != UG_FAULT_STACK_OVERFLOW)
        return;
    struct ug_finding *finding = NULL;
    UG_EACH (each, log->run->findings)
        finding = each->cause == UG_CAUSE_STACK ? each : finding;
    if (!finding && !ug_is_news(log, UG_CAUSE_STACK, 0, 0))
        return;
    finding = finding ? finding : ug_report(log, UG_CAUSE_STACK, frame->site, "%s", "");
    struct ug_arena *arena = &log->run->arena;
    finding->notes.count = 0;
    if (is_endless) {
        finding->message =
            ug_format(arena, "the recursion has not ended after %u calls, which no stack holds",
                      frame->depth);
        finding->hint = "check the condition that should end it, or turn it into a loop";
    } else {
        finding->message =
            ug_format(arena, "a thread needs %lu bytes of stack, and the limit is %lu",
                      frame->device_stack, log->now->launch->stack_limit);
        finding->hint = ug_format(
            arena,
            "remove the recursion, or call cudaDeviceSetLimit(cudaLimitStackSize, %lu) before the "
            "launch; a GPU reports this only as an illegal address",
            (frame->device_stack + 1023) / 1024 * 1024);
    }
    ug_finding_note(arena, finding, "chain", UG_NOWHERE, "%s", call_chain(log, frame));
    finding->place = ug_place_of(log->now, note_cycle(log, finding, frame));
    finding->place.file = finding->place.file ? ug_strdup(arena, finding->place.file) : NULL;
    ug_blame_lane(log, finding, __builtin_ctz(frame->lanes));
}

const struct ug_checker ug_bad_stacks = {.hears = {.fault = describe, .may_miss_events = true}};
