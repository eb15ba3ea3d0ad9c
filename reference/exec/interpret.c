/* reference/exec/interpret.c: the inner loop. One body serves a warp, where each case is a loop
 * that the compiler vectorises, and the host, where the loop has one turn. */
#include <math.h>

#include "reference/exec/memory.h"

#ifdef __clang__
#define INDEPENDENT_TURNS
#else
#define INDEPENDENT_TURNS _Pragma("GCC ivdep")
#endif

/* Sets the result of the active lanes to an expression in the sources a, b and c. */
#define RESULT(expression)                                                                         \
    {                                                                                              \
        const uint64_t *first = bits + (size_t)pc->a * width;                                      \
        const uint64_t *second = bits + (size_t)pc->b * width;                                     \
        const uint64_t *third = bits + (size_t)pc->c * width;                                      \
        uint64_t *result = bits + (size_t)pc->d * width;                                           \
        INDEPENDENT_TURNS for (int lane = 0; lane < width; lane++)                                 \
        {                                                                                          \
            __attribute__((unused)) uint64_t a = first[lane], b = second[lane], c = third[lane];   \
            uint64_t value = (expression);                                                         \
            result[lane] =                                                                         \
                width == 1 ? value : (value & active[lane]) | (result[lane] & ~active[lane]);      \
        }                                                                                          \
        tagged[pc->d] &= ~mask;                                                                    \
        continue;                                                                                  \
    }
#define RESULT32(expression) RESULT((uint32_t)(expression))
#define RESULT_F32(expression) RESULT(ug_float_bits(expression))
#define RESULT_F64(expression) RESULT(ug_double_bits(expression))
#define F32(bits) ug_float_of(bits)
#define F64(bits) ug_double_of(bits)

/* Through double, which is exact for 32 bits and, unlike integer division, has a vector form. A
 * zero divisor gives all ones, as on the GPU. */
UG_INLINE uint64_t quotient_s32(uint64_t a, uint64_t b)
{
    int32_t divisor = (int32_t)b,
            plain = (int32_t)b + (int32_t)((divisor == 0) * 1 + (divisor == -1) * 2);
    uint32_t quotient = (uint32_t)(int32_t)((double)(int32_t)a / plain);
    return divisor == 0 ? UINT32_MAX : divisor == -1 ? -quotient : quotient;
}

UG_INLINE uint64_t quotient_u32(uint64_t a, uint64_t b)
{
    return b ? (uint32_t)(int64_t)((double)(uint32_t)a / (uint32_t)(b + !b)) : UINT32_MAX;
}

/* The host's storage and offset for a whole-word access that needs no thought, or NULL. */
UG_INLINE struct ug_storage *host_word(struct ug_machine *m, uint64_t address, uint64_t size,
                                       bool writes, uint64_t *at)
{
    uint64_t number = address >> UG_ALLOCATION_SHIFT;
    if (number < m->allocations.count) {
        struct ug_storage *storage = &m->allocations.items[number];
        *at = address - ug_allocation_address(number);
        uint64_t limit = writes ? storage->writable_size : storage->size;
        return *at < limit && *at + size <= limit && *at % 4 == 0 ? storage : NULL;
    }
    uint64_t object = (address - ug_kind_bits(UG_AT_HOST_STACK)) >> UG_OBJECT_SHIFT;
    uint64_t offset = (uint32_t)((address & ((1U << UG_POSITION_SHIFT) - 1)) - UG_LOCAL_BIAS);
    *at = ((address & ((1ULL << UG_OBJECT_SHIFT) - 1)) >> UG_POSITION_SHIFT << 4) + offset;
    bool fits =
        object < m->program->locals.count && offset + size <= m->program->locals.items[object].size;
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
    if ((tag && m->checks) || (size == 8 && storage->tags && storage->tags[at / 4 + 1] != tag))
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
    ug_step(m, mask);
    ug_set_rounding(m->ieee.direction);
}

UG_INLINE bool interpret(struct ug_machine *m, struct ug_group *group, const struct ug_insn *stop,
                         const int width)
{
    struct ug_frame *frame = group->frame;
    struct ug_warp *warp = m->warp;
    uint64_t *const bits = frame->file.bits, active[UG_LANES];
    uint32_t *const tagged = frame->file.tagged;
    const uint32_t mask = width == 1 ? 1 : group->mask;
    const struct ug_insn *pc = group->pc, *counted = pc;
    bool needs_scheduler = false;
    for (int lane = 0; lane < width; lane++)
        active[lane] = -(uint64_t)(mask >> lane & 1);
    m->frame = frame;
    for (; width == 1 || pc < stop; pc++) {
        unsigned fast =
            m->cases[((tagged[pc->a] | tagged[pc->b] | tagged[pc->c]) & mask) != 0][pc->fast];
        // clang-format off
        switch (fast) {
        case UG_FAST_MOV: RESULT(a)
        case UG_FAST_SELECT: RESULT(c ? a : b)
        case UG_FAST_LOW32: RESULT32(a)
        case UG_FAST_WIDEN32: RESULT((uint64_t)(int32_t)a)
        case UG_FAST_ADD32: RESULT32(a + b)
        case UG_FAST_ADD64: RESULT(a + b)
        case UG_FAST_SUB32: RESULT32(a - b)
        case UG_FAST_SUB64: RESULT(a - b)
        case UG_FAST_MUL32: RESULT32((uint32_t)a * (uint32_t)b)
        case UG_FAST_MUL64: RESULT(a * b)
        case UG_FAST_MAD32: RESULT32((uint32_t)a * (uint32_t)b + (uint32_t)c)
        case UG_FAST_MUL_WIDE_S32: RESULT((uint64_t)((int64_t)(int32_t)a * (int32_t)b))
        case UG_FAST_MUL_WIDE_U32: RESULT((uint64_t)(uint32_t)a * (uint32_t)b)
        case UG_FAST_AND: RESULT(a & b)
        case UG_FAST_OR: RESULT(a | b)
        case UG_FAST_XOR: RESULT(a ^ b)
        case UG_FAST_SHL32: RESULT32((a << (b & 63)) & -(uint64_t)(b < 32))
        case UG_FAST_SHL64: RESULT((a << (b & 63)) & -(uint64_t)(b < 64))
        case UG_FAST_SHR_UNSIGNED: RESULT((a >> (b & 63)) & -(uint64_t)(b < 64))
        case UG_FAST_SHR_S32: RESULT32((int32_t)a >> UG_MIN((uint32_t)b, 31U))
        case UG_FAST_MIN_S32: RESULT32(UG_MIN((int32_t)a, (int32_t)b))
        case UG_FAST_MAX_S32: RESULT32(UG_MAX((int32_t)a, (int32_t)b))
        case UG_FAST_DIV_S32: RESULT(quotient_s32(a, b))
        case UG_FAST_DIV_U32: RESULT(quotient_u32(a, b))
        case UG_FAST_REM_S32: RESULT32((a - quotient_s32(a, b) * b) | -(uint64_t)!b)
        case UG_FAST_REM_U32: RESULT32((a - quotient_u32(a, b) * b) | -(uint64_t)!b)
        case UG_FAST_INDEX_S32: RESULT(a + ((uint64_t)(int32_t)b << c))
        case UG_FAST_INDEX: RESULT(a + (b << c))
        case UG_FAST_EQUAL: RESULT(a == b)
        case UG_FAST_UNEQUAL: RESULT(a != b)
        case UG_FAST_LESS_S32: RESULT((int32_t)a < (int32_t)b)
        case UG_FAST_AT_LEAST_S32: RESULT((int32_t)a >= (int32_t)b)
        case UG_FAST_LESS_S64: RESULT((int64_t)a < (int64_t)b)
        case UG_FAST_AT_LEAST_S64: RESULT((int64_t)a >= (int64_t)b)
        case UG_FAST_LESS_UNSIGNED: RESULT(a < b)
        case UG_FAST_AT_LEAST_UNSIGNED: RESULT(a >= b)
        case UG_FAST_ADD_F32: RESULT_F32(F32(a) + F32(b))
        case UG_FAST_SUB_F32: RESULT_F32(F32(a) - F32(b))
        case UG_FAST_MUL_F32: RESULT_F32(F32(a) * F32(b))
        case UG_FAST_DIV_F32: RESULT_F32(F32(a) / F32(b))
        case UG_FAST_FMA_F32: RESULT_F32(fmaf(F32(a), F32(b), F32(c)))
        case UG_FAST_NEG_F32: RESULT(a ^ 1U << 31)
        case UG_FAST_ABS_F32: RESULT(a & INT32_MAX)
        case UG_FAST_SQRT_F32: RESULT_F32(sqrtf(F32(a)))
        case UG_FAST_F32_OF_S32: RESULT_F32((float)(int32_t)a)
        case UG_FAST_F32_OF_F64: RESULT_F32((float)F64(a))
        case UG_FAST_F64_OF_F32: RESULT_F64((double)F32(a))
        case UG_FAST_ADD_F64: RESULT_F64(F64(a) + F64(b))
        case UG_FAST_SUB_F64: RESULT_F64(F64(a) - F64(b))
        case UG_FAST_MUL_F64: RESULT_F64(F64(a) * F64(b))
        case UG_FAST_DIV_F64: RESULT_F64(F64(a) / F64(b))
        case UG_FAST_FMA_F64: RESULT_F64(fma(F64(a), F64(b), F64(c)))
        case UG_FAST_NEG_F64: RESULT(a ^ 1ULL << 63)
        case UG_FAST_ABS_F64: RESULT(a & INT64_MAX)
        case UG_FAST_SQRT_F64: RESULT_F64(sqrt(F64(a)))
        case UG_FAST_F64_OF_S32: RESULT_F64((double)(int32_t)a)
        // clang-format on
        case UG_FAST_COMPARE_F32: {
            int outcomes = pc->mode;
            RESULT(UG_OUTCOME_IN(outcomes, F32(a), F32(b)))
        }
        case UG_FAST_COMPARE_F64: {
            int outcomes = pc->mode;
            RESULT(UG_OUTCOME_IN(outcomes, F64(a), F64(b)))
        }
        case UG_FAST_WIDE:
            if (ug_wide_is_short(m->wide))
                break;
            ug_wide_lanes(m->wide, pc, ug_site(frame, pc), &frame->file, mask);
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
        m->insn = pc;
        if ((needs_scheduler = pc->op >= UG_OP_SHUFFLE))
            break;
        if (m->ieee.direction && pc->op != UG_OP_LOAD && pc->op != UG_OP_STORE)
            step_to_nearest(m, mask);
        else
            ug_step(m, mask);
        if (m->stopped)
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
    if (m->ieee.direction)
        ug_set_rounding(m->ieee.direction);
    bool needs_scheduler =
        group->frame->file.width == 1 ? interpret_host(m, group) : interpret_warp(m, group, stop);
    if (m->ieee.direction)
        ug_set_rounding(UG_NEAREST);
    return needs_scheduler;
}
