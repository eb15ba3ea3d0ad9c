/* gpu/plugin/coverage.cpp: gives a flag to each of the user's lines and branch directions, before
 * gcc has inlined or optimised anything. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

std::vector<edge> edges_of(vec<edge, va_gc> *edges)
{
    return edges ? std::vector<edge>(edges->begin(), edges->end()) : std::vector<edge>();
}

/* C++ keeps some conditions in a variable of its own, to end temporaries before the branch. */
Test test_of(basic_block block)
{
    gimple_stmt_iterator at = gsi_last_nondebug_bb(block);
    gcond *condition = safe_dyn_cast<gcond *>(gsi_stmt(at));
    if (!condition)
        return {ERROR_MARK};
    Test test = {gimple_cond_code(condition), gimple_cond_lhs(condition),
                 gimple_cond_rhs(condition)};
    gsi_prev_nondebug(&at);
    gassign *before = safe_dyn_cast<gassign *>(gsi_stmt(at));
    if (before && gimple_assign_lhs(before) == test.left && integer_zerop(test.right) &&
        TREE_CODE_CLASS(gimple_assign_rhs_code(before)) == tcc_comparison)
        return {gimple_assign_rhs_code(before), gimple_assign_rhs1(before),
                gimple_assign_rhs2(before), test.code == EQ_EXPR};
    return test;
}

static bool is_temporary(tree value)
{
    return TREE_CODE(value) == SSA_NAME || (VAR_P(value) && DECL_ARTIFICIAL(value));
}

/* gcc's own variables that only remember which way earlier branches went, as that of `a && b`. */
static std::set<tree> find_memories()
{
    std::set<tree> memories, others;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
    {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            tree result = gimple_get_lhs(statement);
            if (!result || !is_temporary(result) || gimple_clobber_p(statement))
                continue;
            bool copies = gimple_assign_single_p(statement) || gimple_assign_cast_p(statement);
            tree source = copies ? gimple_assign_rhs1(statement) : NULL_TREE;
            if (!source || (TREE_CODE(source) != INTEGER_CST && !memories.count(source))) {
                others.insert(result);
                memories.erase(result);
            } else if (!others.count(result)) {
                memories.insert(result);
            }
        }
    }
    return memories;
}

struct Choice {
    Place place;
    int column;
    std::vector<std::pair<edge, std::string>> outcomes;
};

struct Survey {
    std::set<basic_block> can_end_well = blocks_that_can_end_well();
    std::set<tree> memories = find_memories();
    std::vector<Choice> choices;
    std::map<edge, unsigned> edge_flags;
    std::vector<std::pair<gimple *, unsigned>> statement_flags;
    std::map<std::pair<std::string, int>, std::vector<basic_block>> blocks_of_line;

    unsigned flag_of(edge way)
    {
        return edge_flags.count(way) ? edge_flags[way] : edge_flags[way] = new_flag();
    }
};

static bool sets_choices_value(basic_block block)
{
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        tree result = gimple_get_lhs(gsi_stmt(at));
        if (result && VAR_P(result) && DECL_NAME(result) &&
            begins(IDENTIFIER_POINTER(DECL_NAME(result)), "iftmp"))
            return true;
    }
    return false;
}

static bool chooses_value(basic_block block)
{
    std::vector<edge> ways = edges_of(block->succs);
    return ways.size() == 2 &&
           (sets_choices_value(ways[0]->dest) || sets_choices_value(ways[1]->dest));
}

/* gcc gives a ?: the line of its colon. gfortran gives a `select` the last line of its cases, and
 * its own to the first one's label. */
static Place place_of(gimple *statement)
{
    Place place = place_at(gimple_location(statement), NULL_TREE);
    if (!place.file || !is_ctrl_stmt(statement))
        return place;
    if (!lang_GNU_Fortran())
        return chooses_value(gimple_bb(statement)) ? place_of_question_mark(place) : place;
    for (edge way : edges_of(gimple_bb(statement)->succs)) {
        gimple *first =
            way->dest->index == EXIT_BLOCK ? nullptr : gsi_stmt(gsi_start_bb(way->dest));
        Place label =
            first && is_a<glabel *>(first) ? place_at(gimple_location(first), NULL_TREE) : Place{};
        if (label.file && label.line < place.line && starts_select(label))
            place = label;
    }
    return place;
}

/* gcc may have exchanged the arms of a ?:, unless a NaN could show that; and it moves a ! into
 * brackets. */
static bool may_be_inverted(const Choice &choice, basic_block block)
{
    Test test = test_of(block);
    return is_in_negated_group(choice.place) ||
           (invert_tree_comparison(test.code, HONOR_NANS(test.left)) != ERROR_MARK &&
            chooses_value(block) && !has_only_logical_operators(choice.place));
}

static void name_outcomes(Choice &choice, const std::vector<edge> &ways)
{
    bool is_unsure = may_be_inverted(choice, ways[0]->src),
         is_inverted = tests_for_loops_end(choice.place);
    for (edge way : ways) {
        bool holds = bool(way->flags & EDGE_TRUE_VALUE) != is_inverted;
        choice.outcomes.push_back(
            {way, is_unsure ? (holds ? "first" : "second") : (holds ? "true" : "false")});
    }
}

/* Cases that share their code are one direction, which the first of them names. */
static void name_cases(Choice &choice, gswitch *statement, std::vector<edge> ways)
{
    for (unsigned k = 0; k < gimple_switch_num_labels(statement); k++) {
        auto way = std::find(ways.begin(), ways.end(), gimple_switch_edge(cfun, statement, k));
        tree value = CASE_LOW(gimple_switch_label(statement, k));
        if (way == ways.end())
            continue;
        choice.outcomes.push_back(
            {*way, value ? "case " + std::to_string(int64_t(TREE_INT_CST_LOW(value))) : "default"});
        ways.erase(way);
    }
}

static void note_choice(Survey &survey, basic_block block, const std::vector<edge> &ways)
{
    gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
    if (ways.size() < 2 || !last || (!is_a<gcond *>(last) && !is_a<gswitch *>(last)))
        return;
    /* What is tested is the first operand of either. */
    if (survey.memories.count(gimple_op(last, 0)) &&
        (is_a<gswitch *>(last) || integer_zerop(gimple_cond_rhs(last))))
        return;
    Choice choice = {place_of(last), expand_location(gimple_location(last)).column};
    if (!choice.place.file || !may_have_users_branch(choice.place))
        return;
    if (gswitch *statement = dyn_cast<gswitch *>(last))
        name_cases(choice, statement, ways);
    else
        name_outcomes(choice, ways);
    survey.choices.push_back(choice);
}

static void chart_choices(Survey &survey)
{
    std::stable_sort(survey.choices.begin(), survey.choices.end(),
                     [](const Choice &a, const Choice &b) { return a.column < b.column; });
    std::map<std::pair<std::string, int>, int> counts;
    for (const Choice &choice : survey.choices) {
        std::string number = std::to_string(++counts[{choice.place.file, choice.place.line}]);
        for (const auto &outcome : choice.outcomes)
            chart_point(UG_CHART_DIRECTION, survey.flag_of(outcome.first), choice.place,
                        " " + number + " " + outcome.second);
    }
}

/* False where the line must have been visited before. */
static bool is_new_line(Survey &survey, gimple *statement, Place place)
{
    auto code = gimple_code(statement);
    if (!place.file || code == GIMPLE_LABEL || code == GIMPLE_RETURN || code == GIMPLE_NOP ||
        is_gimple_debug(statement) || gimple_clobber_p(statement) || only_closes(place))
        return false;
    std::vector<basic_block> &blocks = survey.blocks_of_line[{place.file, place.line}];
    for (basic_block earlier : blocks)
        if (dominated_by_p(CDI_DOMINATORS, gimple_bb(statement), earlier))
            return false;
    blocks.push_back(gimple_bb(statement));
    return true;
}

/* One flag serves a block's lines up to a call, which may never return. */
static void chart_lines(Survey &survey, basic_block block)
{
    bool has_flag = single_pred_p(block) && survey.edge_flags.count(single_pred_edge(block));
    unsigned flag = has_flag ? survey.flag_of(single_pred_edge(block)) : 0;
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        gimple *statement = gsi_stmt(at);
        Place place = place_of(statement);
        /* Nothing may stand before a setjmp in its block. */
        bool returns_twice =
            is_gimple_call(statement) && gimple_call_flags(statement) & ECF_RETURNS_TWICE;
        if (!returns_twice && is_new_line(survey, statement, place)) {
            if (!has_flag)
                survey.statement_flags.push_back({statement, flag = new_flag()});
            has_flag = true;
            chart_point(UG_CHART_LINE, flag, place, "");
        }
        has_flag &= !is_gimple_call(statement) || gimple_call_internal_p(statement) ||
                    gimple_call_builtin_p(statement);
    }
}

/* What nvcc leaves on the host of a __device__ function. */
static bool is_device_placeholder()
{
    unsigned k;
    tree local;
    FOR_EACH_LOCAL_DECL(cfun, k, local)
    {
        if (DECL_NAME(local) && id_equal(DECL_NAME(local), "___"))
            return true;
    }
    return false;
}

static bool was_written(tree decl)
{
    std::string name = DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
    bool is_nvccs = begins(name, "__nv") || begins(name, "____nv") || is_device_placeholder();
    return !must_stay_plain(decl) && !is_nvccs &&
           (!DECL_ARTIFICIAL(decl) || DECL_LAMBDA_FUNCTION_P(decl) ||
            symbol_name(decl).find("._omp_fn") != std::string::npos);
}

/* Those that can be reached with no failure, each after all that dominate it. */
static std::vector<basic_block> find_choices(Survey &survey)
{
    std::vector<basic_block> blocks = {single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun))};
    std::set<basic_block> seen = {blocks[0], EXIT_BLOCK_PTR_FOR_FN(cfun)};
    for (size_t k = 0; k < blocks.size(); k++) {
        std::vector<edge> ways;
        for (edge way : edges_of(blocks[k]->succs))
            if (!is_failures_edge(way, survey.can_end_well))
                ways.push_back(way);
        note_choice(survey, blocks[k], ways);
        for (edge way : ways)
            if (seen.insert(way->dest).second)
                blocks.push_back(way->dest);
    }
    return blocks;
}

static void set_flags(const Survey &survey)
{
    for (const auto &flag : survey.statement_flags) {
        gimple_stmt_iterator at = gsi_for_stmt(flag.first);
        gsi_insert_before(&at, flag_setter(flag.second), GSI_SAME_STMT);
    }
    for (const auto &flag : survey.edge_flags)
        gsi_insert_on_edge(flag.first, flag_setter(flag.second));
    gsi_commit_edge_inserts();
}

void cover_function()
{
    Survey survey;
    std::vector<basic_block> blocks = find_choices(survey);
    std::set<tree> seen;
    chart_function();
    for (basic_block block : blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (!is_gimple_debug(gsi_stmt(at)))
                chart_references(gsi_stmt(at), seen);
    if (!was_written(current_function_decl))
        return;
    Place head = place_at(DECL_SOURCE_LOCATION(current_function_decl), NULL_TREE);
    if (head.file)
        chart_point(UG_CHART_ENTRY, survey.flag_of(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun))),
                    head, "");
    chart_choices(survey);
    calculate_dominance_info(CDI_DOMINATORS);
    for (basic_block block : blocks)
        chart_lines(survey, block);
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    set_flags(survey);
}

} // namespace ulp
