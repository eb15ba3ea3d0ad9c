#include "reference/amend/bench.h"

#include <stdlib.h>

#include "reference/number/function.h"

enum {
    NEAREST_INTS = 10, /* variables that are tried, besides the arguments */
    NEAREST_FLOATS = 5,
    LARGEST_NUMBER = 1 << 16, /* that is taken for a size, and not for an address or a mask */
};

void ug_offer(struct ug_bench *bench, int rarity, struct ug_amendment amendment)
{
    const struct ug_outline *outline = bench->outline;
    amendment.function = outline->function->index;
    amendment.at = (uint32_t)(bench->insn - outline->body->code.items);
    struct ug_proposed_change proposal = {amendment, ug_place_in(outline, bench->insn),
                                          .rarity = rarity + bench->surcharge,
                                          .decides = ug_op_is(bench->insn, UG_TESTS)};
    UG_PUSH(outline->arena, *bench->proposals, proposal);
    proposal.amendment.repeats = true;
    if (bench->has_twin)
        UG_PUSH(outline->arena, *bench->proposals, proposal);
}

void ug_offer_operation(struct ug_bench *bench, int rarity, enum ug_op op, int mode)
{
    ug_offer(bench, rarity, (struct ug_amendment){UG_OTHER_OPERATION, .op = op, mode});
}

static void offer_term(struct ug_bench *bench, int rarity, size_t operand, struct ug_term term)
{
    ug_offer(bench, rarity,
             (struct ug_amendment){UG_REPLACE_OPERAND, .operand = operand, .term = term});
}

void ug_offer_extension(struct ug_bench *bench, int rarity, size_t operand, enum ug_sort sort,
                        enum ug_op op, int mode, struct ug_term term)
{
    static const enum ug_type types[] = {[UG_AN_INT] = UG_INT32,
                                         [UG_A_LONG] = UG_INT64,
                                         [UG_A_FLOAT] = UG_FLOAT,
                                         [UG_A_DOUBLE] = UG_DOUBLE};
    ug_offer(bench, rarity,
             (struct ug_amendment){operand == UG_ITS_RESULT ? UG_EXTEND_RESULT : UG_EXTEND_OPERAND,
                                   .operand = operand, op, mode, types[sort], .term = term});
}

struct ug_term ug_number_term(int64_t value)
{
    return (struct ug_term){UG_TERM_NUMBER, value};
}

static bool is_small(int64_t value)
{
    return value >= -LARGEST_NUMBER && value <= LARGEST_NUMBER;
}

bool ug_is_whole_sort(enum ug_sort sort)
{
    return sort == UG_AN_INT || sort == UG_A_LONG;
}

bool ug_is_real_sort(enum ug_sort sort)
{
    return sort == UG_A_FLOAT || sort == UG_A_DOUBLE;
}

size_t ug_peers(const struct ug_bench *bench, enum ug_sort sort, struct ug_term *terms)
{
    size_t count = 0, left = ug_is_real_sort(sort) ? NEAREST_FLOATS : NEAREST_INTS;
    for (size_t k = 0; k < bench->variable_count; k++) {
        uint32_t reg = bench->variables[k];
        bool is_argument = bench->outline->registers[reg].is_argument;
        enum ug_sort own = ug_sort_of(bench->outline, reg);
        /* An argument that nothing uses is the likeliest of all, and has no sort. */
        if ((own != sort && (own || !is_argument)) || !(is_argument || left))
            continue;
        left -= !is_argument;
        terms[count++] = (struct ug_term){UG_TERM_REGISTER, reg};
    }
    return count;
}

static void vary_number(struct ug_bench *bench, size_t operand, int64_t value)
{
    int64_t others[] = {value - 1, value + 1, 2 * value, value % 2 ? value : value / 2};
    for (size_t k = 0; k < UG_COUNT(others); k++)
        if (k < 2 || llabs(others[k] - value) > 1)
            offer_term(bench, !k && value == 1 ? UG_WRONG_OPERATOR : UG_WRONG_NUMBER, operand,
                       ug_number_term(others[k]));
    for (size_t k = 0; k < bench->number_count; k++) {
        if (llabs(bench->numbers[k] - value) > 1)
            offer_term(bench, UG_ODD_VARIABLE, operand, ug_number_term(bench->numbers[k]));
        /* The compiler folds a sum of constants, with any slip in it. */
        for (int sign = -1; llabs(value) > 2 && sign <= 1; sign += 2)
            offer_term(bench, UG_ODD_TERM, operand,
                       ug_number_term(value + sign * bench->numbers[k]));
    }
    if (value)
        offer_term(bench, UG_ODD_OPERATOR, operand, ug_number_term(-value));
}

static void offer_specials(struct ug_bench *bench, size_t operand, const struct ug_insn *maker)
{
    bool is_special = maker && maker->op == UG_OP_SPECIAL;
    for (int special = 0; special < 3 * (UG_SPECIAL_GRID_SIZE + 1); special++) {
        int mode = special / 3, axis = special % 3;
        bool same_mode = is_special && mode == maker->mode,
             same_axis = is_special && axis == maker->offset;
        int rarity = same_mode ? UG_WRONG_AXIS : same_axis ? UG_WRONG_VARIABLE : UG_ODD_TERM;
        if (!(same_mode && same_axis) && (bench->specials >> special & 1 || same_axis))
            offer_term(bench, rarity, operand, (struct ug_term){UG_TERM_SPECIAL, special});
    }
}

void ug_vary_leaf(struct ug_bench *bench, size_t operand, enum ug_sort sort)
{
    const struct ug_outline *outline = bench->outline;
    uint32_t reg = ug_named_root_of(outline, ug_sources(bench->insn)[operand]);
    const char *name = outline->registers[reg].name;
    const struct ug_insn *maker = name ? NULL : ug_maker_of(outline, reg);
    int64_t value;
    bool is_number = ug_number_in(outline, reg, &value);
    if (is_number ? !ug_is_whole_sort(sort) || !is_small(value)
                  : !name && !(maker && maker->op == UG_OP_SPECIAL))
        return;
    if (is_number)
        vary_number(bench, operand, value);
    if (sort == UG_AN_INT)
        offer_specials(bench, operand, maker);
    struct ug_term terms[UG_MOST_VARIABLES];
    for (size_t k = 0, count = ug_peers(bench, sort, terms); k < count; k++) {
        const struct ug_register_facts *other = &outline->registers[terms[k].number];
        bool is_alike = name && ug_is_whole_sort(sort);
        if (other->name != name)
            offer_term(bench,
                       is_alike ? UG_WRONG_VARIABLE +
                                      (other->is_argument != outline->registers[reg].is_argument)
                                : UG_ODD_VARIABLE,
                       operand, terms[k]);
    }
    for (size_t k = 0; !is_number && ug_is_whole_sort(sort) && k < bench->number_count; k++)
        offer_term(bench, UG_ODD_VARIABLE, operand, ug_number_term(bench->numbers[k]));
}

static void add_one(struct ug_bench *bench, size_t operand, enum ug_sort sort)
{
    ug_offer_extension(bench, UG_MISSING_ONE, operand, sort, UG_OP_ADD, 0, ug_number_term(1));
    ug_offer_extension(bench, UG_MISSING_ONE, operand, sort, UG_OP_SUB, 0, ug_number_term(1));
}

/* A term or a factor that was left out. */
static void add_terms(struct ug_bench *bench, size_t operand, enum ug_sort sort, enum ug_op op,
                      int rarity)
{
    struct ug_term terms[UG_MOST_VARIABLES];
    for (size_t k = 0, count = ug_peers(bench, sort, terms); k < count; k++)
        ug_offer_extension(bench, rarity, operand, sort, op, 0, terms[k]);
    for (size_t k = 0; k < bench->number_count; k++)
        ug_offer_extension(bench, rarity, operand, sort, op, 0, ug_number_term(bench->numbers[k]));
    if (op == UG_OP_MUL || op == UG_OP_DIV)
        ug_offer_extension(bench, rarity, operand, sort, op, 0, ug_number_term(2));
    for (int special = 0; sort == UG_AN_INT && special < 32; special++)
        if (bench->specials >> special & 1)
            ug_offer_extension(bench, rarity, operand, sort, op, 0,
                               (struct ug_term){UG_TERM_SPECIAL, special});
}

void ug_extend_expression(struct ug_bench *bench, size_t operand, enum ug_sort sort, int rarity)
{
    add_one(bench, operand, sort);
    add_terms(bench, operand, sort, UG_OP_ADD, rarity);
    add_terms(bench, operand, sort, UG_OP_MUL, rarity + 1);
    add_terms(bench, operand, sort, UG_OP_SUB, rarity + 2);
}

void ug_vary_operand(struct ug_bench *bench, size_t operand, enum ug_sort sort)
{
    const struct ug_outline *outline = bench->outline;
    const struct ug_insn *insn = bench->insn;
    uint32_t reg = ug_sources(insn)[operand];
    int64_t value;
    bool is_number = ug_number_in(outline, reg, &value);
    sort = sort ? sort : ug_sort_of(outline, reg);
    sort = sort || !is_number ? sort : UG_AN_INT;
    if (!sort || sort == UG_A_TRUTH)
        return;
    ug_vary_leaf(bench, operand, sort);
    if (!ug_is_whole_sort(sort) || (is_number && !is_small(value)))
        return;
    bool is_index = insn->op == UG_OP_RESIZE ||
                    (insn->dst_count && outline->registers[insn->regs[0]].is_scaled_offset);
    if (insn->op == UG_OP_ADD || insn->op == UG_OP_SUB)
        add_terms(bench, operand, sort, UG_OP_MUL, UG_MISSING_TERM + is_number);
    else if (is_index || insn->op == UG_OP_MOV)
        ug_extend_expression(bench, operand, sort, UG_MISSING_TERM);
    else if (!is_number)
        ug_extend_expression(bench, operand, sort, UG_ODD_TERM);
}

static void offer_real_bound(struct ug_bench *bench, enum ug_sort sort, int function, double bound)
{
    uint64_t bits = sort == UG_A_FLOAT ? ug_float_bits((float)bound) : ug_double_bits(bound);
    ug_offer_extension(bench, UG_MISSING_BOUND, UG_ITS_RESULT, sort, UG_OP_FLOAT, function,
                       ug_number_term((int64_t)bits));
}

void ug_clamp_result(struct ug_bench *bench, enum ug_sort sort)
{
    struct ug_term terms[UG_MOST_VARIABLES];
    if (ug_is_real_sort(sort)) {
        offer_real_bound(bench, sort, UG_FN_MAX, 0);
        for (size_t k = 0; k < bench->lost->count; k++) {
            offer_real_bound(bench, sort, UG_FN_MAX, bench->lost->items[k]);
            offer_real_bound(bench, sort, UG_FN_MAX, -bench->lost->items[k]);
            offer_real_bound(bench, sort, UG_FN_MIN, bench->lost->items[k]);
        }
        return;
    }
    for (int least = 0; least <= 1; least++)
        ug_offer_extension(bench, UG_MISSING_BOUND, UG_ITS_RESULT, sort, UG_OP_MAX, 0,
                           ug_number_term(least));
    for (size_t k = 0, count = ug_peers(bench, sort, terms); k < count; k++)
        ug_offer_extension(bench, UG_MISSING_TERM, UG_ITS_RESULT, sort, UG_OP_MIN, 0, terms[k]);
}

void ug_take_stock(struct ug_bench *bench, uint32_t axes)
{
    const struct ug_outline *outline = bench->outline;
    bench->specials = axes | axes << 3 | axes << 6;
    UG_EACH (insn, outline->body->code) {
        if (insn->op == UG_OP_SPECIAL && insn->mode <= UG_SPECIAL_GRID_SIZE)
            bench->specials |= 1U << (3 * insn->mode + insn->offset);
        if (!ug_op_is(insn, UG_ON_INTEGERS) || outline->registers[insn->regs[0]].is_scaled_offset ||
            ug_sort_of(outline, insn->regs[0]) == UG_A_POINTER)
            continue;
        for (size_t k = 0; k < insn->src_count && bench->number_count < UG_MOST_NUMBERS; k++) {
            int64_t value;
            bool is_new = ug_number_in(outline, ug_sources(insn)[k], &value) && value > 2 &&
                          value <= LARGEST_NUMBER;
            for (size_t n = 0; is_new && n < bench->number_count; n++)
                is_new = bench->numbers[n] != value;
            if (is_new)
                bench->numbers[bench->number_count++] = value;
        }
    }
}
