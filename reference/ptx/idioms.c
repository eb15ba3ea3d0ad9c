/* reference/ptx/idioms.c: passes that recognise what several instructions mean together. */
#include "reference/number/function.h"
#include "reference/ptx/passes.h"

static bool is_float_op(const struct ug_insn *insn, int fn)
{
    return insn && insn->op == UG_OP_FLOAT && insn->mode == fn;
}

/* By register: its instruction, where it has only one. */
static struct ug_insn **single_writers(struct ug_pass *pass, struct ug_usage usage)
{
    struct ug_insn **writers = UG_NEW(&pass->scratch, struct ug_insn *, pass->body->values.count);
    UG_EACH (insn, pass->body->code)
        if (insn->dst_count == 1 && usage.writes[insn->regs[0]] == 1)
            writers[insn->regs[0]] = insn;
    return writers;
}

static bool is_fusible_sum(const struct ug_insn *insn)
{
    return insn->op == UG_OP_FLOAT && (insn->flags & UG_FUSIBLE) && insn->mode != UG_FN_MUL;
}

static uint32_t append_step(struct ug_pass *pass, struct ug_insn insn, uint32_t source)
{
    uint32_t regs[] = {ug_new_register(pass->arena, pass->body), source};
    ug_set_operands(pass->arena, UG_PUSH(pass->arena, pass->body->code, insn), 1, 1, regs);
    return regs[0];
}

static uint32_t append_negation(struct ug_pass *pass, const struct ug_insn *sum, uint32_t source)
{
    struct ug_insn insn = {
        .op = UG_OP_FLOAT, .type = sum->type, .from = sum->type, .mode = UG_FN_NEG};
    insn.site = sum->site;
    return append_step(pass, insn, source);
}

struct product {
    uint32_t factors[2]; /* copies, since the originals may change before the sum */
    uint32_t block, summed;
};

static void append_sum(struct ug_pass *pass, struct ug_insn sum, const struct product *products,
                       uint32_t block)
{
    for (int side = 0; side < 2; side++) {
        const struct product *product = &products[ug_sources(&sum)[side]];
        if (product->block != block)
            continue;
        uint32_t x[] = {product->factors[0], product->factors[1], ug_sources(&sum)[!side]};
        if (sum.mode == UG_FN_SUB)
            x[side ? 0 : 2] = append_negation(pass, &sum, x[side ? 0 : 2]);
        struct ug_insn fused = sum;
        fused.mode = UG_FN_FMA;
        fused.flags &= ~UG_FUSIBLE;
        ug_rewrite(pass, &sum, fused, 3, x);
        break;
    }
    UG_PUSH(pass->arena, pass->body->code, sum);
}

void ug_contract(struct ug_pass *pass)
{
    struct ug_usage usage = ug_count_usage(pass);
    struct product *products = UG_NEW(&pass->scratch, struct product, pass->body->values.count);
    __typeof__(pass->body->code) code = pass->body->code;
    UG_EACH (insn, code)
        for (size_t k = 0; is_fusible_sum(insn) && k < 2; k++)
            products[ug_sources(insn)[k]].summed++;
    pass->body->code = (__typeof__(code)){0};
    uint32_t block = 1;
    UG_EACH (insn, code) {
        block += insn->op == UG_OP_LABEL && insn->offset;
        if (is_fusible_sum(insn)) {
            append_sum(pass, *insn, products, block);
            continue;
        }
        uint32_t result = is_float_op(insn, UG_FN_MUL) ? insn->regs[0] : 0;
        if (result && (insn->flags & UG_FUSIBLE) && usage.writes[result] == 1 &&
            products[result].summed == usage.reads[result]) {
            products[result].block = block;
            for (size_t k = 0; k < 2; k++)
                products[result].factors[k] =
                    append_step(pass, (struct ug_insn){.op = UG_OP_MOV}, ug_sources(insn)[k]);
        }
        UG_PUSH(pass->arena, pass->body->code, *insn);
    }
}

void ug_mark_swap_loops(struct ug_pass *pass)
{
    bool *expected = UG_NEW(&pass->scratch, bool, pass->body->values.count);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t at = pass->body->code.count; at--;) {
            struct ug_insn *insn = &pass->body->code.items[at];
            bool swaps = insn->op == UG_OP_ATOMIC && insn->mode == UG_MODE_CAS;
            if (insn->op == UG_OP_LOAD && insn->dst_count == 1 && expected[insn->regs[0]])
                insn->flags |= UG_STRONG;
            if (swaps || (insn->op == UG_OP_MOV && expected[insn->regs[0]])) {
                grew |= !expected[ug_sources(insn)[swaps]];
                expected[ug_sources(insn)[swaps]] = true;
            }
        }
    }
}

static bool is_warned(const struct ug_program *program, struct ug_place place)
{
    UG_EACH (warning, program->warnings)
        if (warning->place.file == place.file && warning->place.line == place.line)
            return true;
    return false;
}

void ug_warn_of_promotions(struct ug_pass *pass)
{
    struct ug_insn **writers = single_writers(pass, ug_count_usage(pass));
    UG_EACH (insn, pass->body->code) {
        if (insn->op != UG_OP_FLOAT || insn->type != UG_DOUBLE || insn->mode > UG_FN_DIV ||
            !insn->site)
            continue;
        for (int side = 0; side < 2; side++) {
            const struct ug_insn *widening = writers[ug_sources(insn)[side]];
            struct ug_value other = pass->body->values.items[ug_sources(insn)[!side]];
            struct ug_place place = pass->program->sites.items[insn->site];
            if (is_float_op(widening, UG_FN_CONVERT) && widening->from == UG_FLOAT &&
                widening->site == insn->site && other.kind == UG_VALUE_LITERAL &&
                !is_warned(pass->program, place))
                ug_finding_add(pass->arena, &pass->program->warnings, UG_CAUSE_PROMOTION, place,
                               "the double constant %.15g makes this float expression double",
                               ug_double_of(other.bits))
                    ->hint =
                    "add the suffix f unless you want double here, which most GPUs are slow at";
        }
    }
}
