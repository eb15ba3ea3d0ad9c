#include "reference/amend/propose.h"

#include <stdlib.h>

#include "reference/number/function.h"

enum {
    MOST_VARIABLES = 96, /* that are looked at, for one instruction */
    NEAREST_INTS = 10,   /* of those, that are tried besides the arguments */
    NEAREST_FLOATS = 5,
    LARGEST_NUMBER = 1 << 16, /* that is taken for a size, and not for an address or a mask */
    MOST_NUMBERS = 6,
    LOOKS_RIGHT = 3,
    RESULT = UINT8_MAX,
};

/* One instruction, and what could stand in it. */
struct bench {
    const struct ug_outline *outline;
    struct ug_proposals *proposals;
    const struct ug_insn *insn;
    bool has_twin;
    uint32_t variables[MOST_VARIABLES];
    size_t variable_count;
    int64_t numbers[MOST_NUMBERS]; /* the function's own, above 2 */
    size_t number_count;
    uint32_t specials; /* as bits: those that the function may have meant */
    int surcharge;     /* in rarity, for an operand that looks right */
};

static void offer(struct bench *bench, int rarity, struct ug_amendment amendment)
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

static void offer_operation(struct bench *bench, int rarity, enum ug_op op, int mode)
{
    offer(bench, rarity, (struct ug_amendment){UG_OTHER_OPERATION, .op = op, mode});
}

static void offer_term(struct bench *bench, int rarity, size_t operand, struct ug_term term)
{
    offer(bench, rarity,
          (struct ug_amendment){UG_REPLACE_OPERAND, .operand = operand, .term = term});
}

static void offer_extension(struct bench *bench, int rarity, size_t operand, enum ug_sort sort,
                            enum ug_op op, int mode, struct ug_term term)
{
    static const enum ug_type types[] = {[UG_AN_INT] = UG_INT32,
                                         [UG_A_LONG] = UG_INT64,
                                         [UG_A_FLOAT] = UG_FLOAT,
                                         [UG_A_DOUBLE] = UG_DOUBLE};
    offer(bench, rarity,
          (struct ug_amendment){operand == RESULT ? UG_EXTEND_RESULT : UG_EXTEND_OPERAND,
                                .operand = operand, op, mode, types[sort], .term = term});
}

static struct ug_term number(int64_t value)
{
    return (struct ug_term){UG_TERM_NUMBER, value};
}

static bool is_small(int64_t value)
{
    return value >= -LARGEST_NUMBER && value <= LARGEST_NUMBER;
}

static bool is_whole(enum ug_sort sort)
{
    return sort == UG_AN_INT || sort == UG_A_LONG;
}

static bool is_real(enum ug_sort sort)
{
    return sort == UG_A_FLOAT || sort == UG_A_DOUBLE;
}

/* Returns how many of the bench's variables of one sort are worth trying. */
static size_t peers(const struct bench *bench, enum ug_sort sort, struct ug_term *terms)
{
    size_t count = 0, left = is_real(sort) ? NEAREST_FLOATS : NEAREST_INTS;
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

static void vary_number(struct bench *bench, size_t operand, int64_t value)
{
    int64_t others[] = {value - 1, value + 1, 2 * value, value % 2 ? value : value / 2};
    for (size_t k = 0; k < UG_COUNT(others); k++)
        if (k < 2 || llabs(others[k] - value) > 1)
            offer_term(bench, !k && value == 1 ? UG_WRONG_OPERATOR : UG_WRONG_NUMBER, operand,
                       number(others[k]));
    for (size_t k = 0; k < bench->number_count; k++) {
        if (llabs(bench->numbers[k] - value) > 1)
            offer_term(bench, UG_ODD_VARIABLE, operand, number(bench->numbers[k]));
        /* The compiler folds a sum of constants, with any slip in it. */
        for (int sign = -1; llabs(value) > 2 && sign <= 1; sign += 2)
            offer_term(bench, UG_ODD_TERM, operand, number(value + sign * bench->numbers[k]));
    }
    if (value)
        offer_term(bench, UG_ODD_OPERATOR, operand, number(-value));
}

static void offer_specials(struct bench *bench, size_t operand, const struct ug_insn *maker)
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

/* Another name or number, where the source has one. */
static void vary_leaf(struct bench *bench, size_t operand, enum ug_sort sort)
{
    const struct ug_outline *outline = bench->outline;
    uint32_t reg = ug_named_root_of(outline, ug_sources(bench->insn)[operand]);
    const char *name = outline->registers[reg].name;
    const struct ug_insn *maker = name ? NULL : ug_maker_of(outline, reg);
    int64_t value;
    bool is_number = ug_number_in(outline, reg, &value);
    if (is_number ? !is_whole(sort) || !is_small(value)
                  : !name && !(maker && maker->op == UG_OP_SPECIAL))
        return;
    if (is_number)
        vary_number(bench, operand, value);
    if (sort == UG_AN_INT)
        offer_specials(bench, operand, maker);
    struct ug_term terms[MOST_VARIABLES];
    for (size_t k = 0, count = peers(bench, sort, terms); k < count; k++) {
        const struct ug_register_facts *other = &outline->registers[terms[k].number];
        bool is_alike = name && is_whole(sort);
        if (other->name != name)
            offer_term(bench,
                       is_alike ? UG_WRONG_VARIABLE +
                                      (other->is_argument != outline->registers[reg].is_argument)
                                : UG_ODD_VARIABLE,
                       operand, terms[k]);
    }
    for (size_t k = 0; !is_number && is_whole(sort) && k < bench->number_count; k++)
        offer_term(bench, UG_ODD_VARIABLE, operand, number(bench->numbers[k]));
}

static void add_one(struct bench *bench, size_t operand, enum ug_sort sort)
{
    offer_extension(bench, UG_MISSING_ONE, operand, sort, UG_OP_ADD, 0, number(1));
    offer_extension(bench, UG_MISSING_ONE, operand, sort, UG_OP_SUB, 0, number(1));
}

/* A term or a factor that was left out. */
static void add_terms(struct bench *bench, size_t operand, enum ug_sort sort, enum ug_op op,
                      int rarity)
{
    struct ug_term terms[MOST_VARIABLES];
    for (size_t k = 0, count = peers(bench, sort, terms); k < count; k++)
        offer_extension(bench, rarity, operand, sort, op, 0, terms[k]);
    for (size_t k = 0; k < bench->number_count; k++)
        offer_extension(bench, rarity, operand, sort, op, 0, number(bench->numbers[k]));
    if (op == UG_OP_MUL || op == UG_OP_DIV)
        offer_extension(bench, rarity, operand, sort, op, 0, number(2));
    for (int special = 0; sort == UG_AN_INT && special < 32; special++)
        if (bench->specials >> special & 1 && (op != UG_OP_MUL || special / 3 % 2))
            offer_extension(bench, rarity, operand, sort, op, 0,
                            (struct ug_term){UG_TERM_SPECIAL, special});
}

/* The whole of an index, a bound, an argument or a variable's value. */
static void extend_expression(struct bench *bench, size_t operand, enum ug_sort sort, int rarity)
{
    add_one(bench, operand, sort);
    add_terms(bench, operand, sort, UG_OP_ADD, rarity);
    add_terms(bench, operand, sort, UG_OP_MUL, rarity + 1);
    add_terms(bench, operand, sort, UG_OP_SUB, rarity + 2);
}

static void vary_operand(struct bench *bench, size_t operand, enum ug_sort sort)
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
    vary_leaf(bench, operand, sort);
    if (!is_whole(sort) || (is_number && !is_small(value)))
        return;
    bool is_index = insn->op == UG_OP_RESIZE ||
                    (insn->dst_count && outline->registers[insn->regs[0]].is_scaled_offset);
    if (insn->op == UG_OP_ADD || insn->op == UG_OP_SUB)
        add_terms(bench, operand, sort, UG_OP_MUL, UG_MISSING_TERM + is_number);
    else if (is_index || insn->op == UG_OP_MOV)
        extend_expression(bench, operand, sort, UG_MISSING_TERM);
    else if (!is_number)
        extend_expression(bench, operand, sort, UG_ODD_TERM);
}

static void vary_comparison(struct bench *bench)
{
    const struct ug_insn *insn = bench->insn;
    int order = insn->mode & 7, rest = insn->mode & ~7;
    if (order == UG_EQUAL || order == (UG_LESS | UG_GREATER)) {
        offer_operation(bench, UG_ODD_OPERATOR, insn->op, insn->mode ^ UG_LESS);
        offer_operation(bench, UG_ODD_OPERATOR, insn->op, insn->mode ^ UG_GREATER);
        offer_operation(bench, UG_WRONG_NUMBER, insn->op, insn->mode ^ 7);
    } else {
        offer_operation(bench, UG_WRONG_OPERATOR, insn->op, insn->mode ^ UG_EQUAL);
        offer_operation(bench, UG_WRONG_NUMBER, insn->op, insn->mode ^ (UG_LESS | UG_GREATER));
    }
    offer_operation(bench, UG_ODD_OPERATOR, insn->op, rest);
    offer_operation(bench, UG_ODD_OPERATOR, insn->op, rest | 7);
}

static void offer_to_keep(struct bench *bench, size_t operand)
{
    int64_t other;
    bool drops_number = !ug_op_is(bench->insn, UG_ON_FLOATS) && bench->insn->src_count > 1 &&
                        ug_number_in(bench->outline, ug_sources(bench->insn)[!operand], &other);
    offer(bench,
          !drops_number               ? UG_STRAY_TERM
          : other == 1 || other == -1 ? UG_STRAY_ONE
                                      : UG_STRAY_NUMBER,
          (struct ug_amendment){UG_KEEP_OPERAND, .operand = operand});
}

/* What is written for what, and how often. */
static const struct confusion {
    uint8_t op, mode, meant, meant_mode, rarity;
} confusions[] = {
    {UG_OP_ADD, 0, UG_OP_SUB, 0, UG_WRONG_OPERATOR},
    {UG_OP_SUB, 0, UG_OP_ADD, 0, UG_WRONG_OPERATOR},
    {UG_OP_MIN, 0, UG_OP_MAX, 0, UG_WRONG_OPERATOR},
    {UG_OP_MAX, 0, UG_OP_MIN, 0, UG_WRONG_OPERATOR},
    {UG_OP_DIV, 0, UG_OP_REM, 0, UG_WRONG_NUMBER},
    {UG_OP_REM, 0, UG_OP_DIV, 0, UG_WRONG_NUMBER},
    {UG_OP_SHL, 0, UG_OP_SHR, 0, UG_WRONG_NUMBER},
    {UG_OP_SHR, 0, UG_OP_SHL, 0, UG_WRONG_NUMBER},
    {UG_OP_AND, 0, UG_OP_OR, 0, UG_WRONG_NUMBER},
    {UG_OP_OR, 0, UG_OP_AND, 0, UG_WRONG_NUMBER},
    {UG_OP_ADD, 0, UG_OP_MUL, 0, UG_ODD_OPERATOR},
    {UG_OP_MUL, 0, UG_OP_ADD, 0, UG_ODD_OPERATOR},
    {UG_OP_MUL, 0, UG_OP_DIV, 0, UG_ODD_OPERATOR},
    {UG_OP_DIV, 0, UG_OP_MUL, 0, UG_ODD_OPERATOR},
    {UG_OP_FLOAT, UG_FN_ADD, UG_OP_FLOAT, UG_FN_SUB, UG_WRONG_OPERATOR},
    {UG_OP_FLOAT, UG_FN_SUB, UG_OP_FLOAT, UG_FN_ADD, UG_WRONG_OPERATOR},
    {UG_OP_FLOAT, UG_FN_MIN, UG_OP_FLOAT, UG_FN_MAX, UG_WRONG_OPERATOR},
    {UG_OP_FLOAT, UG_FN_MAX, UG_OP_FLOAT, UG_FN_MIN, UG_WRONG_OPERATOR},
    {UG_OP_FLOAT, UG_FN_MUL, UG_OP_FLOAT, UG_FN_DIV, UG_ODD_OPERATOR},
    {UG_OP_FLOAT, UG_FN_DIV, UG_OP_FLOAT, UG_FN_MUL, UG_ODD_OPERATOR},
};

static void vary_operator(struct bench *bench)
{
    const struct ug_insn *insn = bench->insn;
    enum ug_op op = ug_operation_of(insn);
    int fn = op == UG_OP_FLOAT ? insn->mode : -1;
    bool is_known = false;
    for (const struct confusion *row = confusions; row < confusions + UG_COUNT(confusions); row++) {
        if (row->op != op || (fn >= 0 && row->mode != fn))
            continue;
        offer_operation(bench, row->rarity, row->meant, row->meant_mode);
        is_known = true;
    }
    if (op == UG_OP_SUB || op == UG_OP_DIV || op == UG_OP_REM || fn == UG_FN_SUB || fn == UG_FN_DIV)
        offer(bench, UG_WRONG_OPERATOR, (struct ug_amendment){UG_SWAP_OPERANDS, .term = number(1)});
    for (size_t k = 0; k < (is_known ? 2U : fn == UG_FN_NEG || fn == UG_FN_ABS); k++)
        offer_to_keep(bench, k);
}

/* `a && b` is "result = 0; if (!a) skip; result = b", and `a || b` the same with 1 and `a`. */
static void flip_junction(struct bench *bench)
{
    const struct ug_outline *outline = bench->outline;
    const struct ug_insn *move = bench->insn - 1;
    int64_t value;
    for (; move > outline->body->code.items && move->op == UG_OP_MOV; move--)
        if (outline->registers[move->regs[0]].writes > 1 &&
            ug_number_in(outline, move->regs[1], &value) &&
            ug_sort_of(outline, move->regs[0]) == UG_A_TRUTH)
            offer(bench, UG_WRONG_OPERATOR,
                  (struct ug_amendment){UG_FLIP_JUNCTION,
                                        .term = number(move - outline->body->code.items)});
}

/* Whether a move is the source's own: `x = y`, or an arm of a `?:`. */
static bool is_assignment(const struct ug_outline *outline, const struct ug_insn *move)
{
    const struct ug_register_facts *to = &outline->registers[move->regs[0]];
    uint32_t source = ug_named_root_of(outline, move->regs[1]);
    const struct ug_register_facts *from = &outline->registers[source];
    return (to->name || to->writes > 1) && (!from->name || from->name != to->name) &&
           (from->name || !to->is_argument) && (from->name || from->writes <= 1 || to->name);
}

static void vary_assignment(struct bench *bench)
{
    const struct ug_outline *outline = bench->outline;
    const struct ug_insn *insn = bench->insn;
    enum ug_sort sort = ug_sort_of(outline, insn->regs[0]);
    vary_operand(bench, 0, sort);
    if (is_real(sort) && outline->registers[ug_named_root_of(outline, insn->regs[1])].name)
        offer_extension(bench, UG_WRONG_NUMBER, 0, sort, UG_OP_FLOAT, UG_FN_NEG, number(0));
}

static void vary_access(struct bench *bench)
{
    const struct ug_insn *insn = bench->insn;
    int64_t size = ug_types[insn->type].size;
    if (insn->offset)
        offer(bench,
              insn->offset == size || insn->offset == -size ? UG_STRAY_ONE + 1 : UG_WRONG_NUMBER,
              (struct ug_amendment){UG_SHIFT_ACCESS,
                                    .term = number(insn->offset > 0 ? -size : size)});
    offer(bench, insn->offset ? UG_WRONG_NUMBER : UG_MISSING_ONE + 1,
          (struct ug_amendment){UG_SHIFT_ACCESS, .term = number(insn->offset < 0 ? -size : size)});
}

/* Rows for columns, with the same stride or another. */
static void transpose_sum(struct bench *bench, enum ug_sort sort)
{
    const struct ug_outline *outline = bench->outline;
    struct ug_term terms[MOST_VARIABLES];
    size_t count = peers(bench, sort, terms);
    for (uint8_t side = 0; side < 2; side++) {
        const struct ug_insn *product =
            ug_maker_of(outline, ug_named_root_of(outline, ug_sources(bench->insn)[side]));
        for (uint8_t index = 0;
             product && product->op == UG_OP_MUL && product->site == bench->insn->site && index < 2;
             index++) {
            struct ug_amendment amendment = {
                UG_TRANSPOSE, .operand = side, .mode = index,
                .term = {UG_TERM_REGISTER, ug_sources(product)[!index]}};
            int64_t value;
            if (ug_number_in(outline, ug_sources(product)[index], &value) ||
                outline->registers[ug_sources(product)[index]].is_argument)
                continue;
            offer(bench, UG_WRONG_NUMBER, amendment);
            for (size_t k = 0; k < count; k++) {
                amendment.term = terms[k];
                if (outline->registers[terms[k].number].is_argument &&
                    ug_root_of(outline, terms[k].number) !=
                        ug_root_of(outline, ug_sources(product)[!index]))
                    offer(bench, UG_WRONG_VARIABLE + 1, amendment);
            }
        }
    }
}

/* The widening and scaling of an index are the compiler's. */
static void vary_address(struct bench *bench)
{
    const struct ug_outline *outline = bench->outline;
    const struct ug_insn *insn = bench->insn;
    const struct ug_insn *maker = ug_maker_of(outline, ug_named_root_of(outline, insn->regs[1]));
    if (ug_sort_of(outline, insn->regs[0]) != UG_A_POINTER) {
        if (!maker || maker->op != UG_OP_RESIZE)
            vary_operand(bench, 0, UG_UNSORTED);
    } else if (insn->op == UG_OP_ADD) {
        const struct ug_insn *subscripts[2];
        if (ug_two_subscripts(outline, insn, subscripts))
            offer(bench, UG_WRONG_NUMBER, (struct ug_amendment){UG_TRANSPOSE});
        vary_leaf(bench, 0, UG_A_POINTER);
        offer_operation(bench, UG_WRONG_NUMBER, UG_OP_SUB, 0);
    } else if (insn->op == UG_OP_SUB) {
        offer_operation(bench, UG_WRONG_OPERATOR, UG_OP_ADD, 0);
    }
}

static enum ug_sort real_sort(enum ug_type type)
{
    return type == UG_DOUBLE ? UG_A_DOUBLE : type == UG_FLOAT ? UG_A_FLOAT : UG_UNSORTED;
}

/* Whether argument k has the name that the callee gives its parameter `position`. */
static bool is_named_for(const struct bench *bench, size_t k, size_t position)
{
    const struct ug_outline *outline = bench->outline;
    const char *name =
        outline->registers[ug_named_root_of(outline, ug_sources(bench->insn)[k])].name;
    return name && bench->insn->callee && name == ug_parameter_name(bench->insn->callee, position);
}

static void vary_call(struct bench *bench)
{
    const struct ug_insn *insn = bench->insn;
    size_t count = insn->src_count - 1U;
    vary_operator(bench);
    for (size_t k = 0; k < count; k++) {
        enum ug_sort sort = ug_sort_of(bench->outline, ug_sources(insn)[k]);
        bench->surcharge = is_named_for(bench, k, k) ? LOOKS_RIGHT : 0;
        vary_operand(bench, k, UG_UNSORTED);
        for (size_t other = k + 1; sort && insn->callee && insn->callee->site && other < count;
             other++)
            if (ug_sort_of(bench->outline, ug_sources(insn)[other]) == sort)
                offer(bench,
                      is_named_for(bench, k, other) || is_named_for(bench, other, k) ? UG_STRAY_ONE
                      : is_named_for(bench, other, other)                            ? UG_STRAY_TERM
                                                          : UG_WRONG_NUMBER,
                      (struct ug_amendment){UG_SWAP_OPERANDS, .operand = k,
                                            .term = number((int64_t)other)});
    }
    bench->surcharge = 0;
}

static void vary_arithmetic(struct bench *bench)
{
    const struct ug_outline *outline = bench->outline;
    const struct ug_insn *insn = bench->insn;
    if (ug_op_is(insn, UG_TESTS) && insn->src_count == 2)
        vary_comparison(bench);
    else if (ug_sort_of(outline, insn->regs[0]) != UG_A_TRUTH)
        vary_operator(bench);
    if (insn->op == UG_OP_ADD && is_whole(ug_sort_of(outline, insn->regs[0])))
        transpose_sum(bench, ug_sort_of(outline, insn->regs[0]));
    for (size_t k = 0; k < insn->src_count; k++)
        vary_operand(bench, k, ug_op_is(insn, UG_ON_FLOATS) ? real_sort(insn->from) : UG_UNSORTED);
    if (insn->op == UG_OP_FLOAT_COMPARE && is_real(ug_sort_of(outline, insn->regs[1])))
        offer_extension(bench, UG_MISSING_ONE, 0, ug_sort_of(outline, insn->regs[1]), UG_OP_FLOAT,
                        UG_FN_ABS, number(0));
}

static void vary_instruction(struct bench *bench)
{
    const struct ug_outline *outline = bench->outline;
    const struct ug_insn *insn = bench->insn;
    const struct ug_register_facts *result =
        &outline->registers[insn->dst_count == 1 ? insn->regs[0] : 0];
    enum ug_sort sort = insn->dst_count == 1 ? ug_sort_of(outline, insn->regs[0]) : UG_UNSORTED;
    if (insn->op == UG_OP_MOV) {
        if (is_assignment(outline, insn))
            vary_assignment(bench);
        return;
    }
    if (insn->op == UG_OP_BRANCH && insn->src_count)
        flip_junction(bench);
    else if (ug_op_is(insn, UG_ACCESSES))
        vary_access(bench);
    else if (ug_op_is(insn, UG_ON_INTEGERS) && (sort == UG_A_POINTER || result->is_scaled_offset))
        vary_address(bench);
    else if (ug_op_is(insn, UG_ON_INTEGERS | UG_ON_FLOATS))
        vary_arithmetic(bench);
    else if (insn->op == UG_OP_CALL)
        vary_call(bench);
    if ((insn->op == UG_OP_STORE || insn->op == UG_OP_ATOMIC) && insn->src_count > 1)
        vary_operand(bench, 1, real_sort(insn->type));
    if (insn->op == UG_OP_RETURN && insn->src_count)
        vary_operand(bench, 0, UG_UNSORTED);
    if (result->name && !result->is_argument && is_whole(sort))
        extend_expression(bench, RESULT, sort, UG_MISSING_TERM);
}

/* The numbers and special registers that the source uses elsewhere. */
static void take_stock(struct bench *bench, uint32_t axes)
{
    const struct ug_outline *outline = bench->outline;
    bench->specials = axes | axes << 3 | axes << 6;
    UG_EACH (insn, outline->body->code) {
        if (insn->op == UG_OP_SPECIAL && insn->mode <= UG_SPECIAL_GRID_SIZE)
            bench->specials |= 1U << (3 * insn->mode + insn->offset);
        if (!ug_op_is(insn, UG_ON_INTEGERS) || outline->registers[insn->regs[0]].is_scaled_offset ||
            ug_sort_of(outline, insn->regs[0]) == UG_A_POINTER)
            continue;
        for (size_t k = 0; k < insn->src_count && bench->number_count < MOST_NUMBERS; k++) {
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

/* Only the first of a line's twins answers for all. */
static bool leads_twins(const struct ug_outline *outline, const struct ug_insn *insn)
{
    enum { REACH = 200 };
    const struct ug_insns *code = &outline->body->code;
    size_t at = (size_t)(insn - code->items);
    for (size_t k = at - UG_MIN(at, REACH); k < UG_MIN(at + REACH, code->count); k++)
        if (k != at && ug_are_twins(outline, insn, &code->items[k]))
            return k > at;
    return false;
}

/* On its first line a function copies its parameters, and does nothing else if it has more lines.
 */
static bool is_prologue(const struct ug_outline *outline, const struct ug_insn *insn)
{
    const struct ug_insns *code = &outline->body->code;
    if (insn->site != outline->function->site)
        return false;
    for (const struct ug_insn *later = insn; later < code->items + code->count; later++)
        if (later->site && later->site != insn->site)
            return true;
    return false;
}

void ug_propose_changes(const struct ug_outline *outline, const bool *is_wanted, uint32_t axes,
                        struct ug_proposals *proposals)
{
    struct bench bench = {outline, proposals};
    take_stock(&bench, axes);
    UG_EACH (insn, outline->body->code) {
        if (!insn->site || !is_wanted[insn->site] || insn->op == UG_OP_LABEL ||
            is_prologue(outline, insn) || (insn->op == UG_OP_MOV && !is_assignment(outline, insn)))
            continue;
        bench.insn = insn;
        bench.has_twin = leads_twins(outline, insn);
        bench.variable_count = ug_variables_at(outline, insn, bench.variables, MOST_VARIABLES);
        vary_instruction(&bench);
    }
}
