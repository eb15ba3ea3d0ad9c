/* Each case is a loop over the lanes, which the compiler vectorises. */
#include "reference/exec/interpret.h"

#include "reference/exec/access.h"
#include "reference/exec/collector.h"
#include "reference/exec/frame.h"
#include "reference/exec/step.h"
#include "reference/exec/storage.h"
#include "reference/number/ieee.h"

#ifdef __clang__
#define INDEPENDENT_TURNS
#else
#define INDEPENDENT_TURNS _Pragma("GCC ivdep")
#endif

/* A fast form's case sets the result of the active lanes to its expression. */
#define FAST_CASE(form, operation, condition, expression)                                          \
    case UG_FAST_##form: {                                                                         \
        const uint64_t *first = bits + (size_t)pc->a * UG_LANES;                                   \
        const uint64_t *second = bits + (size_t)pc->b * UG_LANES;                                  \
        const uint64_t *third = bits + (size_t)pc->c * UG_LANES;                                   \
        UG_UNUSED const int mode = pc->mode;                                                       \
        uint64_t *result = bits + (size_t)pc->d * UG_LANES;                                        \
        INDEPENDENT_TURNS for (int lane = 0; lane < UG_LANES; lane++)                              \
        {                                                                                          \
            UG_UNUSED uint64_t a = first[lane], b = second[lane], c = third[lane];                 \
            uint64_t value = (expression);                                                         \
            result[lane] = (value & active[lane]) | (result[lane] & ~active[lane]);                \
        }                                                                                          \
        tagged[pc->d] &= ~mask;                                                                    \
        continue;                                                                                  \
    }
#define LISTED(form, ...) UG_FAST_##form,

/* A fast form gives way to the general route where tags need thought, or someone listens. */
static void choose_cases(struct ug_machine *m)
{
    static const uint8_t integer[] = {UG_FAST_INTEGER_FORMS(LISTED)},
                         control[] = {UG_FAST_CONTROL_FORMS(LISTED)},
                         floating[] = {UG_FAST_FLOAT_FORMS(LISTED)};
    uint8_t *plain = m->cases[false], *tagged = m->cases[true];
    bool is_native = !m->numbers->arith.digits;
    for (size_t k = 0; k < UG_COUNT(integer); k++)
        plain[integer[k]] = integer[k];
    for (size_t k = 0; k < UG_COUNT(control); k++) {
        plain[control[k]] = control[k];
        tagged[control[k]] = m->audience.follower ? UG_FAST_NONE : control[k];
    }
    for (size_t k = 0; k < UG_COUNT(floating); k++) {
        plain[floating[k]] = is_native ? floating[k] : UG_FAST_WIDE;
        tagged[floating[k]] = is_native ? UG_FAST_NONE : UG_FAST_WIDE;
    }
    tagged[UG_FAST_MOV] = UG_FAST_TAGGED_MOV;
    if (m->audience.hears_overflows)
        plain[UG_FAST_ADD32] = plain[UG_FAST_MUL32] = plain[UG_FAST_MAD32] = UG_FAST_NONE;
}

UG_INLINE void move(const struct ug_registers *file, const struct ug_insn *pc, uint32_t mask,
                    const uint64_t *active)
{
    size_t to = (size_t)pc->d * UG_LANES, from = (size_t)pc->a * UG_LANES;
    uint64_t *bits = file->bits;
    ug_tag *tags = file->tags;
    INDEPENDENT_TURNS for (int lane = 0; lane < UG_LANES; lane++)
    {
        bits[to + lane] = (bits[from + lane] & active[lane]) | (bits[to + lane] & ~active[lane]);
        tags[to + lane] = (tags[from + lane] & active[lane]) | (tags[to + lane] & ~active[lane]);
    }
    file->tagged[pc->d] = (file->tagged[pc->d] & ~mask) | (file->tagged[pc->a] & mask);
}

/* A directed run leaves the rounding of the cases below to the processor. All other code expects
 * rounding to nearest. */
static void step_to_nearest(struct ug_machine *m, uint32_t mask)
{
    ug_set_rounding(UG_NEAREST);
    ug_step_lanes(m, mask);
    ug_set_rounding(m->options->direction);
}

UG_VECTORISED static bool interpret(struct ug_machine *m, struct ug_group *group,
                                    const struct ug_insn *stop)
{
    struct ug_frame *frame = group->frame;
    struct ug_warp *warp = m->warp;
    struct ug_numbers *numbers = m->numbers;
    uint64_t *const bits = frame->file.bits, active[UG_LANES];
    uint32_t *const tagged = frame->file.tagged;
    const uint32_t mask = group->mask;
    const struct ug_insn *pc = group->pc, *counted = pc;
    bool needs_scheduler = false;
    for (int lane = 0; lane < UG_LANES; lane++)
        active[lane] = -(uint64_t)(mask >> lane & 1);
    m->now.frame = frame;
    for (; pc < stop; pc++) {
        unsigned fast =
            m->cases[((tagged[pc->a] | tagged[pc->b] | tagged[pc->c]) & mask) != 0][pc->fast];
        switch (fast) {
            UG_FAST_INTEGER_FORMS(FAST_CASE)
            UG_FAST_FLOAT_FORMS(FAST_CASE)
        case UG_FAST_WIDE:
            if (ug_pool_is_short(&numbers->pool))
                break;
            numbers->arith.apply(numbers, ug_fpop_at(m, frame, pc), &frame->file, mask);
            continue;
        case UG_FAST_TAGGED_MOV:
            move(&frame->file, pc, mask, active);
            continue;
        case UG_FAST_NOTE_WAY:
            if (!m->audience.ways)
                continue;
            break;
        case UG_FAST_BRANCH: {
            uint32_t taken = ug_lanes_where(bits + (size_t)pc->a * UG_LANES);
            taken = (pc->flags & UG_NEGATED ? ~taken : taken) & mask;
            if (!taken) {
                ug_note_ways(&m->audience, pc->way, 0, mask);
                continue;
            }
            if (taken != mask)
                break;
        }
            __attribute__((fallthrough));
        case UG_FAST_JUMP:
            ug_note_ways(&m->audience, pc->way, mask, 0);
            warp->steps += pc + 1 - counted;
            if (pc->offset <= 0 && (warp->steps >= warp->pause_at || warp->polled)) {
                group->pc = pc + pc->offset;
                return false;
            }
            counted = pc + pc->offset;
            pc = counted - 1;
            continue;
        default:
            break;
        }
        m->now.insn = pc;
        if ((needs_scheduler = ug_op_is(pc, UG_MAY_LEAVE)))
            break;
        ug_make_room(m);
        if (m->status.stopped)
            break;
        if (pc->op == UG_OP_LOAD)
            ug_access_load(m, mask);
        else if (pc->op == UG_OP_STORE)
            ug_access_store(m, mask);
        else
            (m->options->direction ? step_to_nearest : ug_step_lanes)(m, mask);
        if (m->status.stopped)
            break;
    }
    warp->steps += pc - counted + needs_scheduler;
    group->pc = pc;
    return needs_scheduler;
}

bool ug_interpret(struct ug_machine *m, struct ug_group *group, const struct ug_insn *stop)
{
    if (!m->cases[true][UG_FAST_MOV] && !m->options->plain)
        choose_cases(m);
    if (m->options->direction)
        ug_set_rounding(m->options->direction);
    bool needs_scheduler = interpret(m, group, stop);
    if (m->options->direction)
        ug_set_rounding(UG_NEAREST);
    return needs_scheduler;
}
