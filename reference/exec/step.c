/* reference/exec/step.c: every instruction in full generality, with its tags. */
#include "reference/check/check.h"
#include "reference/exec/externs.h"

int ug_integer_outcome(struct ug_machine *m, enum ug_type type, struct ug_cell a, struct ug_cell b)
{
    bool is_signed = ug_types[type].is_signed;
    if (a.bits == b.bits)
        return m->wide ? ug_wide_break_tie(m->wide, a.tag, b.tag) : UG_EQUAL;
    bool less = is_signed ? (int64_t)ug_extend(a.bits, type) < (int64_t)ug_extend(b.bits, type)
                          : a.bits < b.bits;
    return less ? UG_LESS : UG_GREATER;
}

/* An int that wraps is a common cause of wrong results, and leaves no trace in the floats. */
static void note_wrap(struct ug_machine *m, const uint64_t x[4])
{
    const struct ug_insn *insn = m->insn;
    int64_t a = (int32_t)x[0], b = (int32_t)x[1];
    int64_t exact = insn->op == UG_OP_ADD ? a + b : a * b + (int32_t)x[2];
    struct ug_place place = ug_place_of(m, ug_site_now(m));
    if (exact == (int32_t)exact || !place.file)
        return;
    UG_EACH (known, m->run->wraps)
        if (known->line == place.line && known->file == place.file)
            return;
    UG_PUSH(&m->run->arena, m->run->wraps, place);
}

static struct ug_cell integer_step(struct ug_machine *m, uint32_t lane, const struct ug_cell x[4])
{
    const struct ug_insn *insn = m->insn;
    uint64_t bits[] = {x[0].bits, x[1].bits, x[2].bits, x[3].bits};
    struct ug_cell result = {ug_integer_result(insn, bits)};
    if (m->checks)
        result.tag = ug_unwritten_result(m, lane, x, insn->src_count);
    if (!m->wide)
        return result;
    const struct ug_body *body = &m->frame->function->laid_out;
    unsigned size = ug_types[insn->type].size;
    if (insn->op == UG_OP_COMPARE && ug_is_variable(body, insn->a) &&
        ug_is_variable(body, insn->b) && ug_wide_is_intact(m->wide, x[0], size) &&
        ug_wide_is_intact(m->wide, x[1], size))
        result.bits = (insn->mode & ug_integer_outcome(m, insn->type, x[0], x[1])) != 0;
    bool may_wrap = insn->op == UG_OP_ADD || insn->op == UG_OP_MUL || insn->op == UG_OP_MAD;
    if (m->options->record && may_wrap && insn->type == UG_INT32)
        note_wrap(m, bits);
    result.tag = ug_wide_through_integer(m->wide, insn, x, result.bits);
    return result;
}

struct ug_cell ug_float_step(struct ug_machine *m, const struct ug_insn *insn, uint32_t lane,
                             struct ug_cell x[3])
{
    if (m->wide)
        return ug_wide_apply(m->wide, insn, ug_site_now(m), x);
    /* The host has neither flushing nor approximations, whatever flags the port is built with. */
    struct ug_ieee mode = {m->ieee.direction, m->ieee.exact || !m->warp->block};
    return (struct ug_cell){
        ug_ieee_apply(mode, insn, (uint64_t[]){x[0].bits, x[1].bits, x[2].bits}),
        m->checks ? ug_unwritten_result(m, lane, x, 3) : 0};
}

static uint64_t special(const struct ug_machine *m, uint32_t lane, uint32_t mask)
{
    const struct ug_launch *launch = m->launch;
    const struct ug_warp *warp = m->warp;
    uint32_t bit = 1U << lane, axis = (uint32_t)m->insn->offset;
    if (m->insn->mode == UG_SPECIAL_CLOCK)
        return (uint32_t)warp->steps;
    if (!warp->block)
        return 0;
    switch (m->insn->mode) {
    case UG_SPECIAL_THREAD:
        return launch->thread_index[axis][warp->index * UG_LANES + lane];
    case UG_SPECIAL_BLOCK_SIZE:
        return launch->block[axis];
    case UG_SPECIAL_BLOCK:
        return warp->block->index[axis];
    case UG_SPECIAL_GRID_SIZE:
        return launch->grid[axis];
    case UG_SPECIAL_LANE:
        return lane;
    case UG_SPECIAL_WARP:
        return warp->index;
    case UG_SPECIAL_LANES_EQ:
        return bit;
    case UG_SPECIAL_LANES_LT:
        return bit - 1;
    case UG_SPECIAL_LANES_LE:
        return bit | (bit - 1);
    case UG_SPECIAL_LANES_GT:
        return ~(bit | (bit - 1));
    case UG_SPECIAL_LANES_GE:
        return ~(bit - 1);
    case UG_SPECIAL_WORKSPACE:
        return (uint32_t)(launch->workspace >> 32 * axis);
    case UG_SPECIAL_ACTIVE:
        return mask;
    default:
        return launch->dynamic_shared;
    }
}

static struct ug_cell allocate_on_stack(struct ug_machine *m, uint64_t size)
{
    uint64_t address = ug_allocate(m, size, m->warp->block ? UG_ON_DEVICE : UG_ON_HOST);
    if (address)
        UG_PUSH(&m->arena, m->allocas, (struct ug_alloca){m->frame, address});
    return (struct ug_cell){address};
}

static struct ug_cell result_of(struct ug_machine *m, uint32_t lane, struct ug_cell x[4])
{
    const struct ug_insn *insn = m->insn;
    unsigned size = ug_types[insn->type].size;
    switch (insn->op) {
    case UG_OP_MOV:
        return x[0];
    case UG_OP_SELECT:
        if (m->checks && x[2].tag)
            return (struct ug_cell){x[!x[2].bits].bits, ug_unwritten_result(m, lane, &x[2], 1)};
        return x[!x[2].bits];
    case UG_OP_PACK:
        return (struct ug_cell){x[0].bits | x[1].bits << 8 * size,
                                ug_join_tags(m, x[0].tag, x[1].tag, size)};
    case UG_OP_EXTRACT:
        return (struct ug_cell){ug_truncate(x[0].bits >> 8 * insn->mode, insn->type),
                                ug_tag_part(m, x[0].tag, insn->mode, size)};
    case UG_OP_ALLOCA:
        return allocate_on_stack(m, x[0].bits);
    default:
        return insn->op <= UG_OP_INDEX ? integer_step(m, lane, x) : ug_float_step(m, insn, lane, x);
    }
}

UG_INLINE void broadcast(struct ug_frame *frame, uint32_t reg, uint32_t mask, struct ug_cell cell)
{
    if (mask != UINT32_MAX) {
        UG_EACH_LANE (lane, mask)
            ug_set(frame, reg, lane, cell);
        return;
    }
    uint64_t *bits = frame->file.bits + (size_t)reg * UG_LANES;
    ug_tag *tags = frame->file.tags + (size_t)reg * UG_LANES;
    for (size_t lane = 0; lane < UG_LANES; lane++)
        bits[lane] = cell.bits;
    for (size_t lane = 0; cell.tag && lane < UG_LANES; lane++)
        tags[lane] = cell.tag;
    frame->file.tagged[reg] = cell.tag ? mask : 0;
}

UG_INLINE void load_params(struct ug_machine *m, uint32_t mask)
{
    const struct ug_insn *insn = m->insn;
    unsigned size = ug_types[insn->type].size;
    const struct ug_storage *params =
        ug_allocation_at(m, ug_get(m->frame, insn->a, __builtin_ctz(mask)).bits);
    for (size_t k = 0; k < insn->dst_count; k++) {
        uint64_t at = insn->offset + k * size;
        bool exists = params && at < params->size && at + size <= params->size;
        broadcast(m->frame, insn->regs[k], mask,
                  exists ? ug_peek(m, params, at, size) : (struct ug_cell){0});
    }
}

UG_INLINE void read_special(struct ug_machine *m, uint32_t mask)
{
    const struct ug_insn *insn = m->insn;
    if (insn->mode >= UG_SPECIAL_BLOCK_SIZE && insn->mode <= UG_SPECIAL_GRID_SIZE) {
        broadcast(m->frame, insn->d, mask, (struct ug_cell){special(m, 0, mask)});
    } else if (insn->mode == UG_SPECIAL_THREAD && mask == UINT32_MAX) {
        const uint16_t *indices = &m->launch->thread_index[insn->offset][m->warp->index * UG_LANES];
        uint64_t *bits = m->frame->file.bits + (size_t)insn->d * UG_LANES;
        for (size_t lane = 0; lane < UG_LANES; lane++)
            bits[lane] = indices[lane];
        m->frame->file.tagged[insn->d] = 0;
    } else {
        UG_EACH_LANE (lane, mask)
            ug_set(m->frame, insn->d, lane, (struct ug_cell){special(m, lane, mask)});
    }
}

static void compute(struct ug_machine *m, uint32_t mask)
{
    const struct ug_insn *insn = m->insn;
    struct ug_frame *frame = m->frame;
    if (m->wide && insn->op >= UG_OP_FLOAT && insn->op <= UG_OP_FROM_INTEGER) {
        ug_wide_lanes(m->wide, insn, ug_site_now(m), &frame->file, mask);
        return;
    }
    UG_EACH_LANE (lane, mask) {
        struct ug_cell x[4] = {0};
        for (size_t k = 0; k < insn->src_count; k++)
            x[k] = ug_get(frame, ug_sources(insn)[k], lane);
        ug_set(frame, insn->d, lane, result_of(m, lane, x));
    }
}

UG_VECTORISED void ug_step(struct ug_machine *m, uint32_t mask)
{
    if (m->wide)
        ug_make_room(m);
    if (m->stopped)
        return;
    switch (m->insn->op) {

    case UG_OP_UNDEFINED:
        broadcast(m->frame, m->insn->d, mask, (struct ug_cell){0, m->checks ? UG_FRESH : 0});
        break;
    case UG_OP_SPECIAL:
        read_special(m, mask);
        break;
    case UG_OP_LOAD_PARAM:
        load_params(m, mask);
        break;
    case UG_OP_LOAD:
        ug_access_load(m, mask);
        break;
    case UG_OP_STORE:
        ug_access_store(m, mask);
        break;
    case UG_OP_ATOMIC:
        ug_access_atomic(m, mask);
        break;
    case UG_OP_FENCE:
        if (m->checks && m->warp->block)
            ug_races_fence(m, mask);
        break;
    case UG_OP_EXTERN:
        ug_call_extern(m, m->insn->callee, mask);
        break;
    default:
        compute(m, mask);
    }
}
