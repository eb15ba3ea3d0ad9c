/* gpu/plugin/calls.cpp: calls name their site in __ulp_thread, and those of other units' functions
 * stand between __ulp_before and __ulp_after. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

enum { RESULTS = 2, USERS_CALL = offsetof(ug_hook_thread, users_call) };

std::string watched_names;

static bool formats_numbers(tree decl)
{
    std::string name = symbol_name(decl);
    return begins(name, "_ZNSo9_M_insertI") || begins(name, "_ZNSi10_M_extractI") ||
           name == "_ZNSirsERi" || name == "_ZNSirsERs";
}

bool is_always_hooked(tree decl)
{
    return formats_numbers(decl) ||
           (DECL_NAME(decl) && !DECL_IN_SYSTEM_HEADER(decl) &&
            !lookup_attribute("always_inline", DECL_ATTRIBUTES(decl)) &&
            watched_names.find(std::string("+") + IDENTIFIER_POINTER(DECL_NAME(decl)) + "+") !=
                std::string::npos);
}

bool is_real_call(gcall *call)
{
    tree decl = gimple_call_fndecl(call);
    if (gimple_call_internal_p(call) || gimple_call_flags(call) & ECF_RETURNS_TWICE ||
        decl == symbol(FRESH))
        return false;
    if (!decl || !fndecl_built_in_p(decl))
        return true;
    std::string name = symbol_name(decl);
    return fndecl_built_in_p(decl, BUILT_IN_NORMAL) && !gimple_alloca_call_p(call) &&
           !begins(name, "__builtin_") && !begins(name, "__atomic_") && !begins(name, "__sync_");
}

static void follow_builtin(Function &f, gcall *call)
{
    tree result = gimple_call_lhs(call);
    if (!f.wants_tags(result) || !f.out.after(call))
        return;
    bool is_hint = gimple_call_builtin_p(call, BUILT_IN_EXPECT) ||
                   gimple_call_builtin_p(call, BUILT_IN_EXPECT_WITH_PROBABILITY) ||
                   gimple_call_internal_p(call, IFN_BUILTIN_EXPECT);
    tree type = TREE_TYPE(result);
    f.set_tags(result, is_hint ? f.tags_of(gimple_call_arg(call, 0))
                               : all_lanes(type, is_float(type) ? UG_HOOK_LOST : 0));
}

static void announce(Function &f, tree site)
{
    f.out.store(slot_base(), offsetof(ug_hook_thread, call), site);
    if (f.place.file || f.outer_users_call)
        f.out.store(slot_base(), USERS_CALL, f.place.file ? site : f.outer_users_call);
}

void hook_return(Function &f, greturn *statement)
{
    f.out.before(statement);
    pass_result(f, statement);
    if (f.outer_users_call)
        f.out.store(slot_base(), USERS_CALL, f.outer_users_call);
}

/* Gives the guard, under which the second hook must follow. */
static tree call_before(Function &f, tree site, tree callee, const Arguments &arguments)
{
    tree guard = f.is_wanted(site), array = f.values(RESULTS + arguments.size());
    for (const Argument &argument : arguments)
        guard = f.out.either(guard, argument.number.tag);
    Writer::Branch branch = f.out.open(guard);
    for (unsigned k = 0; k < RESULTS; k++)
        f.put_value(array, k, {NULL_TREE, tag_constant(0)});
    for (unsigned k = 0; k < arguments.size(); k++) {
        Number number = arguments[k].number;
        size_t at = (RESULTS + k) * sizeof(ug_hook_value);
        if (arguments[k].struct_size) {
            f.put_value(array, RESULTS + k, {NULL_TREE, number.tag});
            f.out.store(array, at + offsetof(ug_hook_value, bits), number.value);
            f.out.store(array, at + offsetof(ug_hook_value, extent), arguments[k].struct_size);
            continue;
        }
        f.put_value(array, RESULTS + k, number);
        if (number.value && POINTER_TYPE_P(TREE_TYPE(number.value)))
            describe_pointer(f, array, RESULTS + k, number.value);
    }
    f.out.call(BEFORE, {site, build_fold_addr_expr(callee), array,
                        tag_constant(RESULTS + arguments.size())});
    f.out.close(branch);
    return guard;
}

static void call_after(Function &f, tree site, tree guard, unsigned count, Numbers &results)
{
    tree array = f.values(count);
    Writer::Branch branch = f.out.open(guard);
    for (unsigned k = 0; k < results.size(); k++)
        f.put_value(array, k, results[k]);
    f.out.call(AFTER, {site, array, tag_constant(count)});
    Numbers changed;
    for (unsigned k = 0; k < results.size(); k++) {
        size_t at = k * sizeof(ug_hook_value);
        tree bits = f.out.load(uint64_type_node, array, at + offsetof(ug_hook_value, bits));
        changed.push_back({f.out.from_bits(results[k].value, bits),
                           f.out.load(uint32_type_node, array, at + offsetof(ug_hook_value, tag))});
    }
    f.out.close(branch);
    for (unsigned k = 0; k < results.size(); k++)
        results[k] = {f.out.merge(branch, results[k].value, changed[k].value),
                      f.out.merge(branch, results[k].tag, changed[k].tag)};
}

static void hook_real_call(Function &f, gcall *call)
{
    tree callee = gimple_call_fndecl(call), result = gimple_call_lhs(call);
    bool is_external = callee && (DECL_EXTERNAL(callee) || is_always_hooked(callee));
    bool is_named = result && TREE_CODE(result) == SSA_NAME;
    tree site = f.site(callee ? symbol_name(callee) : "", gimple_call_return_type(call),
                       gimple_call_num_args(call) ? TREE_TYPE(gimple_call_arg(call, 0)) : NULL_TREE,
                       !result || (is_named && has_zero_uses(result)));
    f.out.before(call);
    Arguments arguments = arguments_of(f, call);
    announce(f, site);
    pass_objects(f, call, false);
    forward_variadic(f, call, arguments.size());
    tree guard = is_external ? call_before(f, site, callee, arguments) : NULL_TREE;
    pass_arguments(f, arguments);
    if (result)
        expect_result(f, result);
    if (!f.out.after(call))
        return;

    tree type = result ? TREE_TYPE(result) : void_type_node;
    bool is_replaced = is_named && !VECTOR_TYPE_P(type) &&
                       (lane_count(type) || (is_external && POINTER_TYPE_P(type)));
    tree raw = is_replaced ? f.detach_result(call) : result;
    Tags tags = result ? take_result(f, raw, !callee) : Tags();
    Numbers results;
    for (unsigned k = 0; is_replaced && k < std::max<size_t>(tags.size(), 1); k++)
        results.push_back({f.out.lane(raw, k), tags.empty() ? tag_constant(0) : tags[k]});
    if (is_external)
        call_after(f, site, guard, RESULTS + arguments.size(), results);
    pass_objects(f, call, true);
    if (!callee && tags.size() == 1 && is_replaced)
        results[0] = hook_indirect_math(f, call, results[0]);
    if (is_replaced)
        f.define(result, results);
    else
        f.set_tags(result, tags);
    /* The library's own arithmetic goes on, for whoever called it. */
    if (f.place.file && f.is_librarys)
        f.out.store(slot_base(), USERS_CALL, f.outer_users_call);
}

void hook_call(Function &f, gcall *call)
{
    if (hook_fresh(f, call) || hook_math(f, call) || hook_halves(f, call) || hook_atomic(f, call) ||
        hook_variadic(f, call))
        return;
    if (is_real_call(call))
        hook_real_call(f, call);
    else
        follow_builtin(f, call);
}

} // namespace ulp
