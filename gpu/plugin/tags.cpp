/* gpu/plugin/tags.cpp: the tags of a function's SSA names, and its sites and scratch memory. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

Tags Function::tags_of(tree value)
{
    tree type = TREE_TYPE(value);
    if (CONSTANT_CLASS_P(value) && is_float(type))
        return all_lanes(type, UG_HOOK_LITERAL);
    auto found = tags.find(value);
    return found == tags.end() ? all_lanes(type, 0) : found->second;
}

Numbers Function::numbers_of(tree value)
{
    Numbers numbers;
    for (tree tag : tags_of(value))
        numbers.push_back({out.lane(value, numbers.size()), tag});
    return numbers;
}

bool Function::wants_tags(tree name)
{
    if (!name || TREE_CODE(name) != SSA_NAME || !lane_count(TREE_TYPE(name)))
        return false;
    unsigned version = SSA_NAME_VERSION(name);
    return version >= needs.is_used.size() || (needs.is_used[version] && needs.may_be_set[version]);
}

/* No code can stand on an edge from a longjmp or a computed goto, and all names that cross one
 * must share their variable. So their tags cross in memory, which is the variable's home. */
static tree home_of(Function &f, tree name, unsigned lane)
{
    if (!SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name) || !SSA_NAME_VAR(name))
        return NULL_TREE;
    tree &home = f.homes[{SSA_NAME_VAR(name), lane}];
    return home ? home : home = f.temporary(sizeof(uint32_t));
}

void Function::set_tags(tree name, const Tags &given)
{
    if (!wants_tags(name))
        return;
    gcc_assert(given.size() == lane_count(TREE_TYPE(name)));
    tags[name] = given;
    for (unsigned k = 0; k < given.size(); k++)
        if (tree home = home_of(*this, name, k))
            out.store(home, 0, given[k]);
}

tree Function::detach_result(gimple *statement)
{
    tree raw = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(gimple_get_lhs(statement))), statement);
    gimple_set_lhs(statement, raw);
    update_stmt(statement);
    return raw;
}

void Function::define(tree name, const Numbers &lanes)
{
    std::vector<tree> parts;
    Tags given;
    for (Number lane : lanes) {
        parts.push_back(lane.value);
        given.push_back(lane.tag);
    }
    out.assign(name, out.from_lanes(TREE_TYPE(name), parts));
    reset_flow_sensitive_info(name);
    set_tags(name, given);
}

/* Past the call that must stay first in a block that a longjmp can reach. */
static bool enter_abnormal_block(Writer &out, basic_block block)
{
    gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
    if (first && gimple_call_internal_p(first, IFN_ABNORMAL_DISPATCHER))
        return false;
    if (first && is_gimple_call(first) &&
        (gimple_call_flags(first) & ECF_RETURNS_TWICE ||
         gimple_call_builtin_p(first, BUILT_IN_SETJMP_RECEIVER)))
        return out.after(first);
    out.at_start(block);
    return true;
}

void Function::open_phi(gphi *phi)
{
    tree name = gimple_phi_result(phi);
    basic_block block = gimple_bb(phi);
    if (!wants_tags(name))
        return;
    Tags made;
    bool is_abnormal = bb_has_abnormal_pred(block);
    if (is_abnormal && !enter_abnormal_block(out, block))
        return;
    if (!is_abnormal)
        out.at_start(block);
    for (unsigned k = 0; k < lane_count(TREE_TYPE(name)); k++) {
        tree home = home_of(*this, name, k);
        if (!is_abnormal)
            made.push_back(
                gimple_phi_result(create_phi_node(make_ssa_name(uint32_type_node), block)));
        else
            made.push_back(home ? out.load(uint32_type_node, home, 0)
                                : tag_constant(is_float(TREE_TYPE(name)) ? UG_HOOK_LOST : 0));
    }
    if (is_abnormal)
        tags[name] = made;
    else
        set_tags(name, made);
}

void Function::close_phi(gphi *phi)
{
    tree name = gimple_phi_result(phi);
    if (!wants_tags(name))
        return;
    bool is_abnormal = bb_has_abnormal_pred(gimple_bb(phi));
    std::vector<std::pair<edge, Tags>> arrivals;
    for (unsigned k = 0; k < gimple_phi_num_args(phi); k++)
        arrivals.push_back({gimple_phi_arg_edge(phi, k), tags_of(gimple_phi_arg_def(phi, k))});
    for (auto &arrival : arrivals) {
        edge way = arrival.first;
        bool stores = is_abnormal && !(way->flags & EDGE_COMPLEX) && home_of(*this, name, 0);
        if (stores)
            out.at_start(split_edge(way));
        for (unsigned k = 0; k < arrival.second.size(); k++)
            if (stores)
                out.store(home_of(*this, name, k), 0, arrival.second[k]);
            else if (!is_abnormal)
                add_phi_arg(as_a<gphi *>(SSA_NAME_DEF_STMT(tags[name][k])), arrival.second[k], way,
                            UNKNOWN_LOCATION);
    }
}

tree Function::site(const std::string &operation, tree type, tree from, bool result_is_unused)
{
    return new_site(place, operation, type ? hook_type(lane_type(type)) : UG_HOOK_OTHER,
                    from ? hook_type(lane_type(from)) : UG_HOOK_OTHER, result_is_unused);
}

tree Function::line_site()
{
    tree &site = line_sites[{place.file, place.line}];
    if (!site)
        site = new_site(place, "", UG_HOOK_OTHER, UG_HOOK_OTHER, false);
    return site;
}

Writer Function::prologue()
{
    Writer early;
    early.location = DECL_SOURCE_LOCATION(current_function_decl);
    early.before(end_of_prologue);
    return early;
}

tree Function::is_wanted(tree site)
{
    tree byte = out.load(unsigned_char_type_node, site, offsetof(ug_hook_site, is_wanted));
    return out.convert(uint32_type_node, byte);
}

tree Function::beyond_literal(tree tag)
{
    return out.binary(BIT_AND_EXPR, tag, tag_constant(~UG_HOOK_LITERAL));
}

tree Function::temporary(size_t bytes)
{
    tree decl = create_tmp_var(build_array_type_nelts(uint64_type_node, (bytes + 7) / 8), "ulp");
    TREE_ADDRESSABLE(decl) = 1;
    return build_fold_addr_expr(decl);
}

tree Function::values(unsigned count)
{
    /* Calls share arrays, so that a frame grows by twice its longest call at most. */
    unsigned room = std::max(8, 1 << ceil_log2(count));
    tree &array = value_arrays[room];
    return array ? array : array = temporary(room * sizeof(ug_hook_value));
}

void Function::put_value(tree array, unsigned index, Number number)
{
    size_t at = index * sizeof(ug_hook_value);
    ug_hook_type type = number.value ? hook_type(TREE_TYPE(number.value)) : UG_HOOK_OTHER;
    out.store(array, at + offsetof(ug_hook_value, bits),
              type == UG_HOOK_OTHER ? word(0) : out.bits(number.value));
    out.store(array, at + offsetof(ug_hook_value, tag), number.tag);
    static_assert(offsetof(ug_hook_value, pointee) == offsetof(ug_hook_value, type) + 1, "");
    out.store(array, at + offsetof(ug_hook_value, type),
              build_int_cst(uint16_type_node, type | UG_HOOK_OTHER << 8));
    out.store(array, at + offsetof(ug_hook_value, extent), word(UINT64_MAX));
}

} // namespace ulp
