/* reference/ptx/layout.c: gives registers, locals and branch targets their final numbers. */
#include "reference/number/function.h"
#include "reference/ptx/passes.h"

static enum ug_fast fast_comparison(struct ug_insn *insn)
{
    int mode = insn->mode, size = ug_types[insn->type].size;
    if (mode == UG_EQUAL || mode == (UG_LESS | UG_GREATER))
        return mode == UG_EQUAL ? UG_FAST_EQUAL : UG_FAST_UNEQUAL;
    if (mode == UG_GREATER || mode == (UG_LESS | UG_EQUAL)) {
        uint32_t first = insn->a;
        insn->a = insn->b;
        insn->b = first;
    } else if (mode != UG_LESS && mode != (UG_GREATER | UG_EQUAL)) {
        return UG_FAST_NONE;
    }
    bool or_equal = mode & UG_EQUAL;
    if (!ug_types[insn->type].is_signed)
        return UG_FAST_LESS_UNSIGNED + or_equal;
    return size == 4 ? UG_FAST_LESS_S32 + or_equal : size == 8 ? UG_FAST_LESS_S64 + or_equal : 0;
}

static enum ug_fast fast_integer(struct ug_insn *insn)
{
    /* For signed 32 bits, unsigned 32 bits, signed 64 bits and unsigned 64 bits. */
    static const uint8_t cases[UG_OP_INDEX][4] = {
        [UG_OP_ADD] = {UG_FAST_ADD32, UG_FAST_ADD32, UG_FAST_ADD64, UG_FAST_ADD64},
        [UG_OP_SUB] = {UG_FAST_SUB32, UG_FAST_SUB32, UG_FAST_SUB64, UG_FAST_SUB64},
        [UG_OP_MUL] = {UG_FAST_MUL32, UG_FAST_MUL32, UG_FAST_MUL64, UG_FAST_MUL64},
        [UG_OP_MUL_WIDE] = {UG_FAST_MUL_WIDE_S32, UG_FAST_MUL_WIDE_U32},
        [UG_OP_MAD] = {UG_FAST_MAD32, UG_FAST_MAD32},
        [UG_OP_DIV] = {UG_FAST_DIV_S32, UG_FAST_DIV_U32},
        [UG_OP_REM] = {UG_FAST_REM_S32, UG_FAST_REM_U32},
        [UG_OP_MIN] = {UG_FAST_MIN_S32},
        [UG_OP_MAX] = {UG_FAST_MAX_S32},
        [UG_OP_SHL] = {UG_FAST_SHL32, UG_FAST_SHL32, UG_FAST_SHL64, UG_FAST_SHL64},
        [UG_OP_SHR] = {UG_FAST_SHR_S32, UG_FAST_SHR_UNSIGNED, 0, UG_FAST_SHR_UNSIGNED},
    };
    int size = ug_types[insn->type].size;
    if (insn->op == UG_OP_COMPARE)
        return fast_comparison(insn);
    if (insn->op >= UG_OP_AND && insn->op <= UG_OP_XOR)
        return UG_FAST_AND + (insn->op - UG_OP_AND);
    if (insn->op == UG_OP_INDEX)
        return insn->from == UG_INT32 ? UG_FAST_INDEX_S32 : UG_FAST_INDEX;
    if (insn->op == UG_OP_RESIZE)
        return insn->from == UG_INT32 && size == 8 ? UG_FAST_WIDEN32 : UG_FAST_NONE;
    return size < 4 ? 0 : cases[insn->op][(size == 8) * 2 + !ug_types[insn->type].is_signed];
}

static enum ug_fast fast_float(const struct ug_insn *insn)
{
    static const uint8_t cases[UG_FN_ABS + 1][2] = {
        [UG_FN_ADD] = {UG_FAST_ADD_F32, UG_FAST_ADD_F64},
        [UG_FN_SUB] = {UG_FAST_SUB_F32, UG_FAST_SUB_F64},
        [UG_FN_MUL] = {UG_FAST_MUL_F32, UG_FAST_MUL_F64},
        [UG_FN_FMA] = {UG_FAST_FMA_F32, UG_FAST_FMA_F64},
        [UG_FN_DIV] = {UG_FAST_DIV_F32, UG_FAST_DIV_F64},
        [UG_FN_SQRT] = {UG_FAST_SQRT_F32, UG_FAST_SQRT_F64},
        [UG_FN_NEG] = {UG_FAST_NEG_F32, UG_FAST_NEG_F64},
        [UG_FN_ABS] = {UG_FAST_ABS_F32, UG_FAST_ABS_F64},
    };
    bool doubles = insn->type == UG_DOUBLE;
    if (insn->type < UG_FLOAT || insn->rounding || (insn->flags & ~UG_FUSIBLE))
        return UG_FAST_NONE;
    if (insn->op == UG_OP_FLOAT_COMPARE)
        return doubles ? UG_FAST_COMPARE_F64 : UG_FAST_COMPARE_F32;
    if (insn->op == UG_OP_FROM_INTEGER)
        return insn->from != UG_INT32 ? 0 : doubles ? UG_FAST_F64_OF_S32 : UG_FAST_F32_OF_S32;
    if (insn->mode == UG_FN_CONVERT && insn->from >= UG_FLOAT && insn->from != insn->type)
        return doubles ? UG_FAST_F64_OF_F32 : UG_FAST_F32_OF_F64;
    return insn->mode <= UG_FN_ABS ? cases[insn->mode][doubles] : UG_FAST_NONE;
}

static enum ug_fast fast_case(struct ug_insn *insn)
{
    int size = ug_types[insn->type].size;
    bool is_word = size >= 4 && insn->dst_count + insn->src_count == 2;
    switch (insn->op) {
    case UG_OP_MOV:
        return UG_FAST_MOV;
    case UG_OP_SELECT:
        return UG_FAST_SELECT;
    case UG_OP_EXTRACT:
        return size == 4 && !insn->mode ? UG_FAST_LOW32 : UG_FAST_NONE;
    case UG_OP_FLOAT:
    case UG_OP_FLOAT_COMPARE:
    case UG_OP_FROM_INTEGER:
        return fast_float(insn);
    case UG_OP_LOAD:
        return is_word ? UG_FAST_LOAD32 + (size == 8) : UG_FAST_NONE;
    case UG_OP_STORE:
        return is_word ? UG_FAST_STORE32 + (size == 8) : UG_FAST_NONE;
    case UG_OP_BRANCH:
        return insn->src_count ? UG_FAST_BRANCH : UG_FAST_JUMP;
    default:
        return insn->op <= UG_OP_INDEX && !insn->flags ? fast_integer(insn) : UG_FAST_NONE;
    }
}

/* Where a register is mentioned. One that lives between two labels shares its row with others. */
struct extent {
    uint32_t first, last, row;
    bool crosses_label;
};

static struct extent *measure_extents(struct ug_pass *pass)
{
    struct extent *extents = UG_NEW(&pass->scratch, struct extent, pass->body->values.count);
    uint32_t at = 0, label_at = 0;
    UG_EACH (insn, pass->body->code) {
        at++;
        label_at = insn->op == UG_OP_LABEL ? at : label_at;
        for (size_t k = insn->dst_count + insn->src_count; k--;) {
            struct extent *extent = &extents[insn->regs[k]];
            extent->crosses_label |=
                extent->first ? extent->first < label_at : k >= insn->dst_count;
            extent->first = extent->first ? extent->first : at;
            extent->last = at;
        }
    }
    return extents;
}

static void place_constants(struct ug_pass *pass, struct ug_function *function,
                            struct extent *extents)
{
    const struct ug_body *body = pass->body;
    struct ug_body *out = &function->laid_out;
    uint32_t *slots = UG_NEW(&pass->scratch, uint32_t, body->slots.count);
    uint64_t stack = 0;
    for (uint32_t reg = 0; reg < body->values.count; reg++) {
        struct ug_value value = body->values.items[reg];
        if (reg > body->param_count && (!extents[reg].first || value.kind == UG_VALUE_VARIABLE))
            continue;
        if (value.kind == UG_VALUE_LOCAL && !slots[value.slot]) {
            uint32_t object = body->slots.items[value.slot].object;
            UG_PUSH(pass->arena, out->slots, (struct ug_slot){object, (uint32_t)stack});
            slots[value.slot] = (uint32_t)out->slots.count;
            stack += (UG_MIN(pass->program->locals.items[object].size, UG_MAX_STACK + 1ULL) + 15) &
                     ~15ULL;
            stack = UG_MIN(stack, 2ULL * UG_MAX_STACK);
        }
        value.slot = value.kind == UG_VALUE_LOCAL ? slots[value.slot] - 1 : 0;
        extents[reg] = (struct extent){.row = (uint32_t)out->values.count, .crosses_label = true};
        UG_PUSH(pass->arena, out->values, value);
    }
    function->stack_bytes = (uint32_t)stack;
    function->first_variable = (uint32_t)out->values.count;
}

void ug_lay_out(struct ug_pass *pass, struct ug_function *function)
{
    struct ug_body *out = &function->laid_out;
    struct extent *extents = measure_extents(pass);
    uint32_t *targets = UG_NEW(&pass->scratch, uint32_t, pass->body->label_count + 1), at = 0;
    UG_LIST(uint32_t) spare = {0};
    out->param_count = pass->body->param_count;
    place_constants(pass, function, extents);
    UG_EACH (original, pass->body->code) {
        at++;
        if (original->op == UG_OP_LABEL) {
            targets[original->offset] = (uint32_t)out->code.count;
            continue;
        }
        struct ug_insn *insn = UG_PUSH(pass->arena, out->code, *original);
        ug_set_operands(pass->arena, insn, insn->dst_count, insn->src_count, insn->regs);
        if (insn->op == UG_OP_ATOMIC && extents[insn->regs[0]].first != extents[insn->regs[0]].last)
            insn->flags |= UG_OBSERVED;
        for (size_t k = 0; k < (size_t)insn->dst_count + insn->src_count; k++) {
            struct extent *extent = &extents[insn->regs[k]];
            if (insn->regs[k] && !extent->row)
                extent->row = spare.count && !extent->crosses_label
                                  ? spare.items[--spare.count]
                                  : ug_new_register(pass->arena, out);
            insn->regs[k] = extent->row;
        }
        for (size_t k = 0; k < (size_t)insn->dst_count + insn->src_count; k++) {
            struct extent *extent = &extents[original->regs[k]];
            if (extent->last == at && !extent->crosses_label)
                UG_PUSH(&pass->scratch, spare, extent->row);
            extent->last = extent->last == at ? 0 : extent->last;
        }
    }
    UG_EACH (insn, out->code) {
        uint32_t *operands[] = {&insn->a, &insn->b, &insn->c};
        for (size_t k = 0; k < UG_MIN(insn->src_count, 3U); k++)
            *operands[k] = ug_sources(insn)[k];
        insn->d = insn->dst_count ? insn->regs[0] : 0;
        insn->fast = fast_case(insn);
        bool rounds =
            insn->op == UG_OP_ATOMIC ||
            (insn->op == UG_OP_FLOAT && (insn->mode < UG_FN_CONVERT || insn->mode >= UG_FN_RSQRT));
        pass->program->computes_in_double |= rounds && insn->type == UG_DOUBLE;
        if (insn->op == UG_OP_BRANCH)
            insn->offset = targets[insn->offset] - (insn - out->code.items);
        if ((insn->op >= UG_OP_FLOAT && insn->op <= UG_OP_FROM_INTEGER) || insn->op == UG_OP_ATOMIC)
            insn->id = pass->program->float_insns++;
    }
}
