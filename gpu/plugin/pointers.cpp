/* gpu/plugin/pointers.cpp: what a pointer argument points to, and how much of it there is. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

tree pointer_source(tree pointer)
{
    if (TREE_CODE(pointer) == ADDR_EXPR) {
        tree base = get_base_address(TREE_OPERAND(pointer, 0));
        return base && TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : NULL_TREE;
    }
    gassign *assignment =
        TREE_CODE(pointer) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(pointer)) : nullptr;
    if (!assignment || gimple_assign_load_p(assignment))
        return NULL_TREE;
    tree_code code = gimple_assign_rhs_code(assignment);
    tree source = gimple_assign_rhs1(assignment);
    bool keeps_object = code == POINTER_PLUS_EXPR || code == SSA_NAME || code == ADDR_EXPR ||
                        CONVERT_EXPR_CODE_P(code);
    return keeps_object && POINTER_TYPE_P(TREE_TYPE(source)) ? source : NULL_TREE;
}

static ug_hook_type pointee_of(Function &f, tree pointer)
{
    ug_hook_type bytes = UG_HOOK_OTHER;
    for (; pointer; pointer = pointer_source(pointer)) {
        auto noted = f.pointees.find(pointer);
        if (noted != f.pointees.end())
            return noted->second;
        tree target = TREE_TYPE(TREE_TYPE(pointer));
        if (!is_bytes(target))
            return element_type(target);
        bytes = std::min(bytes, element_type(target));
    }
    return bytes;
}

/* The address just past the variable that it points into, or NULL. */
static tree end_of_variable(Function &f, tree pointer)
{
    while (tree source = pointer_source(pointer))
        pointer = source;
    if (TREE_CODE(pointer) == SSA_NAME) {
        gimple *origin = SSA_NAME_DEF_STMT(pointer);
        return gimple_alloca_call_p(origin) ? f.out.offset(pointer, gimple_call_arg(origin, 0))
                                            : NULL_TREE;
    }
    tree decl =
        TREE_CODE(pointer) == ADDR_EXPR ? get_base_address(TREE_OPERAND(pointer, 0)) : NULL_TREE;
    /* Another unit may define it longer: a common block, or a struct that ends in an array. */
    if (!decl || (!VAR_P(decl) && TREE_CODE(decl) != PARM_DECL) || DECL_COMMON(decl) ||
        (DECL_EXTERNAL(decl) && RECORD_OR_UNION_TYPE_P(TREE_TYPE(decl))) || !DECL_SIZE_UNIT(decl) ||
        !tree_fits_uhwi_p(DECL_SIZE_UNIT(decl)))
        return NULL_TREE;
    return f.out.offset(build_fold_addr_expr(decl), DECL_SIZE_UNIT(decl));
}

void describe_pointer(Function &f, tree array, unsigned index, tree pointer)
{
    size_t at = index * sizeof(ug_hook_value);
    ug_hook_type pointee = pointee_of(f, pointer);
    if (pointee != UG_HOOK_OTHER)
        f.out.store(array, at + offsetof(ug_hook_value, pointee),
                    build_int_cst(unsigned_char_type_node, pointee));
    if (tree end = end_of_variable(f, pointer)) {
        tree start = f.out.bits(pointer);
        tree last = f.out.binary(MAX_EXPR, f.out.bits(end), start);
        f.out.store(array, at + offsetof(ug_hook_value, extent),
                    f.out.binary(MINUS_EXPR, last, start));
    }
}

} // namespace ulp
