/* reference/ptx/inline.c: copies small functions into their callers. */
#include "reference/ptx/passes.h"

enum { MAX_CALLEE = 160, MAX_CALLER = 12000 };

static bool is_worth_inlining(const struct ug_insn *call, size_t caller_size)
{
    const struct ug_function *callee = call->callee;
    if (call->op != UG_OP_CALL || !callee || callee->state != UG_COMPILED || callee->is_kernel ||
        callee->has_alloca || callee->is_recursive)
        return false;
    const struct ug_body *body = &callee->inlinable;
    return body->code.count <= MAX_CALLEE && caller_size <= MAX_CALLER &&
           body->param_count == call->src_count - 1U && (body->result != 0) == call->dst_count;
}

struct copy {
    struct ug_pass *pass;
    const struct ug_body *from;
    uint32_t *regs, *slots; /* the caller's, from 1 */
};

static uint32_t copied_register(struct copy *copy, uint32_t reg)
{
    struct ug_pass *pass = copy->pass;
    struct ug_value value = copy->from->values.items[reg];
    if (!reg || copy->regs[reg])
        return copy->regs[reg];
    if (value.kind == UG_VALUE_VARIABLE)
        return copy->regs[reg] = ug_new_register(pass->arena, pass->body);
    if (value.kind == UG_VALUE_LOCAL) {
        if (!copy->slots[value.slot]) {
            UG_PUSH(pass->arena, pass->body->slots, copy->from->slots.items[value.slot]);
            copy->slots[value.slot] = (uint32_t)pass->body->slots.count;
        }
        value.slot = copy->slots[value.slot] - 1;
    }
    return copy->regs[reg] = ug_intern(pass->arena, pass->body, value);
}

static void expand(struct ug_pass *pass, const struct ug_insn *call)
{
    const struct ug_body *from = &call->callee->inlinable;
    struct copy copy = {pass, from, UG_NEW(&pass->scratch, uint32_t, from->values.count),
                        UG_NEW(&pass->scratch, uint32_t, from->slots.count)};
    uint32_t first_label = pass->body->label_count, regs[UG_MAX_OPERANDS] = {0};
    uint32_t end = pass->body->label_count += from->label_count + 1;
    /* A caller with a chart shows by that whether it made the call. */
    if (call->callee->chart.entry && !pass->function->chart.entry)
        UG_PUSH(pass->arena, pass->body->code, ug_note_of(call->callee->chart.entry, call->site));
    for (uint32_t k = 0; k < from->param_count; k++)
        ug_append_move(pass, copied_register(&copy, k + 1), ug_sources(call)[k], call->site);
    UG_EACH (original, from->code) {
        struct ug_insn insn = *original;
        for (size_t k = 0; k < (size_t)insn.dst_count + insn.src_count; k++)
            regs[k] = copied_register(&copy, insn.regs[k]);
        if (insn.op == UG_OP_BRANCH || (insn.op == UG_OP_LABEL && insn.offset))
            insn.offset += first_label;
        if (insn.op == UG_OP_RETURN) {
            if (insn.src_count)
                ug_append_move(pass, call->regs[0], regs[0], call->site);
            insn = (struct ug_insn){.op = UG_OP_BRANCH, .offset = end};
        }
        insn.site = insn.site ? insn.site : call->site;
        ug_append(pass->arena, pass->body, insn, insn.dst_count, insn.src_count, regs);
    }
    UG_PUSH(pass->arena, pass->body->code, (struct ug_insn){.op = UG_OP_LABEL, .offset = end});
}

void ug_inline_calls(struct ug_pass *pass)
{
    struct ug_insns code = ug_take_code(pass->body);
    UG_EACH (insn, code)
        if (is_worth_inlining(insn, pass->body->code.count))
            expand(pass, insn);
        else
            UG_PUSH(pass->arena, pass->body->code, *insn);
}
