/* gpu/plugin/writer.cpp: adds statements, branches and loops to a function in SSA form. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

void Writer::before(gimple *statement)
{
    position = gsi_for_stmt(statement);
}

bool Writer::after(gimple *statement)
{
    if (is_gimple_call(statement) && gimple_call_noreturn_p(as_a<gcall *>(statement)))
        return false;
    if (!stmt_ends_bb_p(statement)) {
        position = gsi_for_stmt(statement);
        gsi_next(&position);
        return true;
    }
    edge onward = find_fallthru_edge(gimple_bb(statement)->succs);
    if (onward)
        at_start(split_edge(onward));
    return onward;
}

void Writer::at_start(basic_block block)
{
    position = gsi_after_labels(block);
}

void Writer::add(gimple *statement)
{
    gimple_set_location(statement, location);
    gsi_insert_before(&position, statement, GSI_SAME_STMT);
}

void Writer::assign(tree to, tree from)
{
    add(gimple_build_assign(to, unshare_expr(from)));
}

/* `expression` is one operation on plain values, or a load. */
tree Writer::compute(tree expression)
{
    if (is_gimple_val(expression))
        return unshare_expr(expression);
    tree name = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(expression)));
    assign(name, expression);
    return name;
}

tree Writer::binary(tree_code code, tree a, tree b)
{
    if (TREE_CODE(a) == INTEGER_CST && TREE_CODE(b) == INTEGER_CST)
        return int_const_binop(code, a, b);
    return compute(build2(code, TREE_TYPE(a), a, b));
}

tree Writer::test(tree_code code, tree a, tree b)
{
    return compute(build2(code, boolean_type_node, a, b));
}

tree Writer::convert(tree type, tree value)
{
    if (useless_type_conversion_p(type, TREE_TYPE(value)))
        return value;
    if (TREE_CODE(value) == INTEGER_CST)
        return fold_convert(type, value);
    return compute(build1(NOP_EXPR, type, value));
}

tree Writer::reinterpret(tree type, tree value)
{
    return compute(CONSTANT_CLASS_P(value) ? fold_build1(VIEW_CONVERT_EXPR, type, value)
                                           : build1(VIEW_CONVERT_EXPR, type, value));
}

tree Writer::choose(tree condition, tree yes, tree no)
{
    if (yes == no)
        return yes;
    tree name = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(yes)));
    add(gimple_build_assign(name, COND_EXPR, unshare_expr(condition), yes, no));
    return name;
}

tree Writer::either(tree a, tree b)
{
    if (a == b || integer_zerop(b) || integer_nonzerop(a))
        return a;
    return integer_zerop(a) || integer_nonzerop(b) ? b : binary(BIT_IOR_EXPR, a, b);
}

tree Writer::call(Symbol hook, const std::vector<tree> &arguments)
{
    auto_vec<tree> copies;
    for (tree argument : arguments)
        copies.safe_push(unshare_expr(argument));
    gcall *statement = gimple_build_call_vec(symbol(hook), copies);
    tree type = TREE_TYPE(TREE_TYPE(symbol(hook)));
    tree result = VOID_TYPE_P(type) ? NULL_TREE : make_ssa_name(type);
    gimple_call_set_lhs(statement, result);
    gimple_call_set_nothrow(statement, true);
    add(statement);
    return result;
}

/* Volatile, since gcc believes that functions such as malloc read no variable. */
static tree memory_at(tree type, tree base, size_t offset)
{
    tree any = build_pointer_type_for_mode(char_type_node, ptr_mode, true);
    tree reference = build2(MEM_REF, type, base, build_int_cst(any, offset));
    TREE_THIS_VOLATILE(reference) = TREE_THIS_NOTRAP(reference) = 1;
    return reference;
}

tree Writer::load(tree type, tree base, size_t offset)
{
    return compute(memory_at(type, base, offset));
}

tree Writer::peek(tree type, tree base, size_t offset)
{
    tree reference = memory_at(type, unshare_expr(base), offset);
    TREE_THIS_VOLATILE(reference) = TREE_THIS_NOTRAP(reference) = 0;
    return compute(reference);
}

void Writer::store(tree base, size_t offset, tree value)
{
    assign(memory_at(TYPE_MAIN_VARIANT(TREE_TYPE(value)), unshare_expr(base), offset), value);
}

tree Writer::offset(tree address, tree bytes)
{
    if (integer_zerop(bytes))
        return address;
    return compute(build2(POINTER_PLUS_EXPR, ptr_type_node, address, convert(sizetype, bytes)));
}

tree Writer::lane(tree value, unsigned index)
{
    tree type = TREE_TYPE(value), part = lane_type(type);
    if (TREE_CODE(value) == COMPLEX_CST)
        return index ? TREE_IMAGPART(value) : TREE_REALPART(value);
    if (TREE_CODE(value) == VECTOR_CST)
        return VECTOR_CST_ELT(value, index);
    if (TREE_CODE(type) == COMPLEX_TYPE)
        return compute(build1(index ? IMAGPART_EXPR : REALPART_EXPR, part, value));
    if (!VECTOR_TYPE_P(type))
        return value;
    tree size = TYPE_SIZE(part);
    return compute(
        build3(BIT_FIELD_REF, part, value, size, bitsize_int(index * tree_to_uhwi(size))));
}

tree Writer::from_lanes(tree type, const std::vector<tree> &lanes)
{
    if (TREE_CODE(type) == COMPLEX_TYPE)
        return compute(build2(COMPLEX_EXPR, type, lanes[0], lanes[1]));
    if (!VECTOR_TYPE_P(type))
        return lanes[0];
    vec<constructor_elt, va_gc> *elements = nullptr;
    for (tree element : lanes)
        CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, element);
    return compute(build_constructor(type, elements));
}

static tree unsigned_of_size(tree type)
{
    return build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), true);
}

static bool crosses_as_double(tree type)
{
    return hook_type(type) == UG_HOOK_LONG_DOUBLE || hook_type(type) == UG_HOOK_QUAD;
}

/* Fortran's -fdefault-real-8 and the like leave this one as it is. */
static tree binary64()
{
    return lang_hooks.types.type_for_mode(DFmode, false);
}

tree Writer::bits(tree value)
{
    if (crosses_as_double(TREE_TYPE(value)))
        value = convert(binary64(), value);
    tree type = unsigned_of_size(TREE_TYPE(value));
    value = is_float(TREE_TYPE(value)) ? reinterpret(type, value) : convert(type, value);
    return convert(uint64_type_node, value);
}

tree Writer::from_bits(tree old, tree answer)
{
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(old));
    if (crosses_as_double(type)) {
        tree is_same = test(EQ_EXPR, answer, bits(old));
        return choose(is_same, old, convert(type, reinterpret(binary64(), answer)));
    }
    return is_float(type) ? reinterpret(type, convert(unsigned_of_size(type), answer))
                          : convert(type, answer);
}

/* Ends the block here, and gives the edge to the rest of it. */
edge Writer::cut()
{
    gimple *mark = gimple_build_nop();
    add(mark);
    edge onward = split_block(gimple_bb(mark), mark);
    position = gsi_for_stmt(mark);
    gsi_remove(&position, true);
    return onward;
}

Writer::Branch Writer::open(tree guard)
{
    if (integer_nonzerop(guard))
        return {};
    edge skipped = cut();
    add(gimple_build_cond(NE_EXPR, guard, build_zero_cst(TREE_TYPE(guard)), nullptr, nullptr));
    basic_block inside = create_empty_bb(skipped->src);
    add_bb_to_loop(inside, skipped->src->loop_father);
    edge entered = make_edge(skipped->src, inside, EDGE_TRUE_VALUE);
    entered->probability = profile_probability::very_unlikely();
    inside->count = entered->count();
    skipped->flags = EDGE_FALSE_VALUE;
    skipped->probability = entered->probability.invert();
    at_start(inside);
    return {skipped, make_single_succ_edge(inside, skipped->dest, EDGE_FALLTHRU)};
}

void Writer::join(Branch &branch, tree guard)
{
    add(gimple_build_cond(NE_EXPR, guard, build_zero_cst(TREE_TYPE(guard)), nullptr, nullptr));
    branch.skipped = single_succ_edge(gsi_bb(position));
    edge entered = make_edge(branch.skipped->src, branch.taken->src, EDGE_TRUE_VALUE);
    entered->probability = profile_probability::very_unlikely();
    branch.skipped->flags = EDGE_FALSE_VALUE;
    branch.skipped->probability = entered->probability.invert();
    at_start(branch.taken->src);
}

void Writer::close(Branch &branch)
{
    if (branch.taken)
        at_start(branch.taken->dest);
}

tree Writer::merge(const Branch &branch, tree skipped, tree taken)
{
    if (!branch.taken)
        return taken;
    tree name = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(taken)));
    gphi *phi = create_phi_node(name, branch.taken->dest);
    add_phi_arg(phi, skipped, branch.skipped, UNKNOWN_LOCATION);
    add_phi_arg(phi, taken, branch.taken, UNKNOWN_LOCATION);
    return name;
}

Writer::Loop Writer::open_loop(uint64_t count)
{
    edge entered = cut();
    tree index = make_ssa_name(uint64_type_node);
    gphi *phi = create_phi_node(index, entered->dest);
    add_phi_arg(phi, word(0), entered, UNKNOWN_LOCATION);
    at_start(entered->dest);
    return {index, word(count)};
}

void Writer::close_loop(const Loop &loop)
{
    tree next = binary(PLUS_EXPR, loop.index, word(1));
    edge left = cut();
    add(gimple_build_cond(LT_EXPR, next, loop.count, nullptr, nullptr));
    basic_block head = gimple_bb(SSA_NAME_DEF_STMT(loop.index));
    edge again = make_edge(left->src, head, EDGE_TRUE_VALUE);
    left->flags = EDGE_FALSE_VALUE;
    left->probability = again->probability = profile_probability::even();
    add_phi_arg(as_a<gphi *>(SSA_NAME_DEF_STMT(loop.index)), next, again, UNKNOWN_LOCATION);
    at_start(left->dest);
}

} // namespace ulp
