/* reference/check/stack.c: the stack that a thread needs. Only the shipping build knows the sizes
 * of its frames; any build can tell that a recursion does not end. */
#include "reference/check/check.h"

enum {
    MAX_DEVICE_STACK = 512 << 10,
    /* A frame takes at least 16 bytes of that, and the host's stack is 8 MiB. */
    MAX_DEVICE_DEPTH = MAX_DEVICE_STACK / 16,
    MAX_HOST_DEPTH = 1 << 18,
    MAX_FRAME_MEBIBYTES = 512,
    CHAIN_SHOWN = 6,
};

static const char *call_chain(struct ug_machine *m, const struct ug_frame *frame)
{
    const char *chain = "";
    for (const struct ug_frame *each = frame; each; each = each->caller)
        if (each->depth < CHAIN_SHOWN)
            chain =
                ug_format(&m->arena, "%s%s%s", each->function->title, *chain ? " > " : "", chain);
    return frame->depth < CHAIN_SHOWN
               ? chain
               : ug_format(&m->arena, "%s > ... (%u calls deep)", chain, frame->depth);
}

/* Notes each call that is made again before it returns, and gives the line of the first. */
static uint32_t note_cycle(struct ug_machine *m, struct ug_finding *finding,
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
                ug_finding_note(&m->run->arena, finding, "calls", ug_place_of(m, calls[k]->site),
                                "%s calls %s", calls[k - 1]->function->title,
                                calls[k]->function->title);
            return calls[last]->site;
        }
    return frame->site;
}

/* Later, deeper calls rewrite the finding, so that it ends with the most that any thread needed. */
static void report_overflow(struct ug_machine *m, const struct ug_frame *frame, bool is_endless)
{
    struct ug_finding *finding = NULL;
    UG_EACH (each, m->run->findings)
        finding = each->cause == UG_CAUSE_STACK ? each : finding;
    if (!finding && !ug_is_news(m, UG_CAUSE_STACK, 0, 0))
        return;
    finding = finding ? finding : ug_report(m, UG_CAUSE_STACK, frame->site, "%s", "");
    struct ug_arena *arena = &m->run->arena;
    finding->notes.count = 0;
    if (is_endless) {
        finding->message =
            ug_format(arena, "the recursion has not ended after %u calls, which no stack holds",
                      frame->depth);
        finding->hint = "check the condition that should end it, or turn it into a loop";
    } else {
        finding->message =
            ug_format(arena, "a thread needs %lu bytes of stack, and the limit is %lu",
                      frame->device_stack, m->stack_limit);
        finding->hint = ug_format(
            arena,
            "remove the recursion, or call cudaDeviceSetLimit(cudaLimitStackSize, %lu) before the "
            "launch; a GPU reports this only as an illegal address",
            (frame->device_stack + 1023) / 1024 * 1024);
    }
    ug_finding_note(arena, finding, "chain", UG_NOWHERE, "%s", call_chain(m, frame));
    finding->place = ug_place_of(m, note_cycle(m, finding, frame));
    finding->place.file = finding->place.file ? ug_strdup(arena, finding->place.file) : NULL;
    ug_blame_lane(m, finding, __builtin_ctz(frame->lanes));
}

static bool is_recursing(const struct ug_frame *frame)
{
    for (const struct ug_frame *each = frame; each; each = each->caller)
        for (const struct ug_frame *outer = each->caller; outer; outer = outer->caller)
            if (outer->function == each->function)
                return true;
    return false;
}

bool ug_stack_allows(struct ug_machine *m, const struct ug_frame *frame)
{
    bool on_device = m->warp->block;
    uint64_t locals = frame->caller->stack_start + frame->caller->function->stack_bytes;
    bool is_endless = frame->depth > (on_device ? MAX_DEVICE_DEPTH : MAX_HOST_DEPTH) ||
                      (frame->depth > 1024 && (m->frame_bytes >> 20 > MAX_FRAME_MEBIBYTES ||
                                               (on_device && locals > 4 * MAX_DEVICE_STACK)));
    if (is_endless) {
        report_overflow(m, frame, true);
        m->stopped = m->faulted = true;
        return false;
    }
    /* The driver provides whatever ptxas can work out, which is all but recursion. A call a few
     * bytes deeper than the last one reported would not change the advice. */
    if (on_device && frame->device_stack > UG_MAX(m->stack_limit, m->deepest_stack) &&
        is_recursing(frame)) {
        m->deepest_stack = frame->device_stack + frame->device_stack / 1024;
        m->faulted = true;
        report_overflow(m, frame, false);
    }
    return true;
}
