/* gpu/plugin/failures.cpp: the arms that only a failure takes, as in assert and in the macros that
 * check CUDA's calls. No input is meant to lead there, so coverage leaves them out. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

static std::string callee_name(gimple *statement)
{
    tree callee = statement && is_gimple_call(statement) ? gimple_call_fndecl(statement) : nullptr;
    return callee && DECL_NAME(callee) ? symbol_name(callee) : "";
}

static bool ends_well(basic_block block)
{
    gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
    std::string name = callee_name(last);
    if (name == "exit" || name == "_exit" || name == "_Exit" || begins(name, "_gfortran_stop_") ||
        begins(name, "_gfortran_exit_")) {
        tree status = gimple_call_num_args(last) ? gimple_call_arg(last, 0) : integer_zero_node;
        return !is_gimple_min_invariant(status) || integer_zerop(status);
    }
    return name == "pthread_exit" || find_edge(block, EXIT_BLOCK_PTR_FOR_FN(cfun));
}

std::set<basic_block> blocks_that_can_end_well()
{
    std::set<basic_block> found;
    std::vector<basic_block> waiting;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
    {
        if (ends_well(block))
            waiting.push_back(block);
    }
    while (!waiting.empty()) {
        block = waiting.back();
        waiting.pop_back();
        for (edge way : found.insert(block).second ? edges_of(block->preds) : std::vector<edge>())
            if (!(way->flags & (EDGE_EH | EDGE_ABNORMAL)))
                waiting.push_back(way->src);
    }
    return found;
}

/* A call that may throw ends the block before, and leaves its result in a variable. */
static gimple *origin_in(basic_block block, tree value)
{
    if (TREE_CODE(value) == SSA_NAME)
        return SSA_NAME_DEF_STMT(value);
    if (!block || !single_pred_p(block) || single_pred(block) == ENTRY_BLOCK_PTR_FOR_FN(cfun))
        return nullptr;
    gimple *last = gsi_stmt(gsi_last_nondebug_bb(single_pred(block)));
    return last && is_gimple_call(last) && gimple_call_lhs(last) == value ? last : nullptr;
}

/* An enum of one of NVIDIA's libraries, whose first value is success; or what <<<>>> tests. */
static bool is_status(basic_block block, tree value)
{
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(value));
    if (TREE_CODE(type) == ENUMERAL_TYPE && TYPE_VALUES(type)) {
        std::string first = IDENTIFIER_POINTER(TREE_PURPOSE(TYPE_VALUES(type)));
        for (char &letter : first)
            letter = TOLOWER(letter);
        return (begins(first, "cu") || begins(first, "nv") || begins(first, "nccl")) &&
               first.find("success") != std::string::npos;
    }
    gimple *origin = origin_in(block, value);
    if (origin && (gimple_assign_cast_p(origin) || gimple_assign_single_p(origin)))
        return is_status(gimple_bb(origin), gimple_assign_rhs1(origin));
    return callee_name(origin) == "__cudaPushCallConfiguration";
}

bool is_failures_edge(edge way, const std::set<basic_block> &can_end_well)
{
    if (way->flags & EDGE_EH)
        return true;
    if (can_end_well.count(way->src) && !can_end_well.count(way->dest) &&
        EDGE_COUNT(way->src->succs) > 1)
        return true;
    Test test = test_of(way->src);
    return (test.code == EQ_EXPR || test.code == NE_EXPR) && integer_zerop(test.right) &&
           is_status(way->src, test.left) &&
           (test.code == NE_EXPR) == (bool(way->flags & EDGE_TRUE_VALUE) != test.is_negated);
}

} // namespace ulp
