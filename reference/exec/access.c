/* reference/exec/access.c: loads, stores and atomics, for the lanes of a warp at once. */
#include "reference/check/check.h"
#include "reference/number/function.h"

/* The lanes that use one object, and where in it. */
struct target {
    struct ug_region region;
    uint32_t mask;
    uint64_t offsets[UG_LANES];
    bool in_a_row; /* a whole warp, at consecutive elements */
};

UG_INLINE uint32_t strays(struct target *target, const uint64_t *bases, uint64_t size,
                          const int width, const struct ug_insn *insn)
{
    uint64_t misalignment =
        width == 1 || (insn->flags & UG_UNALIGNED) || target->region.stride ? 0 : size - 1;
    uint64_t kept = insn->flags & UG_SHARED ? UINT32_MAX : UINT64_MAX, added = insn->offset;
    uint64_t base = target->region.base & kept, last = target->region.size - size;
    uint64_t outside = 0, scattered = 0, first = ((bases[0] + added) & kept) - base;
    for (uint64_t lane = 0; lane < (uint64_t)width; lane++) {
        uint64_t offset = target->offsets[lane] = ((bases[lane] + added) & kept) - base;
        outside |= (uint64_t)((offset > last) | ((offset & misalignment) != 0)) << lane;
        scattered |= offset ^ (first + lane * size);
    }
    target->in_a_row = !scattered && !outside && width > 1 && !target->region.stride;
    return (uint32_t)outside;
}

/* Takes from `*left` the lanes that use the same object as its first. False if that lane is at
 * fault. */
UG_INLINE bool aim(struct ug_machine *m, uint32_t *left, uint64_t size, bool writes,
                   struct target *target)
{
    const struct ug_insn *insn = m->insn;
    const struct ug_frame *frame = m->frame;
    const uint64_t *bases = frame->file.bits + (size_t)insn->a * frame->file.width;
    uint32_t first = __builtin_ctz(*left);
    uint64_t address = ug_address_of(insn, bases[first]);
    target->region = ug_resolve(m, address, writes);
    target->mask = 0;
    if (target->region.storage && size <= target->region.size)
        target->mask =
            *left & ~(frame->file.width == 1 ? strays(target, bases, size, 1, insn)
                                             : strays(target, bases, size, UG_LANES, insn));
    if (m->checks && (frame->file.tagged[insn->a] & *left))
        UG_EACH_LANE (lane, frame->file.tagged[insn->a] & *left)
            ug_report_unwritten(m, lane, ug_get(frame, insn->a, lane).tag, "is used in an address");
    if (!(target->mask >> first & 1)) {
        ug_report_bad_access(m, first, address, size, writes);
        *left = m->stopped ? 0 : *left & ~(1U << first);
        for (size_t k = 0; k < insn->dst_count; k++)
            ug_set(m->frame, insn->regs[k], first, (struct ug_cell){0});
        return false;
    }
    UG_EACH_LANE (lane, m->keeps_stores && writes ? target->mask : 0)
        ug_note_store(m, target->region.storage, target->offsets[lane], size);
    target->in_a_row &= target->mask == UINT32_MAX;
    *left &= ~target->mask;
    return true;
}

UG_INLINE uint64_t position(const struct target *target, uint32_t lane)
{
    return target->region.start + lane * target->region.stride + target->offsets[lane];
}

static void tell_checkers(struct ug_machine *m, const struct target *target, bool writes,
                          uint64_t size, uint32_t unchanged)
{
    const struct ug_insn *insn = m->insn;
    bool is_atomic = insn->flags & UG_STRONG;
    if (!m->warp->block || target->region.stride)
        return;
    ug_races_access(m, &target->region, (is_atomic ? UG_ATOMIC_READ : UG_READ) + writes,
                    target->mask, target->offsets, size, unchanged);
    UG_EACH_LANE (lane, is_atomic ? target->mask : 0)
        ug_races_hand_off(m, lane, target->region.base + target->offsets[lane], !writes, writes);
}

static void load_slowly(struct ug_machine *m, const struct target *target, uint32_t mask,
                        size_t element)
{
    unsigned size = ug_types[m->insn->type].size;
    UG_EACH_LANE (lane, mask) {
        struct ug_cell cell =
            ug_peek(m, target->region.storage, position(target, lane) + element * size, size);
        if (cell.tag && m->checks)
            cell.tag = ug_unwritten_read(m, lane, cell.tag, &target->region,
                                         target->offsets[lane] + element * size, size);
        ug_set(m->frame, m->insn->regs[element], lane, cell);
    }
}

/* Whole words of a warp. Returns the lanes whose tags need more thought. */
UG_INLINE uint32_t load_words(struct ug_machine *m, const struct target *target, size_t element,
                              const unsigned size)
{
    const struct ug_storage *storage = target->region.storage;
    uint32_t reg = m->insn->regs[element], mask = target->mask, tagged = 0, mixed = 0;
    uint64_t *restrict bits = m->frame->file.bits + (size_t)reg * UG_LANES;
    ug_tag *restrict tags = m->frame->file.tags + (size_t)reg * UG_LANES;
    const uint8_t *bytes = storage->bytes + element * size;
    if (target->in_a_row && m->insn->dst_count == 1) {
        const uint8_t *row = bytes + target->offsets[0];
        for (size_t lane = 0; lane < UG_LANES; lane++)
            bits[lane] =
                size == 4 ? ((const ug_word *)row)[lane] : ((const ug_long_word *)row)[lane];
    } else if (mask == UINT32_MAX && !target->region.stride) {
#pragma GCC unroll 32
        for (size_t lane = 0; lane < UG_LANES; lane++)
            bits[lane] = size == 4 ? *(const ug_word *)(bytes + target->offsets[lane])
                                   : *(const ug_long_word *)(bytes + target->offsets[lane]);
    } else {
        UG_EACH_LANE (lane, mask)
            bits[lane] = size == 4 ? *(const ug_word *)(bytes + position(target, lane))
                                   : *(const ug_long_word *)(bytes + position(target, lane));
    }
    if (!storage->tags && storage->fill) {
        ug_tag fill = storage->fill;
        for (uint32_t lane = 0; lane < UG_LANES; lane++)
            tags[lane] = (tags[lane] & ((mask >> lane & 1) - 1)) | (fill & -(mask >> lane & 1));
        tagged = mask;
    }
    if (storage->tags && target->in_a_row && m->insn->dst_count == 1) {
        const ug_tag *row = storage->tags + target->offsets[0] / 4;
        for (uint32_t lane = 0; lane < UG_LANES; lane++) {
            tags[lane] = row[lane * (size / 4)];
            tagged |= (uint32_t)(tags[lane] != 0) << lane;
            mixed |= (uint32_t)(tags[lane] != row[lane * (size / 4) + (size == 8)]) << lane;
        }
    } else if (storage->tags && mask == UINT32_MAX && !target->region.stride && size == 4) {
#pragma GCC unroll 32
        for (size_t lane = 0; lane < UG_LANES; lane++)
            tags[lane] = storage->tags[target->offsets[lane] / 4 + element];
        for (uint32_t lane = 0; lane < UG_LANES; lane++)
            tagged |= (uint32_t)(tags[lane] != 0) << lane;
    } else if (storage->tags) {
        UG_EACH_LANE (lane, mask) {
            const ug_tag *word = &storage->tags[(position(target, lane) + element * size) / 4];
            tags[lane] = word[0];
            tagged |= (uint32_t)(word[0] != 0) << lane;
            mixed |= (uint32_t)(word[0] != word[size == 8]) << lane;
        }
    }
    m->frame->file.tagged[reg] = (m->frame->file.tagged[reg] & ~mask) | tagged;
    return mixed | (m->checks ? tagged : 0);
}

UG_VECTORISED void ug_access_load(struct ug_machine *m, uint32_t mask)
{
    const struct ug_insn *insn = m->insn;
    unsigned size = ug_types[insn->type].size;
    bool in_words = size >= 4 && m->frame->file.width > 1 && !(insn->flags & UG_UNALIGNED);
    m->warp->polled |= insn->flags & (UG_VOLATILE | UG_STRONG);
    for (struct target target; mask;) {
        if (!aim(m, &mask, (uint64_t)size * insn->dst_count, false, &target))
            continue;
        if (m->checks)
            tell_checkers(m, &target, false, (uint64_t)size * insn->dst_count, 0);
        for (size_t k = 0; k < insn->dst_count; k++) {
            uint32_t left = !in_words   ? target.mask
                            : size == 4 ? load_words(m, &target, k, 4)
                                        : load_words(m, &target, k, 8);
            if (left)
                load_slowly(m, &target, left, k);
        }
    }
}

/* Both return the lanes that changed memory. */
static uint32_t store_slowly(struct ug_machine *m, const struct target *target, size_t element)
{
    unsigned size = ug_types[m->insn->type].size;
    uint32_t changed = 0;
    UG_EACH_LANE (lane, target->mask) {
        struct ug_cell cell = ug_get(m->frame, m->insn->regs[1 + element], lane);
        uint64_t at = position(target, lane) + element * size;
        if (m->checks) {
            cell.tag = cell.tag ? ug_unwritten_use(m, lane, cell.tag) : 0;
            changed |= (uint32_t)(memcmp(target->region.storage->bytes + at, &cell.bits, size) != 0)
                       << lane;
        }
        ug_poke(m, target->region.storage, at, size, cell);
    }
    return changed;
}

UG_INLINE uint32_t store_words(struct ug_machine *m, const struct target *target, size_t element,
                               const unsigned size)
{
    struct ug_storage *storage = target->region.storage;
    uint32_t reg = m->insn->regs[1 + element], changed = 0,
             tagged = m->frame->file.tagged[reg] & target->mask;

    const uint64_t *restrict bits = m->frame->file.bits + (size_t)reg * UG_LANES;
    const ug_tag *restrict tags = m->frame->file.tags + (size_t)reg * UG_LANES;
    uint32_t pairs = 0, unlike = 0;
    for (uint32_t lane = 0; lane < UG_LANES; lane++) {
        pairs |= (uint32_t)(size == 8 && ug_is_pair(tags[lane])) << lane;
        unlike |= (uint32_t)((tags[lane] & -(tagged >> lane & 1)) != storage->fill) << lane;
    }
    if (m->checks ? tagged : tagged & pairs)
        return store_slowly(m, target, element);
    ug_tag *restrict words =
        !storage->tags && (unlike & target->mask) ? ug_own_tags(m, storage) : storage->tags;
    if (target->in_a_row && m->insn->src_count == 2 && size == 4) {
        ug_word *restrict row = (ug_word *)(storage->bytes + target->offsets[0]);
        for (uint32_t lane = 0; lane < UG_LANES; lane++) {
            changed |= (uint32_t)(row[lane] != (uint32_t)bits[lane]) << lane;
            row[lane] = (uint32_t)bits[lane];
        }
        words = words ? words + target->offsets[0] / 4 : NULL;
        for (uint32_t lane = 0; words && lane < UG_LANES; lane++)
            words[lane] = tags[lane] & -(tagged >> lane & 1);
        return changed;
    }
    UG_EACH_LANE (lane, target->mask) {
        uint64_t at = position(target, lane) + element * size;
        changed |= (uint32_t)(memcmp(storage->bytes + at, &bits[lane], size) != 0) << lane;
        memcpy(storage->bytes + at, &bits[lane], size);
        if (words)
            words[at / 4] = words[at / 4 + (size == 8)] = tagged >> lane & 1 ? tags[lane] : 0;
    }
    return changed;
}

UG_VECTORISED void ug_access_store(struct ug_machine *m, uint32_t mask)
{
    const struct ug_insn *insn = m->insn;
    unsigned size = ug_types[insn->type].size, count = insn->src_count - 1U;
    bool in_words = size >= 4 && m->frame->file.width > 1 && !(insn->flags & UG_UNALIGNED);
    if (m->checks && (insn->flags & UG_RELEASE) && m->warp->block)
        ug_races_fence(m, mask);
    for (struct target target; mask;) {
        if (!aim(m, &mask, (uint64_t)size * count, true, &target))
            continue;
        uint32_t changed = 0;
        for (size_t k = 0; k < count; k++)
            changed |= !in_words   ? store_slowly(m, &target, k)
                       : size == 4 ? store_words(m, &target, k, 4)
                                   : store_words(m, &target, k, 8);
        m->writes += !target.region.stride;
        if (m->checks)
            tell_checkers(m, &target, true, (uint64_t)size * count, ~changed);
    }
}

static struct ug_cell float_update(struct ug_machine *m, const struct target *target, uint32_t lane,
                                   struct ug_cell x[3])
{
    struct ug_insn step = *m->insn;
    step.op = UG_OP_FLOAT;
    step.mode = step.mode == UG_MODE_ADD   ? UG_FN_ADD
                : step.mode == UG_MODE_MIN ? UG_FN_MIN
                                           : UG_FN_MAX;
    step.src_count = 2;
    step.flags = step.type == UG_FLOAT && !target->region.storage->is_shared ? UG_FTZ : 0;
    m->run->facts.float_atomics = true;
    return ug_float_step(m, &step, lane, x);
}

/* x is the old value and the two operands. */
static struct ug_cell integer_update(struct ug_machine *m, uint32_t lane, const struct ug_cell x[3])
{
    enum ug_type type = m->insn->type;
    uint64_t old = x[0].bits, given = x[1].bits, bits;
    switch (m->insn->mode) {
    case UG_MODE_EXCH:
        return x[1];
    case UG_MODE_CAS:
        return ug_integer_outcome(m, type, x[0], x[1]) == UG_EQUAL ? x[2] : x[0];
    case UG_MODE_MIN:
    case UG_MODE_MAX:
        if (m->checks && (x[0].tag || x[1].tag))
            return (struct ug_cell){old, ug_unwritten_result(m, lane, x, 2)};
        return x[ug_integer_outcome(m, type, x[1], x[0]) ==
                 (m->insn->mode == UG_MODE_MIN ? UG_LESS : UG_GREATER)];
    case UG_MODE_ADD:
        bits = old + given;
        break;
    case UG_MODE_INC:
        bits = old >= given ? 0 : old + 1;
        break;
    case UG_MODE_DEC:
        bits = old == 0 || old > given ? given : old - 1;
        break;
    default:
        bits = m->insn->mode == UG_MODE_AND  ? old & given
               : m->insn->mode == UG_MODE_OR ? old | given
                                             : old ^ given;
    }
    return (struct ug_cell){ug_truncate(bits, type),
                            m->checks ? ug_unwritten_result(m, lane, x, 2) : 0};
}

static void update(struct ug_machine *m, const struct target *target, uint32_t lane)
{
    const struct ug_insn *insn = m->insn;
    unsigned size = ug_types[insn->type].size;
    struct ug_cell old = ug_peek(m, target->region.storage, position(target, lane), size);
    if (old.tag && m->checks)
        old.tag = ug_unwritten_read(m, lane, old.tag, &target->region, target->offsets[lane], size);
    struct ug_cell x[] = {old, ug_get(m->frame, insn->b, lane), ug_get(m->frame, insn->c, lane)};
    struct ug_cell new =
        ug_is_float(insn->type) ? float_update(m, target, lane, x) : integer_update(m, lane, x);
    ug_poke(m, target->region.storage, position(target, lane), size, new);
    ug_set(m->frame, insn->d, lane, old);
    bool changed = new.bits != old.bits || new.tag != old.tag;
    m->writes += changed;
    m->warp->polled |= !changed;
    if (m->checks && m->warp->block)
        ug_races_hand_off(m, lane, target->region.base + target->offsets[lane], true, true);
}

void ug_access_atomic(struct ug_machine *m, uint32_t mask)
{
    uint64_t size = ug_types[m->insn->type].size;
    bool checks = m->checks && m->warp->block;
    m->run->facts.atomics = true;
    if (checks && (m->insn->flags & UG_RELEASE))
        ug_races_fence(m, mask);
    for (struct target target; mask;) {
        if (!aim(m, &mask, size, true, &target))
            continue;
        uint32_t lanes[UG_LANES], count = 0;
        UG_EACH_LANE (lane, target.mask) {
            uint32_t at =
                m->options->order == UG_ORDER_SHUFFLED ? ug_random_below(m, count + 1) : count;
            lanes[count] = lane;
            lanes[count++] = lanes[at];
            lanes[at] = lane;
        }
        for (uint32_t k = 0; k < count; k++)
            update(m, &target, lanes[m->options->order == UG_ORDER_REVERSED ? count - 1 - k : k]);
        if (checks && !target.region.stride)
            ug_races_access(m, &target.region, UG_ATOMIC_WRITE, target.mask, target.offsets, size,
                            0);
    }
}
