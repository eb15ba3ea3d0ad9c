/* gpu/plugin/needs.cpp: most integers are counters, which can have no tag, or go only into
 * addresses, which take none. Finding them spares their guards. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

std::vector<tree> operands_of(gassign *assignment)
{
    std::vector<tree> operands;
    for (unsigned k = 1; k < gimple_num_ops(assignment); k++)
        operands.push_back(gimple_op(assignment, k));
    return operands;
}

/* Whether the result is an integer whose tag can come only from integer operands. */
static bool only_relays(gimple *statement)
{
    tree result = gimple_code(statement) == GIMPLE_PHI ? gimple_phi_result(statement)
                  : is_gimple_assign(statement)        ? gimple_assign_lhs(statement)
                                                       : NULL_TREE;
    return result && TREE_CODE(result) == SSA_NAME && !is_float(TREE_TYPE(result)) &&
           !gimple_assign_load_p(statement);
}

static bool compares(gimple *statement)
{
    if (!is_gimple_assign(statement))
        return false;
    tree_code code = gimple_assign_rhs_code(statement);
    return TREE_CODE_CLASS(code) == tcc_comparison ||
           (code == COND_EXPR && COMPARISON_CLASS_P(gimple_assign_rhs1(statement)));
}

static tree result_of(gimple *statement)
{
    return gimple_code(statement) == GIMPLE_PHI ? gimple_phi_result(statement)
                                                : gimple_assign_lhs(statement);
}

static bool is_tag_consumed(tree name)
{
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST(use, uses, name)
    {
        gimple *user = USE_STMT(use);
        if (is_gimple_debug(user) || gimple_code(user) == GIMPLE_SWITCH ||
            gimple_assign_load_p(user))
            continue;
        if (gimple_store_p(user) && is_gimple_assign(user)) {
            if (gimple_assign_rhs1(user) == name)
                return true;
        } else if (!only_relays(user) || compares(user)) {
            return true;
        }
    }
    return false;
}

static void mark(std::vector<bool> &marks, std::vector<tree> &waiting, tree name)
{
    if (TREE_CODE(name) != SSA_NAME || !lane_count(TREE_TYPE(name)) ||
        marks[SSA_NAME_VERSION(name)])
        return;
    marks[SSA_NAME_VERSION(name)] = true;
    waiting.push_back(name);
}

static void spread_backward(std::vector<bool> &marks, std::vector<tree> &waiting)
{
    while (!waiting.empty()) {
        gimple *definition = SSA_NAME_DEF_STMT(waiting.back());
        waiting.pop_back();
        if (!only_relays(definition))
            continue;
        ssa_op_iter operands;
        use_operand_p use;
        FOR_EACH_PHI_OR_STMT_USE(use, definition, operands, SSA_OP_USE)
        {
            mark(marks, waiting, USE_FROM_PTR(use));
        }
    }
}

static void spread_forward(std::vector<bool> &marks, std::vector<tree> &waiting)
{
    while (!waiting.empty()) {
        tree name = waiting.back();
        waiting.pop_back();
        imm_use_iterator uses;
        use_operand_p use;
        FOR_EACH_IMM_USE_FAST(use, uses, name)
        {
            if (only_relays(USE_STMT(use)))
                mark(marks, waiting, result_of(USE_STMT(use)));
        }
    }
}

Needs find_needs()
{
    Needs needs = {std::vector<bool>(num_ssa_names), std::vector<bool>(num_ssa_names)};
    std::vector<tree> used, sources;
    unsigned k;
    tree name;
    FOR_EACH_SSA_NAME(k, name, cfun)
    {
        if (virtual_operand_p(name) || !SSA_NAME_DEF_STMT(name))
            continue;
        if (is_float(TREE_TYPE(name)) || is_tag_consumed(name))
            mark(needs.is_used, used, name);
        if (!only_relays(SSA_NAME_DEF_STMT(name)) &&
            (!SSA_NAME_IS_DEFAULT_DEF(name) || TREE_CODE(SSA_NAME_VAR(name)) == PARM_DECL ||
             is_float(TREE_TYPE(name))))
            mark(needs.may_be_set, sources, name);
    }
    spread_backward(needs.is_used, used);
    spread_forward(needs.may_be_set, sources);
    return needs;
}

} // namespace ulp
