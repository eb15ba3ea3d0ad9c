/* gpu/plugin/instrument.cpp: walks a function, and hands each statement to the file of its kind. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

/* Each guard splits its block, at a cost in the statements that follow. */
enum { LONGEST_BLOCK = 64 };

struct Step {
    gimple *statement;
    tree phi_result; /* a PHI node may move, and is found again by this */
};

/* Definitions come before their uses, except for those in PHI nodes. */
static std::vector<Step> steps_in_order()
{
    std::vector<int> order(n_basic_blocks_for_fn(cfun));
    order.resize(pre_and_rev_post_order_compute(nullptr, order.data(), false));
    std::vector<Step> steps;
    for (int index : order) {
        basic_block block = BASIC_BLOCK_FOR_FN(cfun, index);
        for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
            if (!virtual_operand_p(gimple_phi_result(at.phi())))
                steps.push_back({nullptr, gimple_phi_result(at.phi())});
        size_t first = steps.size();
        for (gimple_stmt_iterator at = gsi_after_labels(block); !gsi_end_p(at); gsi_next(&at))
            if (!is_gimple_debug(gsi_stmt(at)))
                steps.push_back({gsi_stmt(at)});
        for (size_t k = steps.size(); k > first + LONGEST_BLOCK;)
            split_block(block, steps[(k -= LONGEST_BLOCK) - 1].statement);
    }
    return steps;
}

static void enter(Function &f, const std::vector<Step> &steps)
{
    f.out.location = DECL_SOURCE_LOCATION(current_function_decl);
    f.place = place_at(f.out.location, NULL_TREE);
    f.is_librarys = !f.place.file;
    f.out.at_start(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun))));
    f.out.add(f.end_of_prologue = gimple_build_nop());
    save_variadic(f, take_parameters(f));
    for (const Step &step : steps)
        if (step.statement && is_gimple_call(step.statement) && !f.outer_users_call)
            f.outer_users_call =
                f.out.load(ptr_type_node, slot_base(), offsetof(ug_hook_thread, users_call));
}

static void hook_statement(Function &f, gimple *statement)
{
    /* What gcc has added has no place, and keeps that of the statement before. */
    if (LOCATION_LOCUS(gimple_location(statement)) != UNKNOWN_LOCATION) {
        f.out.location = gimple_location(statement);
        f.place = place_at(f.out.location, gimple_block(statement));
    }
    check_bounds(f, statement);
    if (gassign *assignment = dyn_cast<gassign *>(statement)) {
        check_integers(f, assignment);
        if (TREE_CODE(gimple_assign_lhs(assignment)) != SSA_NAME)
            hook_store(f, assignment);
        else if (gimple_assign_load_p(assignment))
            hook_load(f, assignment);
        else
            hook_assignment(f, assignment);
    } else if (gcond *condition = dyn_cast<gcond *>(statement)) {
        hook_condition(f, condition);
    } else if (gcall *call = dyn_cast<gcall *>(statement)) {
        hook_call(f, call);
    } else if (greturn *exit = dyn_cast<greturn *>(statement)) {
        hook_return(f, exit);
    } else if (gasm *assembly = dyn_cast<gasm *>(statement)) {
        follow_asm(f, assembly);
    }
}

/* One has no frame, and one runs while the program is being loaded. */
bool must_stay_plain(tree decl)
{
    return lookup_attribute("naked", DECL_ATTRIBUTES(decl)) ||
           symbol_name(decl).find(".resolver") != std::string::npos || converts_halves(decl);
}

static gphi *phi_of(const Step &step)
{
    return as_a<gphi *>(SSA_NAME_DEF_STMT(step.phi_result));
}

void instrument_function()
{
    Function f;
    reveal(f);
    if (must_stay_plain(current_function_decl))
        return;
    std::vector<OpenLoop> open_loops = find_open_loops();
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    f.needs = find_needs();
    std::vector<Step> steps = steps_in_order();
    enter(f, steps);
    Place own = f.place;
    for (const OpenLoop &loop : open_loops)
        count_turns(f, loop);
    f.place = own;
    std::vector<gimple *> statements;
    for (const Step &step : steps)
        if (step.statement)
            statements.push_back(step.statement);
    find_objects(f, statements);
    for (const Step &step : steps)
        if (step.statement)
            hook_statement(f, step.statement);
        else
            f.open_phi(phi_of(step));
    for (const Step &step : steps)
        if (step.phi_result)
            f.close_phi(phi_of(step));
    loops_state_set(LOOPS_NEED_FIXUP);
    mark_virtual_operands_for_renaming(cfun);
}

} // namespace ulp
