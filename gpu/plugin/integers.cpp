/* gpu/plugin/integers.cpp: integer arithmetic that may divide by zero, or wrap. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

static char sign_of(tree_code code)
{
    const char *name = operation_name(code);
    if (name && (!strcmp(name, "div") || !strcmp(name, "mod")))
        return '/';
    return code == PLUS_EXPR ? '+' : code == MINUS_EXPR ? '-' : code == MULT_EXPR ? '*' : 0;
}

void check_integers(Function &f, gassign *assignment)
{
    tree type = TREE_TYPE(gimple_assign_lhs(assignment));
    char sign = sign_of(gimple_assign_rhs_code(assignment));
    if (!sign || hook_type(type) > UG_HOOK_UINT64)
        return;
    tree a = gimple_assign_rhs1(assignment), b = gimple_assign_rhs2(assignment);
    /* Most integers are counters, which seldom wrap, or indices, which then leave their arrays. */
    bool may_fail = sign == '/'
                        ? !integer_nonzerop(b)
                        : hook_type(type) == UG_HOOK_INT32 && f.place.file &&
                              f.needs.is_used[SSA_NAME_VERSION(gimple_assign_lhs(assignment))] &&
                              !integer_onep(b) && !integer_minus_onep(b);
    if (!may_fail)
        return;
    f.out.before(assignment);
    Writer::Branch branch = f.out.open(sign == '/' ? f.out.test(EQ_EXPR, b, build_zero_cst(type))
                                                   : f.is_wanted(f.line_site()));
    f.out.call(INTEGERS, {f.line_site(), tag_constant(sign), f.out.convert(uint32_type_node, a),
                          f.out.convert(uint32_type_node, b)});
    f.out.close(branch);
}

} // namespace ulp
