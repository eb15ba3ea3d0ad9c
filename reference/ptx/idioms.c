/* reference/ptx/idioms.c: passes that recognise what several instructions mean together. */
#include "reference/number/function.h"
#include "reference/ptx/passes.h"

enum { MAX_POLLING_LOOP = 256 }; /* instructions */

/* The sources, as bits, that a compare-and-swap expects; or else those that become the result. */
static uint64_t handed_on(const struct ug_insn *insn, bool to_swap)
{
    if (insn->op == UG_OP_CALL && insn->callee)
        return to_swap ? insn->callee->expected_params : insn->callee->returned_params;
    return to_swap ? (insn->op == UG_OP_ATOMIC && insn->mode == UG_MODE_CAS) << 1
                   : insn->op == UG_OP_MOV;
}

/* Marks the registers whose value reaches a compare-and-swap, or else a return, as it is. Returns
 * the parameters among them. */
static uint64_t follow_copies(const struct ug_body *body, bool to_swap, bool *marked)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t at = body->code.count; at--;) {
            const struct ug_insn *insn = &body->code.items[at];
            uint64_t sources = to_swap ? handed_on(insn, true) : insn->op == UG_OP_RETURN;
            sources |= insn->dst_count && marked[insn->regs[0]] ? handed_on(insn, false) : 0;
            for (size_t k = 0; sources && k < insn->src_count; k++, sources >>= 1) {
                grew |= (sources & 1) && !marked[ug_sources(insn)[k]];
                marked[ug_sources(insn)[k]] |= sources & 1;
            }
        }
    }
    uint64_t params = 0;
    for (uint32_t k = 0; k < UG_MIN(body->param_count, 64U); k++)
        params |= (uint64_t)marked[k + 1] << k;
    return params;
}

/* It looks through calls, since a verdict must not depend on what was small enough to inline. */
void ug_mark_swap_loops(struct ug_pass *pass)
{
    size_t count = pass->body->values.count;
    bool *expected = UG_NEW(&pass->scratch, bool, 2 * count);
    pass->function->expected_params = follow_copies(pass->body, true, expected);
    pass->function->returned_params = follow_copies(pass->body, false, expected + count);
    UG_EACH (insn, pass->body->code)
        if (insn->op == UG_OP_LOAD && insn->dst_count == 1 && expected[insn->regs[0]] &&
            !(insn->flags & UG_STRONG))
            insn->flags |= UG_STRONG | (insn->flags & UG_VOLATILE ? 0 : UG_STARTS_SWAP);
}

/* Whether the load's value decides a branch of a loop that changes no memory. */
static bool is_polled(const struct ug_insn *load, const struct ug_insn *start,
                      const struct ug_insn *end, bool *depends)
{
    bool decides = false;
    for (size_t k = 0; k < load->dst_count; k++)
        depends[load->regs[k]] = true;
    for (int turn = 0; turn < 2; turn++)
        for (const struct ug_insn *insn = start; insn <= end; insn++) {
            bool uses = false;
            for (size_t k = 0; k < insn->src_count; k++)
                uses |= depends[ug_sources(insn)[k]];
            for (size_t k = 0; uses && k < insn->dst_count; k++)
                depends[insn->regs[k]] = true;
            if (insn->op == UG_OP_STORE || insn->op == UG_OP_BARRIER)
                return false;
            decides |= uses && insn->op == UG_OP_BRANCH;
        }
    return decides;
}

/* A volatile load and then at once a fence of the device is how code spells an acquire. */
static void mark_acquires(struct ug_body *body)
{
    struct ug_insn *load = NULL;
    UG_EACH (insn, body->code) {
        if (load && insn->op == UG_OP_FENCE && !(insn->flags & UG_BLOCK_SCOPE))
            load->flags |= UG_STRONG;
        if (insn->flags & UG_VOLATILE && (insn->op == UG_OP_LOAD || insn->op == UG_OP_STORE))
            load = insn->op == UG_OP_LOAD ? insn : NULL;
        else if (insn->op == UG_OP_BRANCH ? insn->src_count
                                          : insn->op == UG_OP_RETURN || insn->op == UG_OP_BARRIER)
            load = NULL;
    }
}

void ug_mark_polls(struct ug_pass *pass)
{
    mark_acquires(pass->body);
    struct ug_body *body = pass->body;
    struct ug_insn **labels = UG_NEW(&pass->scratch, struct ug_insn *, body->label_count + 1),
                   *last = NULL;
    bool *depends = UG_NEW(&pass->scratch, bool, body->values.count);
    UG_EACH (insn, body->code) {
        last = insn->op == UG_OP_LOAD && (insn->flags & UG_VOLATILE) ? insn : last;
        if (insn->op == UG_OP_LABEL)
            labels[insn->offset] = insn;
        struct ug_insn *start = insn->op == UG_OP_BRANCH ? labels[insn->offset] : NULL;
        for (struct ug_insn *load = start;
             start && last && insn - start < MAX_POLLING_LOOP && load <= last; load++) {
            if (load->op != UG_OP_LOAD || !(load->flags & UG_VOLATILE))
                continue;
            memset(depends, 0, body->values.count);
            load->flags |= is_polled(load, start, insn, depends) ? UG_STRONG : 0;
        }
    }
}

static bool is_warned(const struct ug_program *program, struct ug_place place)
{
    UG_EACH (warning, program->warnings)
        if (ug_same_place(warning->place, place))
            return true;
    return false;
}

void ug_warn_of_promotions(struct ug_pass *pass)
{
    struct ug_uses usage = ug_count_usage(pass);
    struct ug_insn **writers = UG_NEW(&pass->scratch, struct ug_insn *, pass->body->values.count);
    UG_EACH (insn, pass->body->code)
        if (insn->dst_count == 1 && usage.writes[insn->regs[0]] == 1)
            writers[insn->regs[0]] = insn;
    UG_EACH (insn, pass->body->code) {
        if (insn->op != UG_OP_FLOAT || insn->type != UG_DOUBLE || insn->mode > UG_FN_DIV ||
            !insn->site)
            continue;
        for (int side = 0; side < 2; side++) {
            const struct ug_insn *widening = writers[ug_sources(insn)[side]];
            struct ug_value other = pass->body->values.items[ug_sources(insn)[!side]];
            struct ug_place place = pass->program->sites.items[insn->site];
            if (widening && widening->op == UG_OP_FLOAT && widening->mode == UG_FN_CONVERT &&
                widening->from == UG_FLOAT && widening->site == insn->site &&
                other.kind == UG_VALUE_LITERAL && !is_warned(pass->program, place))
                ug_finding_add(pass->arena, &pass->program->warnings, UG_CAUSE_PROMOTION, place,
                               "the double constant %.15g makes this float expression double",
                               ug_double_of(other.bits))
                    ->hint =
                    "add the suffix f unless you want double here, which most GPUs are slow at";
        }
    }
}
