/* gpu/plugin/slots.cpp: the tags of arguments and results cross calls in __ulp_thread.
 *
 * Each argument has the next slot, and a complex one the next two. A struct's slot holds its
 * address, and its size in place of a tag. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

enum { BITS = offsetof(ug_hook_slot, bits), TAG = offsetof(ug_hook_slot, tag) };

tree slot_base()
{
    return build_fold_addr_expr(symbol(THREAD));
}

size_t passed_slot(unsigned index)
{
    return offsetof(ug_hook_thread, passed) + index * sizeof(ug_hook_slot);
}

static size_t returned_slot(unsigned index)
{
    return offsetof(ug_hook_thread, returned) + index * sizeof(ug_hook_slot);
}

static bool has_slots(tree type)
{
    return lane_count(type) && !VECTOR_TYPE_P(type);
}

static bool is_struct_of_numbers(tree type)
{
    return AGGREGATE_TYPE_P(type) && holds_numbers(type) && int_size_in_bytes(type) > 0;
}

/* The high bit keeps it from being taken for a number's tag. */
static tree struct_tag(tree size)
{
    return tag_constant(tree_to_uhwi(size) | 1u << 31);
}

static void fill(Function &f, size_t slot, Number number, bool even_if_untagged = false)
{
    if (even_if_untagged || !integer_zerop(number.tag))
        f.out.store(slot_base(), slot + BITS, f.out.bits(number.value));
    f.out.store(slot_base(), slot + TAG, number.tag);
}

tree tag_if_equal(Function &f, tree base, size_t slot, tree value)
{
    tree bits = f.out.load(uint64_type_node, base, slot + BITS);
    tree is_same = f.out.test(EQ_EXPR, bits, f.out.bits(value));
    return f.out.choose(is_same, f.out.load(uint32_type_node, base, slot + TAG), tag_constant(0));
}

static tree take(Function &f, size_t slot, tree value)
{
    tree tag = tag_if_equal(f, slot_base(), slot, value);
    f.out.store(slot_base(), slot + TAG, tag_constant(0));
    return tag;
}

static void take_struct(Function &f, size_t slot, tree variable)
{
    tree to = address_of(f, variable), size = size_of(f, variable);
    if (!to)
        return;
    tree tag = f.out.load(uint32_type_node, slot_base(), slot + TAG);
    f.out.store(slot_base(), slot + TAG, tag_constant(0));
    tree given = f.out.load(ptr_type_node, slot_base(), slot + BITS);
    tree from = f.out.choose(f.out.test(EQ_EXPR, tag, struct_tag(size)), given, null_pointer_node);
    Writer::Branch moved = f.out.open(f.out.test(NE_EXPR, from, to));
    copy_tags(f, to, from, size);
    f.out.close(moved);
}

Arguments arguments_of(Function &f, gcall *call)
{
    Arguments arguments;
    for (unsigned k = 0; k < gimple_call_num_args(call); k++) {
        tree argument = gimple_call_arg(call, k), type = TREE_TYPE(argument), address;
        if (has_slots(type) && is_gimple_val(argument))
            for (Number part : f.numbers_of(argument))
                arguments.push_back({part});
        else if (is_struct_of_numbers(type) && is_in_memory(argument) &&
                 (address = address_of(f, argument)))
            arguments.push_back({{address, tag_constant(0)}, word(int_size_in_bytes(type))});
        else
            arguments.push_back({{POINTER_TYPE_P(type) ? argument : NULL_TREE, tag_constant(0)}});
    }
    return arguments;
}

void pass_arguments(Function &f, const Arguments &arguments)
{
    for (unsigned k = 0; k < arguments.size() && k < UG_HOOK_PASSED; k++) {
        Number number = arguments[k].number;
        if (arguments[k].struct_size)
            fill(f, passed_slot(k), {number.value, struct_tag(arguments[k].struct_size)});
        else if (number.value && !POINTER_TYPE_P(TREE_TYPE(number.value)))
            fill(f, passed_slot(k), number);
    }
}

static void take_parameter(Function &f, tree parameter, unsigned slot)
{
    tree type = TREE_TYPE(parameter);
    if (is_struct_of_numbers(type) && slot < UG_HOOK_PASSED)
        return take_struct(f, passed_slot(slot), parameter);
    bool is_register = is_gimple_reg(parameter);
    tree value = is_register ? ssa_default_def(cfun, parameter) : parameter;
    if (is_register ? !f.wants_tags(value) : !lane_count(type))
        return;
    value = f.out.compute(value);
    Tags tags = all_lanes(type, is_float(type) ? UG_HOOK_LOST : 0);
    for (unsigned k = 0; has_slots(type) && k < tags.size() && slot + k < UG_HOOK_PASSED; k++)
        tags[k] = take(f, passed_slot(slot + k), f.out.lane(value, k));
    if (is_register)
        f.set_tags(value, tags);
    else
        store_tags(f, address_of(f, parameter), value, tags);
}

unsigned take_parameters(Function &f)
{
    unsigned slot = 0;
    for (tree next = DECL_ARGUMENTS(current_function_decl); next; next = DECL_CHAIN(next)) {
        take_parameter(f, next, slot);
        slot += has_slots(TREE_TYPE(next)) ? lane_count(TREE_TYPE(next)) : 1;
    }
    return slot;
}

void pass_result(Function &f, greturn *statement)
{
    tree result = gimple_return_retval(statement), address;
    if (!result)
        return;
    tree type = TREE_TYPE(result);
    if (has_slots(type)) {
        bool is_loaded = !is_gimple_val(result) && (address = address_of(f, result));
        tree value = f.out.compute(result);
        Tags tags = is_loaded ? load_tags(f, type, address) : f.tags_of(value);
        for (unsigned k = 0; k < tags.size(); k++)
            fill(f, returned_slot(k), {f.out.lane(value, k), tags[k]}, is_float(type));
    } else if (is_struct_of_numbers(type) && (address = address_of(f, result))) {
        fill(f, returned_slot(0), {address, struct_tag(size_of(f, result))});
    }
}

/* A type that cannot be copied is built where it stays. */
static bool returns_struct(tree result)
{
    return is_struct_of_numbers(TREE_TYPE(result)) && !TREE_ADDRESSABLE(TREE_TYPE(result));
}

void expect_result(Function &f, tree result)
{
    unsigned count =
        has_slots(TREE_TYPE(result)) ? lane_count(TREE_TYPE(result)) : returns_struct(result);
    for (unsigned k = 0; k < count; k++)
        f.out.store(slot_base(), returned_slot(k) + TAG, tag_constant(0));
}

/* What comes through a pointer from code with no hooks was computed out of the guest's sight. */
static tree lost_unless_returned(Function &f, unsigned lane, tree value, tree tag)
{
    tree bits = f.out.load(uint64_type_node, slot_base(), returned_slot(lane) + BITS);
    return f.out.choose(f.out.test(EQ_EXPR, bits, f.out.bits(value)), tag,
                        tag_constant(UG_HOOK_LOST));
}

Tags take_result(Function &f, tree result, bool may_be_foreign)
{
    tree type = TREE_TYPE(result);
    if (returns_struct(result))
        take_struct(f, returned_slot(0), result);
    Tags tags = all_lanes(type, is_float(type) ? UG_HOOK_LOST : 0);
    for (unsigned k = 0; has_slots(type) && k < tags.size(); k++) {
        tree value = f.out.lane(result, k);
        tags[k] = take(f, returned_slot(k), value);
        if (may_be_foreign && is_float(type))
            tags[k] = lost_unless_returned(f, k, value, tags[k]);
    }
    return tags;
}

} // namespace ulp
