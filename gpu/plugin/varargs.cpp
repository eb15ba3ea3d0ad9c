/* gpu/plugin/varargs.cpp: a variadic function keeps a copy of its slots for va_arg. One that hands
 * its va_list on puts the slots that are left after those of that call's own arguments. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

static bool is_va_list(tree type)
{
    return POINTER_TYPE_P(type) && TREE_CODE(TREE_TYPE(type)) == RECORD_TYPE &&
           lookup_attribute("sysv_abi va_list", TYPE_ATTRIBUTES(TREE_TYPE(type)));
}

static bool takes_va_list(tree function_type)
{
    for (tree next = TYPE_ARG_TYPES(function_type); next; next = TREE_CHAIN(next))
        if (is_va_list(TREE_VALUE(next)))
            return true;
    return false;
}

/* The last slot of the copy is empty, and stands for all that follow. */
static tree saved_slot(Function &f, tree index)
{
    tree bounded = f.out.binary(MIN_EXPR, index, word(UG_HOOK_PASSED));
    return f.out.offset(f.variadic_slots,
                        f.out.binary(MULT_EXPR, bounded, word(sizeof(ug_hook_slot))));
}

static tree live_slot(Function &f, tree index, unsigned named)
{
    tree first = f.out.offset(slot_base(), word(passed_slot(named)));
    return f.out.offset(first, f.out.binary(MULT_EXPR, index, word(sizeof(ug_hook_slot))));
}

static void copy_slot(Function &f, tree to, tree from)
{
    for (size_t at = 0; at < sizeof(ug_hook_slot); at += sizeof(uint64_t))
        f.out.store(to, at, f.out.load(uint64_type_node, from, at));
}

void save_variadic(Function &f, unsigned named)
{
    tree type = TREE_TYPE(current_function_decl);
    if ((!stdarg_p(type) && !takes_va_list(type)) || named >= UG_HOOK_PASSED)
        return;
    f.variadic_slots = f.temporary((UG_HOOK_PASSED + 1) * sizeof(ug_hook_slot));
    f.next_variadic = f.temporary(sizeof(uint64_t));
    f.out.store(f.next_variadic, 0, word(0));
    Writer::Loop loop = f.out.open_loop(UG_HOOK_PASSED - named);
    tree live = live_slot(f, loop.index, named);
    copy_slot(f, saved_slot(f, loop.index), live);
    f.out.store(live, offsetof(ug_hook_slot, tag), tag_constant(0));
    f.out.close_loop(loop);
    for (unsigned k = UG_HOOK_PASSED - named; k <= UG_HOOK_PASSED; k++)
        f.out.store(f.variadic_slots, k * sizeof(ug_hook_slot) + offsetof(ug_hook_slot, tag),
                    tag_constant(0));
}

void forward_variadic(Function &f, gcall *call, unsigned named)
{
    if (!f.variadic_slots || !takes_va_list(gimple_call_fntype(call)) || named >= UG_HOOK_PASSED)
        return;
    tree next = f.out.load(uint64_type_node, f.next_variadic, 0);
    Writer::Loop loop = f.out.open_loop(UG_HOOK_PASSED - named);
    copy_slot(f, live_slot(f, loop.index, named),
              saved_slot(f, f.out.binary(PLUS_EXPR, next, loop.index)));
    f.out.close_loop(loop);
}

static void take_variadic(Function &f, gcall *call)
{
    tree result = gimple_call_lhs(call), type = TREE_TYPE(TREE_TYPE(gimple_call_arg(call, 1)));
    unsigned count = TREE_CODE(type) == COMPLEX_TYPE ? 2 : 1;
    tree next = f.out.load(uint64_type_node, f.next_variadic, 0);
    f.out.store(f.next_variadic, 0, f.out.binary(PLUS_EXPR, next, word(count)));
    if (!f.wants_tags(result) || lane_count(TREE_TYPE(result)) != count)
        return;
    Tags tags;
    for (unsigned k = 0; k < count; k++)
        tags.push_back(tag_if_equal(f, saved_slot(f, f.out.binary(PLUS_EXPR, next, word(k))), 0,
                                    f.out.lane(result, k)));
    f.set_tags(result, tags);
}

bool hook_variadic(Function &f, gcall *call)
{
    bool starts = gimple_call_builtin_p(call, BUILT_IN_VA_START);
    if (!f.variadic_slots || (!starts && !gimple_call_internal_p(call, IFN_VA_ARG)) ||
        !f.out.after(call))
        return false;
    if (starts)
        f.out.store(f.next_variadic, 0, word(0));
    else
        take_variadic(f, call);
    return true;
}

} // namespace ulp
