/* gpu/plugin/loops.cpp: counts the turns of those of the user's loops that may never end. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

static gassign *definition_of(tree value)
{
    return TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
}

/* What `value` is a constant away from. Adds that constant to `step`. */
static tree without_steps(tree value, int64_t &step)
{
    for (gassign *from; (from = definition_of(value)); value = gimple_assign_rhs1(from)) {
        tree_code code = gimple_assign_rhs_code(from);
        if ((code == PLUS_EXPR || code == POINTER_PLUS_EXPR) &&
            TREE_CODE(gimple_assign_rhs2(from)) == INTEGER_CST)
            step += int_cst_value(gimple_assign_rhs2(from));
        else if (!CONVERT_EXPR_CODE_P(code) && code != SSA_NAME)
            break;
    }
    return value;
}

/* Whether it gains a constant in every turn, and so comes to any bound. */
static bool is_counter(class loop *loop, tree value, bool must_meet)
{
    int64_t ignored = 0;
    tree counter = without_steps(value, ignored), type = TREE_TYPE(counter);
    gphi *phi =
        TREE_CODE(counter) == SSA_NAME ? dyn_cast<gphi *>(SSA_NAME_DEF_STMT(counter)) : nullptr;
    if (!phi || gimple_bb(phi) != loop->header || int_size_in_bytes(type) < 4)
        return false;
    for (unsigned k = 0; k < gimple_phi_num_args(phi); k++) {
        int64_t step = 0;
        if (flow_bb_inside_loop_p(loop, gimple_phi_arg_edge(phi, k)->src) &&
            (without_steps(gimple_phi_arg_def(phi, k), step) != counter || !step ||
             (must_meet && !POINTER_TYPE_P(type) && step != 1 && step != -1)))
            return false;
    }
    return true;
}

struct Body {
    std::vector<gimple *> exits, branches;
    gimple *first = nullptr; /* that has a place */
    bool stores = false, has_effects = false;
};

static Body body_of(class loop *loop)
{
    Body body;
    basic_block *blocks = get_loop_body_in_dom_order(loop);
    for (unsigned k = 0; k < loop->num_nodes; k++)
        for (gimple_stmt_iterator at = gsi_start_bb(blocks[k]); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            if (is_gimple_debug(statement) || gimple_clobber_p(statement) || sets_flag(statement))
                continue;
            if (!body.first && LOCATION_LOCUS(gimple_location(statement)) != UNKNOWN_LOCATION)
                body.first = statement;
            bool is_math = gimple_call_builtin_p(statement, BUILT_IN_NORMAL) &&
                           gimple_call_num_args(statement) &&
                           is_float(TREE_TYPE(gimple_call_arg(statement, 0)));
            body.stores |= gimple_vdef(statement) != NULL_TREE;
            body.has_effects |= (is_gimple_call(statement) && !is_math) ||
                                gimple_code(statement) == GIMPLE_ASM ||
                                gimple_has_volatile_ops(statement);
            if (is_ctrl_stmt(statement))
                body.branches.push_back(statement);
            if (is_ctrl_stmt(statement) && loop_exits_from_bb_p(loop, blocks[k]))
                body.exits.push_back(statement);
        }
    free(blocks);
    return body;
}

static bool is_counted(class loop *loop, const Body &body)
{
    return std::any_of(body.exits.begin(), body.exits.end(), [&](gimple *exit) {
        if (gimple_code(exit) != GIMPLE_COND)
            return false;
        bool must_meet = gimple_cond_code(exit) == EQ_EXPR || gimple_cond_code(exit) == NE_EXPR;
        return is_counter(loop, gimple_cond_lhs(exit), must_meet) ||
               is_counter(loop, gimple_cond_rhs(exit), must_meet);
    });
}

/* The variables that decide all its branches. False if anything else has a say. */
static bool find_state(class loop *loop, const Body &body, std::vector<tree> &state)
{
    std::vector<gimple *> waiting = body.branches;
    std::set<gimple *> seen;
    while (!waiting.empty()) {
        gimple *statement = waiting.back();
        waiting.pop_back();
        if (!gimple_bb(statement) || !flow_bb_inside_loop_p(loop, gimple_bb(statement)) ||
            !seen.insert(statement).second)
            continue;
        if (gimple_assign_load_p(statement) && body.stores)
            return false;
        if (gimple_code(statement) == GIMPLE_PHI && gimple_bb(statement) == loop->header) {
            state.push_back(gimple_phi_result(statement));
            ug_hook_type type = hook_type(TREE_TYPE(state.back()));
            if (type > UG_HOOK_DOUBLE && type != UG_HOOK_POINTER)
                return false;
        }
        ssa_op_iter operands;
        use_operand_p use;
        FOR_EACH_PHI_OR_STMT_USE(use, statement, operands, SSA_OP_USE)
        {
            if (TREE_CODE(USE_FROM_PTR(use)) == SSA_NAME)
                waiting.push_back(SSA_NAME_DEF_STMT(USE_FROM_PTR(use)));
        }
    }
    return !body.has_effects;
}

static OpenLoop describe_loop(class loop *loop, const Body &body)
{
    gimple *test = body.exits.empty() ? body.first : body.exits[0];
    OpenLoop open = {loop->header, loop_latch_edge(loop)};
    if (test)
        open.place = place_at(gimple_location(test), gimple_block(test));
    open.has_state = find_state(loop, body, open.state);
    return open;
}

static void add_open_loops(class loop *loop, std::vector<OpenLoop> &found)
{
    for (; loop; loop = loop->next) {
        add_open_loops(loop->inner, found);
        if (bb_has_abnormal_pred(loop->header) || bb_has_eh_pred(loop->header))
            continue;
        Body body = body_of(loop);
        OpenLoop open = is_counted(loop, body) ? OpenLoop{} : describe_loop(loop, body);
        if (open.place.file)
            found.push_back(open);
    }
}

std::vector<OpenLoop> find_open_loops()
{
    std::vector<OpenLoop> found;
    if (number_of_loops(cfun) < 2)
        return found;
    loop_optimizer_init(LOOPS_NORMAL); /* one latch each */
    add_open_loops(current_loops->tree_root->inner, found);
    loop_optimizer_finalize();
    return found;
}

void count_turns(Function &f, const OpenLoop &loop)
{
    basic_block last = split_edge(loop.again);
    edge again = single_succ_edge(last), way;
    std::vector<std::pair<tree, tree>> changes;
    for (tree variable : loop.state)
        changes.push_back({variable, PHI_ARG_DEF_FROM_EDGE(SSA_NAME_DEF_STMT(variable), again)});
    tree turns = make_ssa_name(uint64_type_node);
    gphi *phi = create_phi_node(turns, loop.header);
    f.out.at_start(last);
    tree next = f.out.binary(PLUS_EXPR, turns, word(1));
    edge_iterator ways;
    FOR_EACH_EDGE(way, ways, loop.header->preds)
    {
        add_phi_arg(phi, way == again ? next : word(0), way, UNKNOWN_LOCATION);
    }
    Writer::Branch branch = f.out.open(
        f.out.test(EQ_EXPR, f.out.binary(BIT_AND_EXPR, next, word(UG_HOOK_TURNS - 1)), word(0)));
    tree change = word(!loop.has_state);
    for (size_t k = 0; loop.has_state && k < changes.size(); k++)
        change = f.out.either(change, f.out.binary(BIT_XOR_EXPR, f.out.bits(changes[k].first),
                                                   f.out.bits(changes[k].second)));
    f.place = loop.place;
    f.out.call(TURN, {f.line_site(), next, change});
    f.out.close(branch);
}

} // namespace ulp
