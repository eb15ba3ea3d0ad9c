/* reference/ptx/cleanup.c: passes that remove instructions and spills. */
#include "reference/ptx/passes.h"

enum { MAX_SCALARISED_BYTES = 512, MAX_COALESCE_DISTANCE = 24 };

struct ug_uses ug_count_usage(struct ug_pass *pass)
{
    const struct ug_body *body = pass->body;
    struct ug_uses usage = {UG_NEW(&pass->scratch, uint32_t, body->values.count),
                            UG_NEW(&pass->scratch, uint32_t, body->values.count)};
    for (uint32_t reg = 1; reg <= body->param_count; reg++)
        usage.writes[reg]++;
    UG_EACH (insn, body->code)
        for (size_t k = 0; k < (size_t)insn->dst_count + insn->src_count; k++)
            (k < insn->dst_count ? usage.writes : usage.reads)[insn->regs[k]]++;
    return usage;
}

bool ug_rewrite(struct ug_pass *pass, struct ug_insn *insn, struct ug_insn as, size_t count,
                const uint32_t *sources)
{
    uint32_t regs[4] = {insn->regs[0]};
    for (size_t k = 0; k < count; k++)
        regs[1 + k] = sources[k];
    as.site = insn->site;
    as.dst_count = 1;
    as.src_count = (uint8_t)count;
    as.regs = ug_copy(pass->arena, regs, (1 + count) * sizeof *regs);
    *insn = as;
    return true;
}

void ug_remove_dead(struct ug_pass *pass)
{
    struct ug_uses usage = ug_count_usage(pass);
    for (size_t at = pass->body->code.count; at--;) {
        struct ug_insn *insn = &pass->body->code.items[at];
        bool dead = ug_op_is(insn, UG_PURE);
        for (size_t k = 0; k < insn->dst_count; k++)
            dead &= !usage.reads[insn->regs[k]];
        if (!dead && !(insn->op == UG_OP_MOV && insn->regs[0] == insn->regs[1]))
            continue;
        for (size_t k = 0; k < insn->src_count; k++)
            usage.reads[ug_sources(insn)[k]]--;
        ug_delete(insn);
    }
}

static bool mentions(const struct ug_insn *insn, uint32_t reg)
{
    for (size_t k = 0; k < (size_t)insn->dst_count + insn->src_count; k++)
        if (insn->regs[k] == reg)
            return true;
    return false;
}

void ug_coalesce(struct ug_pass *pass)
{
    struct ug_uses usage = ug_count_usage(pass);
    struct ug_insn *code = pass->body->code.items;
    for (size_t at = 0; at < pass->body->code.count; at++) {
        if (code[at].op != UG_OP_MOV)
            continue;
        uint32_t to = code[at].regs[0], from = code[at].regs[1];
        if (usage.writes[from] != 1 || usage.reads[from] != 1)
            continue;
        for (size_t back = at; back-- && at - back < MAX_COALESCE_DISTANCE;) {
            struct ug_insn *insn = &code[back];
            if (insn->op == UG_OP_LABEL ? insn->offset != 0 : ug_op_is(insn, UG_MAY_LEAVE))
                break;
            if (insn->dst_count == 1 && insn->regs[0] == from) {
                insn->regs[0] = to;
                ug_delete(&code[at]);
                break;
            }
            if (mentions(insn, to))
                break;
        }
    }
}

/* For each byte of a local: the register of the piece that covers it, and that piece's extent. */
struct piece {
    uint32_t reg;
    uint16_t start, size;
};

struct local {
    struct piece *pieces;
    bool must_stay;
};

static bool is_access(const struct ug_insn *insn)
{
    return insn->op == UG_OP_LOAD || insn->op == UG_OP_STORE;
}

static size_t element_count(const struct ug_insn *insn)
{
    return insn->op == UG_OP_LOAD ? insn->dst_count : insn->src_count - 1U;
}

static void note_access(struct ug_pass *pass, struct local *local, const struct ug_insn *insn,
                        struct ug_value address)
{
    uint64_t limit = pass->program->locals.items[pass->body->slots.items[address.slot].object].size;
    uint64_t size = ug_types[insn->type].size, start = address.bits + insn->offset;
    local->must_stay |=
        limit > MAX_SCALARISED_BYTES || start > limit || start + size * element_count(insn) > limit;
    if (local->must_stay)
        return;
    local->pieces = local->pieces ? local->pieces : UG_NEW(&pass->scratch, struct piece, limit);
    for (size_t k = 0; k < element_count(insn); k++, start += size)
        for (struct piece *byte = &local->pieces[start]; byte < &local->pieces[start + size];
             byte++) {
            local->must_stay |= byte->size && (byte->start != start || byte->size != size);
            *byte = (struct piece){0, start, size};
        }
}

static struct local *survey_locals(struct ug_pass *pass)
{
    struct local *locals = UG_NEW(&pass->scratch, struct local, pass->body->slots.count);
    UG_EACH (insn, pass->body->code)
        for (size_t k = 0; k < insn->src_count; k++) {
            struct ug_value value = pass->body->values.items[ug_sources(insn)[k]];
            if (value.kind == UG_VALUE_LOCAL && k == 0 && is_access(insn))
                note_access(pass, &locals[value.slot], insn, value);
            else if (value.kind == UG_VALUE_LOCAL)
                locals[value.slot].must_stay = true;
        }
    return locals;
}

void ug_scalarise(struct ug_pass *pass)
{
    struct ug_body *body = pass->body;
    if (!body->slots.count)
        return;
    struct local *locals = survey_locals(pass);
    struct ug_insns code = ug_take_code(body);
    ug_expect_code(pass->arena, body, code.count);
    UG_EACH (insn, code) {
        struct ug_value address = body->values.items[is_access(insn) ? ug_sources(insn)[0] : 0];
        if (address.kind != UG_VALUE_LOCAL || locals[address.slot].must_stay) {
            UG_PUSH(pass->arena, body->code, *insn);
            continue;
        }
        struct piece *piece = &locals[address.slot].pieces[address.bits + insn->offset];
        for (size_t k = 0; k < element_count(insn); k++, piece += ug_types[insn->type].size) {
            piece->reg = piece->reg ? piece->reg : ug_new_register(pass->arena, body);
            if (insn->op == UG_OP_LOAD)
                ug_append_move(pass, insn->regs[k], piece->reg, insn->site);
            else
                ug_append_move(pass, piece->reg, insn->regs[1 + k], insn->site);
        }
    }
}
