/* reference/check/control.c: threads that wait for each other wrongly, never end, or give up. */
#include "reference/check/check.h"

static uint32_t site_of(const struct ug_group *group)
{
    return ug_site(group->frame, group->pc);
}

static void note_waiting(struct ug_machine *m, struct ug_finding *finding,
                         const struct ug_warp *warp, const struct ug_group *group)
{
    struct ug_thread thread = {warp->block->ordinal,
                               warp->index * UG_LANES + __builtin_ctz(group->mask)};
    ug_finding_note(&m->run->arena, finding, "waits", ug_place_of(m, site_of(group)), "%s",
                    ug_name_thread(m, thread));
}

void ug_report_split_barrier(struct ug_machine *m, const struct ug_warp *first_warp,
                             const struct ug_group *first, struct ug_warp *warp,
                             const struct ug_group *other)
{
    m->warp = warp;
    /* The barrier that comes first in the code is the one that some threads went past. */
    const struct ug_group *skipped =
        first->frame->function == other->frame->function && other->pc < first->pc ? other : first;
    /* Threads that have once been parted meet wrongly at every barrier after it. */
    bool is_echo = m->run->findings.count &&
                   m->run->findings.items[m->run->findings.count - 1].cause == UG_CAUSE_BARRIER;
    if (!is_echo && ug_is_news(m, UG_CAUSE_BARRIER, site_of(first), site_of(other))) {
        struct ug_finding *finding =
            ug_report(m, UG_CAUSE_BARRIER, site_of(skipped),
                      "some threads of a block wait at this barrier while others wait at another");
        finding->hint = "every thread must reach the same __syncthreads(): move it out of the "
                        "condition or loop that differs between threads";
        note_waiting(m, finding, first_warp, first);
        note_waiting(m, finding, warp, other);
        ug_blame_lane(m, finding, __builtin_ctz(other->mask));
    }
    ug_fault(m);
}

void ug_report_skipped_barrier(struct ug_machine *m, const struct ug_group *group, uint32_t absent)
{
    if (!ug_is_news(m, UG_CAUSE_SKIPPED_BARRIER, site_of(group), site_of(group)))
        return;
    struct ug_finding *finding =
        ug_report(m, UG_CAUSE_SKIPPED_BARRIER, site_of(group),
                  "%u of a block's %u threads exit without reaching this barrier", absent,
                  m->launch->threads);
    finding->hint = "current GPUs do not wait for threads that have exited, but CUDA leaves it "
                    "undefined: guard the work, not the barrier";
    ug_blame_lane(m, finding, __builtin_ctz(group->mask));
}

void ug_report_deadlock(struct ug_machine *m, struct ug_block *block)
{
    struct ug_warp *stuck = NULL;
    const struct ug_group *group = NULL;
    for (struct ug_warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        for (uint32_t k = 0; k < warp->group_count; k++)
            if (!group ||
                (group->state != UG_AWAITS_LANES && warp->groups[k].state == UG_AWAITS_LANES)) {
                group = &warp->groups[k];
                stuck = warp;
            }
    m->stopped = m->faulted = true;
    if (!group || !ug_is_news(m, UG_CAUSE_BARRIER, site_of(group), 0))
        return;
    m->warp = stuck;
    bool in_warp = group->state == UG_AWAITS_LANES;
    struct ug_finding *finding = ug_report(
        m, UG_CAUSE_BARRIER, site_of(group), "this %s that never come",
        in_warp ? "warp operation waits for lanes of its mask" : "barrier waits for threads");
    finding->hint = in_warp ? "every lane in the mask must reach it: move it out of the condition, "
                              "or take the mask from __ballot_sync"
                            : "every thread that it counts must reach the same barrier";
    for (uint32_t k = 0; k < stuck->group_count && k < 3; k++)
        note_waiting(m, finding, stuck, &stuck->groups[k]);
    ug_blame_lane(m, finding, __builtin_ctz(group->mask));
}

void ug_report_outsider(struct ug_machine *m, uint32_t lane, uint32_t members)
{
    uint32_t site = ug_site_now(m);
    if (ug_is_news(m, UG_CAUSE_BARRIER, site, site)) {
        struct ug_finding *finding = ug_report(
            m, UG_CAUSE_BARRIER, site,
            "lane %u runs this warp operation, but is not in its mask 0x%08x", lane, members);
        finding->hint = "the mask must name every lane that reaches it";
        ug_blame_lane(m, finding, lane);
    }
    ug_fault(m);
}

/* The branch back that closes the innermost loop around the group, in the innermost call that has
 * one. */
static const struct ug_insn *enclosing_loop(const struct ug_frame **frame, const struct ug_insn *pc)
{
    for (; *frame; pc = (*frame)->call, *frame = (*frame)->caller) {
        const struct ug_body *body = &(*frame)->function->laid_out;
        for (const struct ug_insn *insn = pc; insn < body->code.items + body->code.count; insn++)
            if (insn->op == UG_OP_BRANCH && insn + insn->offset <= pc)
                return insn;
    }
    return NULL;
}

void ug_report_hang(struct ug_machine *m, const struct ug_group *group, uint32_t lane,
                    bool is_proven)
{
    const struct ug_frame *frame = group->frame;
    const struct ug_insn *loop = enclosing_loop(&frame, group->pc);
    uint32_t site = loop ? ug_site(frame, loop) : site_of(group);
    for (const struct ug_insn *insn = loop ? loop + loop->offset : NULL; insn && insn <= loop;
         insn++)
        if (insn->op == UG_OP_BRANCH && insn->src_count &&
            (insn + insn->offset > loop || insn == loop)) {
            site = ug_site(frame, insn);
            break;
        }
    if (!m->faulted && ug_is_news(m, UG_CAUSE_HANG, site, site)) {
        struct ug_finding *finding =
            is_proven ? ug_report(m, UG_CAUSE_HANG, site,
                                  "this loop never ends: a turn of it changes nothing")
                      : ug_report(m, UG_CAUSE_HANG, site,
                                  "a thread is still in this loop after %lu instructions",
                                  m->options->limits.steps);
        finding->hint = is_proven ? "check that its condition can become false"
                                  : "check that its condition can become false in the port's "
                                    "types; if it is only long, raise `limits.steps`";
        ug_finding_note(&m->run->arena, finding, "loops", finding->place, "%s",
                        ug_name_thread(m, ug_thread_now(m, lane)));
        ug_blame_lane(m, finding, lane);
    }
    m->stopped = m->faulted = true;
}

void ug_report_abort(struct ug_machine *m, uint32_t lane, const char *what)
{
    uint32_t site = ug_site_now(m);
    if (!m->faulted && ug_is_news(m, UG_CAUSE_LOGIC, site, site)) {
        struct ug_finding *finding =
            ug_report(m, UG_CAUSE_LOGIC, site, "the program stops itself: %s", what);
        finding->hint = "either the code or the case's inputs break what it takes for granted";
        if (m->warp->block)
            ug_finding_note(&m->run->arena, finding, "stops", finding->place, "%s",
                            ug_name_thread(m, ug_thread_now(m, lane)));
        ug_blame_lane(m, finding, lane);
    }
    m->stopped = m->faulted = true;
}
