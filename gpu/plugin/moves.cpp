/* gpu/plugin/moves.cpp: what only moves numbers takes their tags along, with no hook. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

/* The tags of a value of `type` that lies `offset` bits into `whole`; none if lanes are split. */
static Tags part_of(Function &f, tree whole, tree type, uint64_t offset)
{
    Tags tags = f.tags_of(whole);
    if (tags.empty())
        return {};
    uint64_t width = tree_to_uhwi(TYPE_SIZE(lane_type(TREE_TYPE(whole))));
    if (width != tree_to_uhwi(TYPE_SIZE(lane_type(type))) || offset % width ||
        offset / width + lane_count(type) > tags.size())
        return {};
    return Tags(tags.begin() + offset / width, tags.begin() + offset / width + lane_count(type));
}

static Tags joined(Function &f, const std::vector<tree> &parts)
{
    Tags tags;
    for (tree part : parts)
        for (tree tag : f.tags_of(part))
            tags.push_back(tag);
    return tags;
}

static Tags constructed(Function &f, tree constructor)
{
    std::vector<tree> parts;
    for (unsigned k = 0; k < CONSTRUCTOR_NELTS(constructor); k++)
        parts.push_back(CONSTRUCTOR_ELT(constructor, k)->value);
    Tags tags = joined(f, parts);
    tags.resize(lane_count(TREE_TYPE(constructor)), tag_constant(0));
    return tags;
}

static Tags permuted(Function &f, tree a, tree b, tree order)
{
    Tags all = joined(f, {a, b}), tags;
    for (unsigned k = 0; TREE_CODE(order) == VECTOR_CST && k < all.size() / 2; k++)
        tags.push_back(all[TREE_INT_CST_LOW(VECTOR_CST_ELT(order, k)) % all.size()]);
    return tags;
}

static Tags inserted(Function &f, tree whole, tree part, uint64_t offset)
{
    Tags tags = f.tags_of(whole);
    if (lane_count(TREE_TYPE(part)) != 1 || part_of(f, whole, TREE_TYPE(part), offset).empty())
        return {};
    tags[offset / tree_to_uhwi(TYPE_SIZE(TREE_TYPE(part)))] = f.tags_of(part)[0];
    return tags;
}

static Tags moved(Function &f, gassign *assignment)
{
    tree type = TREE_TYPE(gimple_assign_lhs(assignment)), a = gimple_assign_rhs1(assignment);
    switch (gimple_assign_rhs_code(assignment)) {
    case SSA_NAME:
    case INTEGER_CST:
    case REAL_CST:
    case COMPLEX_CST:
    case VECTOR_CST:
    case PAREN_EXPR:
        return f.tags_of(a);
    CASE_CONVERT:
        return !is_float(type) || hook_type(lane_type(type)) == hook_type(lane_type(TREE_TYPE(a)))
                   ? f.tags_of(a)
                   : Tags();
    case VIEW_CONVERT_EXPR:
    case REALPART_EXPR:
        return part_of(f, TREE_OPERAND(a, 0), type, 0);
    case IMAGPART_EXPR:
        return part_of(f, TREE_OPERAND(a, 0), type, tree_to_uhwi(TYPE_SIZE(type)));
    case BIT_FIELD_REF:
        return part_of(f, TREE_OPERAND(a, 0), type, tree_to_uhwi(TREE_OPERAND(a, 2)));
    case COMPLEX_EXPR:
        return joined(f, operands_of(assignment));
    case CONSTRUCTOR:
        return constructed(f, a);
    case VEC_PERM_EXPR:
        return permuted(f, a, gimple_assign_rhs2(assignment), gimple_assign_rhs3(assignment));
    case BIT_INSERT_EXPR:
        return inserted(f, a, gimple_assign_rhs2(assignment),
                        tree_to_uhwi(gimple_assign_rhs3(assignment)));
    default:
        return {};
    }
}

bool follow_move(Function &f, gassign *assignment)
{
    tree name = gimple_assign_lhs(assignment);
    Tags tags = moved(f, assignment);
    if (tags.size() != lane_count(TREE_TYPE(name)))
        return false;
    f.out.after(assignment);
    f.set_tags(name, tags);
    return true;
}

/* An output that is tied to an input of an empty asm is that input: a barrier to optimisation. */
static Tags asm_output(Function &f, gasm *statement, unsigned index, tree type)
{
    for (unsigned k = 0; !*gimple_asm_string(statement) && k < gimple_asm_ninputs(statement); k++) {
        tree input = gimple_asm_input_op(statement, k);
        const char *constraint = TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(input)));
        if (ISDIGIT(*constraint) && unsigned(atoi(constraint)) == index &&
            lane_count(TREE_TYPE(TREE_VALUE(input))) == lane_count(type))
            return f.tags_of(TREE_VALUE(input));
    }
    return all_lanes(type, is_float(type) ? UG_HOOK_LOST : 0);
}

void follow_asm(Function &f, gasm *statement)
{
    f.out.before(statement);
    for (unsigned k = 0; k < gimple_asm_noutputs(statement); k++) {
        tree output = TREE_VALUE(gimple_asm_output_op(statement, k));
        if (f.wants_tags(output))
            f.set_tags(output, asm_output(f, statement, k, TREE_TYPE(output)));
    }
}

} // namespace ulp
