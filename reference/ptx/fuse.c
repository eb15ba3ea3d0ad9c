/* reference/ptx/fuse.c: fuses multiplications into sums where ptxas does.
 *
 * The rule is measured (tests/fidelity/fusing.txt). Every use of the product must be a sum in the
 * same basic block with the same .ftz, perhaps after a negation. Where two products meet, one that
 * is used once shuts the other out everywhere; or else the left one does, from there on. */
#include "reference/number/function.h"
#include "reference/ptx/passes.h"

struct product {
    const struct ug_insn *multiplication;
    uint32_t block;
    uint32_t uses, sums;
    uint32_t factors[2]; /* copies, since the originals may change before the sum */
    const struct ug_insn *shut_out_at;
};

/* What a register holds. */
struct term {
    struct product *product;
    bool negated;
};

static bool is_fusible(const struct ug_insn *insn, bool multiplies)
{
    return insn->op == UG_OP_FLOAT && (insn->flags & UG_FUSIBLE) &&
           (insn->mode == UG_FN_MUL) == multiplies;
}

static void note_sum(const struct ug_insn *sum, const struct term *terms, uint32_t block)
{
    struct product *sides[] = {terms[sum->regs[1]].product, terms[sum->regs[2]].product};
    for (int side = 0; side < 2 && sides[0] != sides[1]; side++)
        if (sides[side] && sides[side]->block == block &&
            !((sides[side]->multiplication->flags ^ sum->flags) & UG_FTZ))
            sides[side]->sums++;
}

/* ptxas expands a correctly rounded division or root into code that branches. */
static bool ends_block(const struct ug_insn *insn)
{
    if (insn->op == UG_OP_FLOAT)
        return insn->mode >= UG_FN_DIV && insn->mode <= UG_FN_SQRT && !(insn->flags & UG_APPROX);
    return insn->op == UG_OP_LABEL ? insn->offset
                                   : insn->op == UG_OP_BRANCH && !(insn->flags & UG_FUSIBLE);
}

static bool negates(const struct ug_body *body, const struct ug_insn *insn)
{
    return insn->mode == UG_FN_NEG ||
           (insn->mode == UG_FN_MUL && !ug_is_variable(body, insn->regs[2]) &&
            ug_decode(insn->type, body->values.items[insn->regs[2]].bits) == -1);
}

static struct term *find_terms(struct ug_pass *pass)
{
    struct ug_uses usage = ug_count_usage(pass);
    struct term *terms = UG_NEW(&pass->scratch, struct term, pass->body->values.count);
    uint32_t block = 0;
    UG_EACH (insn, pass->body->code) {
        block += ends_block(insn);
        if (is_fusible(insn, false))
            note_sum(insn, terms, block);
        if (insn->op != UG_OP_FLOAT || usage.writes[insn->regs[0]] != 1)
            continue;
        uint32_t result = insn->regs[0];
        struct term source = terms[insn->regs[1]];
        if (source.product && negates(pass->body, insn)) {
            terms[result] = (struct term){source.product, !source.negated};
            source.product->uses += usage.reads[result] - 1;
        } else if (is_fusible(insn, true)) {
            terms[result].product = UG_NEW(&pass->scratch, struct product, 1);
            *terms[result].product = (struct product){insn, block, usage.reads[result]};
        }
    }
    return terms;
}

static bool is_fused(const struct product *product, const struct ug_insn *at)
{
    return product && product->sums == product->uses &&
           (!product->shut_out_at || at < product->shut_out_at);
}

static void settle_rivals(struct ug_pass *pass, const struct term *terms)
{
    UG_EACH (insn, pass->body->code) {
        if (!is_fusible(insn, false))
            continue;
        struct product *left = terms[insn->regs[1]].product, *right = terms[insn->regs[2]].product;
        if (!is_fused(left, insn) || !is_fused(right, insn))
            continue;
        struct product *loser = left->uses > 1 && right->uses == 1 ? left : right;
        loser->shut_out_at = left->uses == 1 || right->uses == 1 ? loser->multiplication : insn;
    }
}

static uint32_t append_step(struct ug_pass *pass, struct ug_insn insn, uint32_t source)
{
    uint32_t regs[] = {ug_new_register(pass->arena, pass->body), source};
    return ug_append(pass->arena, pass->body, insn, 1, 1, regs)->regs[0];
}

static void fuse(struct ug_pass *pass, struct ug_insn *sum, int side, struct term term)
{
    struct ug_insn negation = {UG_OP_FLOAT, sum->type, sum->type, UG_FN_NEG, .site = sum->site};
    uint32_t x[] = {term.product->factors[0], term.product->factors[1], ug_sources(sum)[!side]};
    if (term.negated != (sum->mode == UG_FN_SUB && side))
        x[0] = append_step(pass, negation, x[0]);
    if (sum->mode == UG_FN_SUB && !side)
        x[2] = append_step(pass, negation, x[2]);
    struct ug_insn fused = *sum;
    fused.mode = UG_FN_FMA;
    fused.flags &= ~UG_FUSIBLE;
    ug_rewrite(pass, sum, fused, 3, x);
}

void ug_contract(struct ug_pass *pass)
{
    const struct term *terms = find_terms(pass);
    settle_rivals(pass, terms);
    struct ug_insns code = ug_take_code(pass->body);
    UG_EACH (insn, code) {
        struct product *made = is_fusible(insn, true) ? terms[insn->regs[0]].product : NULL;
        for (int k = 0; k < 2 && is_fused(made, insn) && made->multiplication == insn; k++)
            made->factors[k] = append_step(pass, (struct ug_insn){UG_OP_MOV}, ug_sources(insn)[k]);
        for (int side = 0; side < 2 && is_fusible(insn, false); side++)
            if (is_fused(terms[ug_sources(insn)[side]].product, insn))
                fuse(pass, insn, side, terms[ug_sources(insn)[side]]);
        UG_PUSH(pass->arena, pass->body->code, *insn);
    }
}
