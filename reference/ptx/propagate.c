/* reference/ptx/propagate.c: replaces each instruction by a cheaper one where what is known of its
 * sources allows. What is known: registers with a single write, and everything since the last
 * label. */
#include "reference/number/function.h"
#include "reference/ptx/passes.h"

enum { REMEMBERED = 256 };

struct knowledge {
    struct ug_pass *pass;
    struct ug_uses usage;
    size_t registers;     /* that existed at the start; later ones are constants */
    uint32_t *written_at; /* positions count from 1 */
    uint32_t now, label_at;
    uint32_t recent[REMEMBERED]; /* results, by a hash of their instruction */
};

static struct ug_value value_of(const struct knowledge *known, uint32_t reg)
{
    return known->pass->body->values.items[reg];
}

static bool is_number(const struct knowledge *known, uint32_t reg)
{
    uint32_t kind = value_of(known, reg).kind;
    return kind == UG_VALUE_CONSTANT || kind == UG_VALUE_LITERAL;
}

static bool equals(const struct knowledge *known, uint32_t reg, uint64_t bits)
{
    return is_number(known, reg) && value_of(known, reg).bits == bits;
}

static uint32_t number(struct knowledge *known, uint64_t bits)
{
    return ug_constant(known->pass->arena, known->pass->body, bits);
}

/* The instruction that gave `reg` its present value, if that is certain. */
static struct ug_insn *writer_of(const struct knowledge *known, uint32_t reg)
{
    uint32_t at = reg < known->registers ? known->written_at[reg] : 0;
    if (!at || (at <= known->label_at && known->usage.writes[reg] != 1))
        return NULL;
    return &known->pass->body->code.items[at - 1];
}

/* The same, if it is an `op` whose sources still hold what they held then. */
static const struct ug_insn *definition(const struct knowledge *known, uint32_t reg, enum ug_op op)
{
    const struct ug_insn *insn = writer_of(known, reg);
    if (!insn || insn->op != op)
        return NULL;
    uint32_t at = known->written_at[reg];
    for (size_t k = 0; k < insn->src_count; k++) {
        uint32_t source = ug_sources(insn)[k];
        if (source < known->registers && known->usage.writes[source] > (source != reg) &&
            (at <= known->label_at || known->written_at[source] >= at))
            return NULL;
    }
    return insn;
}

static bool become_copy(struct knowledge *known, struct ug_insn *insn, uint32_t source)
{
    return ug_rewrite(known->pass, insn, (struct ug_insn){.op = UG_OP_MOV}, 1, &source);
}

static bool become_value(struct knowledge *known, struct ug_insn *insn, struct ug_value value)
{
    return become_copy(known, insn, ug_intern(known->pass->arena, known->pass->body, value));
}

static bool fold_numbers(struct knowledge *known, struct ug_insn *insn)
{
    uint64_t x[4] = {0};
    for (size_t k = 0; k < insn->src_count; k++) {
        if (!is_number(known, ug_sources(insn)[k]))
            return false;
        x[k] = value_of(known, ug_sources(insn)[k]).bits;
    }
    return become_copy(known, insn, number(known, ug_integer_result(insn, x)));
}

static bool is_truth_value(const struct knowledge *known, uint32_t reg)
{
    const struct ug_insn *insn = writer_of(known, reg);
    return insn &&
           (ug_op_is(insn, UG_TESTS) || (ug_op_is(insn, UG_BITWISE) && insn->type == UG_UINT8));
}

static bool become_negation(struct knowledge *known, struct ug_insn *insn, uint32_t truth)
{
    const struct ug_insn *test = definition(known, truth, UG_OP_COMPARE);
    test = test ? test : definition(known, truth, UG_OP_FLOAT_COMPARE);
    if (!test)
        return ug_rewrite(known->pass, insn, (struct ug_insn){.op = UG_OP_XOR, .type = UG_UINT8}, 2,
                          (uint32_t[]){truth, number(known, 1)});
    struct ug_insn opposite = *test;
    opposite.mode ^= test->op == UG_OP_COMPARE ? 7 : 15;
    insn->site = test->site;
    return ug_rewrite(known->pass, insn, opposite, 2, ug_sources(test));
}

static bool fold_comparison(struct knowledge *known, struct ug_insn *insn, const uint32_t *x)
{
    bool unequal = insn->mode == (UG_LESS | UG_GREATER), with_zero = equals(known, x[1], 0);
    if (!is_truth_value(known, x[0]) || !(unequal || insn->mode == UG_EQUAL) ||
        !(with_zero || equals(known, x[1], 1)))
        return false;
    return unequal == with_zero ? become_copy(known, insn, x[0])
                                : become_negation(known, insn, x[0]);
}

/* base + (index << shift), from the two or three instructions that spell it. */
static bool fold_index(struct knowledge *known, struct ug_insn *insn, uint32_t base,
                       uint32_t scaled)
{
    const struct ug_insn *shift = definition(known, scaled, UG_OP_SHL);
    const struct ug_insn *product = definition(known, scaled, UG_OP_MUL_WIDE);
    const struct ug_insn *scaling = shift ? shift : product;
    if (!scaling || ug_types[scaling->type].size != (shift ? 8 : 4) ||
        !is_number(known, ug_sources(scaling)[1]))
        return false;
    uint64_t by = value_of(known, ug_sources(scaling)[1]).bits;
    if (shift ? by >= 64 : !by || (by & (by - 1)) || by >> 31)
        return false;
    struct ug_insn as = {.op = UG_OP_INDEX, .type = UG_UINT64, .from = scaling->type};
    uint32_t index = ug_sources(scaling)[0];
    const struct ug_insn *widening = shift ? definition(known, index, UG_OP_RESIZE) : NULL;
    if (widening && widening->from == UG_INT32 && !widening->flags &&
        ug_types[widening->type].size == 8) {
        as.from = UG_INT32;
        index = ug_sources(widening)[0];
    }
    return ug_rewrite(
        known->pass, insn, as, 3,
        (uint32_t[]){base, index, number(known, shift ? by : (uint64_t)__builtin_ctzll(by))});
}

static bool fold_sum(struct knowledge *known, struct ug_insn *insn, uint32_t a, uint32_t b)
{
    struct ug_value address = value_of(known, a);
    if (equals(known, b, 0))
        return become_copy(known, insn, a);
    if (ug_types[insn->type].size == 8) {
        if (address.kind != UG_VALUE_LOCAL || !is_number(known, b))
            return fold_index(known, insn, a, b);
        address.bits += value_of(known, b).bits;
        return become_value(known, insn, address);
    }
    const struct ug_insn *product = definition(known, b, UG_OP_MUL);
    return product && product->type == insn->type && known->usage.reads[b] == 1 &&
           ug_rewrite(known->pass, insn, (struct ug_insn){.op = UG_OP_MAD, .type = insn->type}, 3,
                      (uint32_t[]){ug_sources(product)[0], ug_sources(product)[1], a});
}

static bool fold_resize(struct knowledge *known, struct ug_insn *insn, uint32_t x)
{
    int to = ug_types[insn->type].size, from = ug_types[insn->from].size;
    if (to < from)
        return ug_rewrite(known->pass, insn,
                          (struct ug_insn){.op = UG_OP_EXTRACT, .type = ug_unsigned_type(to)}, 1,
                          &x);
    return (to == from || !ug_types[insn->from].is_signed || is_truth_value(known, x)) &&
           become_copy(known, insn, x);
}

static bool fold_extract(struct knowledge *known, struct ug_insn *insn, uint32_t x)
{
    int size = ug_types[insn->type].size;
    const struct ug_insn *pack = definition(known, x, UG_OP_PACK), *writer = writer_of(known, x);
    struct ug_value value = value_of(known, x);
    if (is_number(known, x)) {
        value.bits = ug_truncate(value.bits >> 8 * insn->mode, insn->type);
        return become_value(known, insn, value);
    }
    if (pack && ug_types[pack->type].size == size && insn->mode <= size)
        return become_copy(known, insn, ug_sources(pack)[insn->mode / size]);
    bool fits = is_truth_value(known, x) ||
                (writer && (writer->op == UG_OP_LOAD || writer->op == UG_OP_EXTRACT) &&
                 ug_types[writer->type].size <= size);
    return !insn->mode && fits && become_copy(known, insn, x);
}

/* An integer constant that becomes a float is a literal like any other, if it fits. */
static bool fold_from_integer(struct knowledge *known, struct ug_insn *insn, uint32_t x)
{
    int64_t whole = (int64_t)ug_extend(value_of(known, x).bits, insn->from);
    int64_t limit = 1LL << ug_types[insn->type].precision;
    if (!is_number(known, x) || whole > limit ||
        whole < (ug_types[insn->from].is_signed ? -limit : 0))
        return false;
    return become_value(known, insn,
                        (struct ug_value){ug_encode(insn->type, (double)whole, 0, UG_NEAREST),
                                          .kind = whole ? UG_VALUE_LITERAL : UG_VALUE_CONSTANT});
}

static bool fold_value(struct knowledge *known, struct ug_insn *insn)
{
    const uint32_t *x = ug_sources(insn);
    if (ug_op_is(insn, UG_ON_INTEGERS) && (fold_numbers(known, insn) || insn->flags))
        return false;
    switch (insn->op) {
    case UG_OP_ADD:
        return fold_sum(known, insn, x[0], x[1]) || fold_sum(known, insn, x[1], x[0]);
    case UG_OP_MUL:
        return equals(known, x[1], 1) && become_copy(known, insn, x[0]);
    case UG_OP_SUB:
    case UG_OP_SHL:
        return equals(known, x[1], 0) && become_copy(known, insn, x[0]);
    case UG_OP_AND:
        return is_truth_value(known, x[0]) &&
               (equals(known, x[1], 1) || equals(known, x[1], 255)) &&
               become_copy(known, insn, x[0]);
    case UG_OP_XOR:
        return is_truth_value(known, x[0]) && equals(known, x[1], 1) &&
               become_negation(known, insn, x[0]);
    case UG_OP_COMPARE:
        return fold_comparison(known, insn, x);
    case UG_OP_RESIZE:
        return fold_resize(known, insn, x[0]);
    case UG_OP_EXTRACT:
        return fold_extract(known, insn, x[0]);
    case UG_OP_FROM_INTEGER:
        return fold_from_integer(known, insn, x[0]);
    case UG_OP_SELECT:
        if (is_number(known, x[2]))
            return become_copy(known, insn, x[value_of(known, x[2]).bits ? 0 : 1]);
        return equals(known, x[0], 1) && equals(known, x[1], 0) && become_copy(known, insn, x[2]);
    default:
        return false;
    }
}

static void fold_branch(struct knowledge *known, struct ug_insn *insn)
{
    const struct ug_insn *negation = definition(known, insn->regs[0], UG_OP_XOR);
    if (negation && negation->type == UG_UINT8 && equals(known, ug_sources(negation)[1], 1)) {
        insn->regs[0] = ug_sources(negation)[0];
        insn->flags ^= UG_NEGATED;
    }
    if (!is_number(known, insn->regs[0]))
        return;
    const struct ug_chart *chart = &known->pass->function->chart;
    bool is_taken = equals(known, insn->regs[0], 0) == ((insn->flags & UG_NEGATED) != 0);
    /* In an inlined copy the constant may be this call's alone, and the way must still be noted. */
    if (insn->way > chart->entry && insn->way < chart->end_way) {
        known->pass->program->ways.items[insn->way ^ is_taken].is_impossible = true;
        insn->way = 0;
    }
    if (is_taken)
        insn->src_count = 0;
    else if (ug_has_way(insn))
        *insn = ug_note_of(insn->way ^ 1, insn->site);
    else
        ug_delete(insn);
}

static void fold_address(struct knowledge *known, struct ug_insn *insn)
{
    const struct ug_insn *sum = definition(known, ug_sources(insn)[0], UG_OP_ADD);
    if (sum && ug_types[sum->type].size == 8 && is_number(known, ug_sources(sum)[1])) {
        ug_sources(insn)[0] = ug_sources(sum)[0];
        insn->offset = (int64_t)(insn->offset + value_of(known, ug_sources(sum)[1]).bits);
    }
}

static void reuse_earlier(struct knowledge *known, struct ug_insn *insn)
{
    uint32_t hash = insn->op * 31U + insn->mode * 7U + (uint32_t)insn->offset;
    for (size_t k = 0; k < insn->src_count; k++)
        hash = hash * 0x9e3779b1U + ug_sources(insn)[k];
    uint32_t *recent = &known->recent[(hash ^ hash >> 16) % REMEMBERED];
    const struct ug_insn *twin = definition(known, *recent, insn->op);
    if (twin && known->written_at[*recent] > known->label_at && twin->type == insn->type &&
        twin->from == insn->from && twin->mode == insn->mode && twin->flags == insn->flags &&
        twin->offset == insn->offset && twin->src_count == insn->src_count &&
        memcmp(ug_sources(twin), ug_sources(insn), insn->src_count * sizeof(uint32_t)) == 0)
        become_copy(known, insn, *recent);
    else
        *recent = insn->regs[0];
}

static void mark_floats_from_arithmetic(struct knowledge *known, const struct ug_insn *insn)
{
    for (size_t k = 0; k < insn->src_count; k++) {
        struct ug_insn *writer = writer_of(known, ug_sources(insn)[k]);
        if (writer && ug_op_is(writer, UG_ARITHMETIC))
            writer->flags |= UG_MAKES_FLOAT;
    }
}

static void improve(struct knowledge *known, struct ug_insn *insn)
{
    /* A second use of a copy's source would keep the copy from being coalesced. */
    for (size_t k = 0; k < insn->src_count && insn->op != UG_OP_NOTE_WAY; k++) {
        const struct ug_insn *copy = definition(known, ug_sources(insn)[k], UG_OP_MOV);
        if (copy)
            ug_sources(insn)[k] = copy->regs[1];
    }
    if (insn->op == UG_OP_BRANCH && insn->src_count)
        fold_branch(known, insn);
    else if (ug_op_is(insn, UG_ACCESSES))
        fold_address(known, insn);
    else if (insn->op == UG_OP_FLOAT)
        mark_floats_from_arithmetic(known, insn);
    else if (ug_op_is(insn, UG_PURE))
        fold_value(known, insn);
    bool is_steady = insn->op == UG_OP_SPECIAL && insn->mode < UG_SPECIAL_ACTIVE;
    if (ug_op_is(insn, UG_ON_INTEGERS) || is_steady)
        reuse_earlier(known, insn);
}

void ug_propagate(struct ug_pass *pass)
{
    struct knowledge known = {pass, ug_count_usage(pass), pass->body->values.count,
                              UG_NEW(&pass->scratch, uint32_t, pass->body->values.count)};
    UG_EACH (insn, pass->body->code) {
        known.now++;
        if (insn->op == UG_OP_LABEL && insn->offset)
            known.label_at = known.now;
        improve(&known, insn);
        for (size_t k = 0; k < insn->dst_count; k++)
            known.written_at[insn->regs[k]] = known.now;
    }
}
