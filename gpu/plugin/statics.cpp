/* gpu/plugin/statics.cpp: no statement stores the floats of a static initialiser, so a constructor
 * tags them as literals before the program's own constructors run. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

static bool has_literal(tree initial)
{
    if (TREE_CODE(initial) != CONSTRUCTOR)
        return CONSTANT_CLASS_P(initial) && is_float(TREE_TYPE(initial)) &&
               !initializer_zerop(initial);
    for (unsigned k = 0; k < CONSTRUCTOR_NELTS(initial); k++)
        if (has_literal(CONSTRUCTOR_ELT(initial, k)->value))
            return true;
    return false;
}

/* How many elements there are up to the last that is initialised. */
static uint64_t initialised_count(tree array)
{
    tree domain = TYPE_DOMAIN(TREE_TYPE(array));
    int64_t first = domain && TYPE_MIN_VALUE(domain) ? TREE_INT_CST_LOW(TYPE_MIN_VALUE(domain)) : 0;
    int64_t next = first;
    for (unsigned k = 0; k < CONSTRUCTOR_NELTS(array); k++) {
        tree index = CONSTRUCTOR_ELT(array, k)->index;
        if (index && TREE_CODE(index) == RANGE_EXPR)
            index = TREE_OPERAND(index, 1);
        next = (index ? int64_t(TREE_INT_CST_LOW(index)) : next) + 1;
    }
    return next - first;
}

static void tag_parts(Function &f, tree address, tree type, const std::vector<tree> &initials);

/* One loop serves all the elements, and so follows what any of them initialises. */
static void tag_elements(Function &f, tree address, tree type, const std::vector<tree> &arrays)
{
    uint64_t count = 0;
    std::vector<tree> elements;
    for (tree array : arrays) {
        count = std::max(count, initialised_count(array));
        for (unsigned k = 0; k < CONSTRUCTOR_NELTS(array); k++)
            elements.push_back(CONSTRUCTOR_ELT(array, k)->value);
    }
    Writer::Loop loop = f.out.open_loop(count);
    tree bytes = f.out.binary(MULT_EXPR, loop.index, word(int_size_in_bytes(TREE_TYPE(type))));
    tag_parts(f, f.out.offset(address, bytes), TREE_TYPE(type), elements);
    f.out.close_loop(loop);
}

static void tag_members(Function &f, tree address, const std::vector<tree> &records)
{
    std::map<std::pair<int64_t, unsigned>, std::vector<tree>> members;
    for (tree record : records)
        for (unsigned k = 0; k < CONSTRUCTOR_NELTS(record); k++) {
            constructor_elt *member = CONSTRUCTOR_ELT(record, k);
            if (member->index && TREE_CODE(member->index) == FIELD_DECL)
                members[{int_byte_position(member->index), DECL_UID(member->index)}].push_back(
                    member->value);
        }
    for (auto &member : members)
        tag_parts(f, f.out.offset(address, word(member.first.first)), TREE_TYPE(member.second[0]),
                  member.second);
}

/* `initials` are the values that this part has in each element of the arrays around it. */
static void tag_parts(Function &f, tree address, tree type, const std::vector<tree> &initials)
{
    std::vector<tree> literal;
    std::copy_if(initials.begin(), initials.end(), std::back_inserter(literal), has_literal);
    if (literal.empty())
        return;
    if (TREE_CODE(type) == ARRAY_TYPE)
        tag_elements(f, address, type, literal);
    else if (RECORD_OR_UNION_TYPE_P(type))
        tag_members(f, address, literal);
    else if (lane_count(type))
        store_tags(f, address, f.out.load(build_aligned_type(type, BITS_PER_UNIT), address, 0),
                   all_lanes(type, UG_HOOK_LITERAL));
}

void tag_literals(Function &f, tree variable)
{
    if (DECL_INITIAL(variable))
        tag_parts(f, build_fold_addr_expr(variable), TREE_TYPE(variable), {DECL_INITIAL(variable)});
}

/* Its calls only name the variables: hook_call puts tag_literals in their place. */
void add_literal_constructor()
{
    tree body = NULL_TREE;
    varpool_node *node;
    FOR_EACH_DEFINED_VARIABLE(node)
    {
        tree decl = node->decl;
        if (node->alias || DECL_EXTERNAL(decl) || DECL_THREAD_LOCAL_P(decl) ||
            !DECL_INITIAL(decl) || !has_literal(DECL_INITIAL(decl)))
            continue;
        TREE_ADDRESSABLE(decl) = 1;
        tree call = build_call_expr(symbol(LITERALS), 1, build_fold_addr_expr(decl));
        SET_EXPR_LOCATION(call, DECL_SOURCE_LOCATION(decl));
        append_to_statement_list(call, &body);
    }
    if (body)
        cgraph_build_static_cdtor('I', body, MAX_RESERVED_INIT_PRIORITY);
}

} // namespace ulp
