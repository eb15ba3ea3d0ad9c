/* One body serves a warp, where each case is a loop that the compiler vectorises, and the host,
 * where the loop has one turn. */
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
        const uint64_t *first = bits + (size_t)pc->a * width;                                      \
        const uint64_t *second = bits + (size_t)pc->b * width;                                     \
        const uint64_t *third = bits + (size_t)pc->c * width;                                      \
        UG_UNUSED const int mode = pc->mode;                                                       \
        uint64_t *result = bits + (size_t)pc->d * width;                                           \
        INDEPENDENT_TURNS for (int lane = 0; lane < width; lane++)                                 \
        {                                                                                          \
            UG_UNUSED uint64_t a = first[lane], b = second[lane], c = third[lane];                 \
            uint64_t value = (expression);                                                         \
            result[lane] =                                                                         \
                width == 1 ? value : (value & active[lane]) | (result[lane] & ~active[lane]);      \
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
    if (m->audience.hears_host_stores)
        plain[UG_FAST_STORE32] = plain[UG_FAST_STORE64] = tagged[UG_FAST_STORE32] =
            tagged[UG_FAST_STORE64] = UG_FAST_NONE;
    if (m->audience.hears_overflows)
        plain[UG_FAST_ADD32] = plain[UG_FAST_MUL32] = plain[UG_FAST_MAD32] = UG_FAST_NONE;
}

/* The host's storage and offset for a whole-word access that needs no thought, or NULL. */
UG_INLINE struct ug_storage *host_word(struct ug_machine *m, uint64_t address, uint64_t size,
                                       bool writes, uint64_t *at)
{
    uint64_t number = address >> UG_ALLOCATION_SHIFT;
    if (number < m->heap->allocations.count) {
        struct ug_storage *storage = &m->heap->allocations.items[number];
        *at = address - ug_allocation_address(number);
        uint64_t limit = writes ? storage->writable_size : storage->size;
        return *at < limit && *at + size <= limit && *at % 4 == 0 ? storage : NULL;
    }
    uint64_t object = (address - ug_kind_bits(UG_AT_HOST_STACK)) >> UG_OBJECT_SHIFT;
    uint64_t offset = (uint32_t)((address & ((1U << UG_POSITION_SHIFT) - 1)) - UG_LOCAL_BIAS);
    *at = ((address & ((1ULL << UG_OBJECT_SHIFT) - 1)) >> UG_POSITION_SHIFT << 4) + offset;
    bool fits = object < m->now.program->locals.count &&
                offset + size <= m->now.program->locals.items[object].size;
    return fits && *at + size <= m->host.stack_stride && *at % 4 == 0 ? &m->host.stack : NULL;
}

UG_INLINE bool host_load(struct ug_machine *m, struct ug_frame *frame, const struct ug_insn *pc,
                         const unsigned size)
{
    uint64_t at;
    const struct ug_storage *storage =
        host_word(m, frame->file.bits[pc->a] + pc->offset, size, false, &at);
    if (!storage)
        return false;
    ug_tag tag = storage->tags ? storage->tags[at / 4] : storage->fill;
    if (ug_marked(m, tag) || (size == 8 && storage->tags && storage->tags[at / 4 + 1] != tag))
        return false;
    const uint8_t *bytes = storage->bytes + at;
    frame->file.bits[pc->d] = size == 4 ? *(const ug_word *)bytes : *(const ug_long_word *)bytes;
    frame->file.tags[pc->d] = tag;
    frame->file.tagged[pc->d] = tag != 0;
    return true;
}

UG_INLINE bool host_store(struct ug_machine *m, struct ug_frame *frame, const struct ug_insn *pc,
                          const unsigned size)
{
    uint64_t at;
    struct ug_storage *storage =
        host_word(m, frame->file.bits[pc->a] + pc->offset, size, true, &at);
    ug_tag tag = frame->file.tagged[pc->b] ? frame->file.tags[pc->b] : 0;
    if (!storage || (!storage->tags && storage->fill != tag) || (size == 8 && ug_is_pair(tag)))
        return false;
    memcpy(storage->bytes + at, &frame->file.bits[pc->b], size);
    if (storage->tags)
        storage->tags[at / 4] = storage->tags[at / 4 + (size == 8)] = tag;
    return true;
}

UG_INLINE void move(const struct ug_registers *file, const struct ug_insn *pc, uint32_t mask,
                    const uint64_t *active, const int width)
{
    size_t to = (size_t)pc->d * width, from = (size_t)pc->a * width;
    uint64_t *bits = file->bits;
    ug_tag *tags = file->tags;
    INDEPENDENT_TURNS for (int lane = 0; lane < width; lane++)
    {
        bits[to + lane] = (bits[from + lane] & active[lane]) | (bits[to + lane] & ~active[lane]);
        tags[to + lane] = (tags[from + lane] & active[lane]) | (tags[to + lane] & ~active[lane]);
    }
    file->tagged[pc->d] = (file->tagged[pc->d] & ~mask) | (file->tagged[pc->a] & mask);
}

UG_INLINE uint32_t lanes_where(const uint64_t *predicate, const int width)
{
    uint64_t lanes = 0;
    for (uint64_t lane = 0; lane < (uint64_t)width; lane++)
        lanes |= (uint64_t)(predicate[lane] != 0) << lane;
    return (uint32_t)lanes;
}

/* A directed run leaves the rounding of the cases below to the processor. All other code expects
 * rounding to nearest. */
static void step_to_nearest(struct ug_machine *m, uint32_t mask)
{
    ug_set_rounding(UG_NEAREST);
    ug_step_lanes(m, mask);
    ug_set_rounding(m->options->direction);
}

UG_INLINE bool interpret(struct ug_machine *m, struct ug_group *group, const struct ug_insn *stop,
                         const int width)
{
    struct ug_frame *frame = group->frame;
    struct ug_warp *warp = m->warp;
    struct ug_numbers *numbers = m->numbers;
    uint64_t *const bits = frame->file.bits, active[UG_LANES];
    uint32_t *const tagged = frame->file.tagged;
    const uint32_t mask = width == 1 ? 1 : group->mask;
    const struct ug_insn *pc = group->pc, *counted = pc;
    bool needs_scheduler = false;
    for (int lane = 0; lane < width; lane++)
        active[lane] = -(uint64_t)(mask >> lane & 1);
    m->now.frame = frame;
    for (; width == 1 || pc < stop; pc++) {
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
            move(&frame->file, pc, mask, active, width);
            continue;
        case UG_FAST_LOAD32:
            if (width == 1 && host_load(m, frame, pc, 4))
                continue;
            break;
        case UG_FAST_LOAD64:
            if (width == 1 && host_load(m, frame, pc, 8))
                continue;
            break;
        case UG_FAST_STORE32:
            if (width == 1 && host_store(m, frame, pc, 4))
                continue;
            break;
        case UG_FAST_STORE64:
            if (width == 1 && host_store(m, frame, pc, 8))
                continue;
            break;
        case UG_FAST_BRANCH: {
            uint32_t taken = lanes_where(bits + (size_t)pc->a * width, width);
            taken = (pc->flags & UG_NEGATED ? ~taken : taken) & mask;
            if (!taken)
                continue;
            if (taken != mask)
                break;
        }
            __attribute__((fallthrough));
        case UG_FAST_JUMP:
            warp->steps += pc + 1 - counted;
            if (pc->offset <= 0 && (warp->steps >= warp->pause_at || (width > 1 && warp->polled))) {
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

UG_VECTORISED static bool interpret_host(struct ug_machine *m, struct ug_group *group)
{
    return interpret(m, group, NULL, 1);
}

UG_VECTORISED static bool interpret_warp(struct ug_machine *m, struct ug_group *group,
                                         const struct ug_insn *stop)
{
    return interpret(m, group, stop, UG_LANES);
}

bool ug_interpret(struct ug_machine *m, struct ug_group *group, const struct ug_insn *stop)
{
    if (!m->cases[true][UG_FAST_MOV] && !m->options->plain)
        choose_cases(m);
    if (m->options->direction)
        ug_set_rounding(m->options->direction);
    bool needs_scheduler =
        group->frame->file.width == 1 ? interpret_host(m, group) : interpret_warp(m, group, stop);
    if (m->options->direction)
        ug_set_rounding(UG_NEAREST);
    return needs_scheduler;
}
