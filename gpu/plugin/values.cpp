/* gpu/plugin/values.cpp: gcc's types, as the hooks see them. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

enum { MOST_LANES = 16 };

ug_hook_type hook_type(tree type)
{
    if (POINTER_TYPE_P(type))
        return UG_HOOK_POINTER;
    if (SCALAR_FLOAT_TYPE_P(type) && !DECIMAL_FLOAT_TYPE_P(type)) {
        static const std::map<int, ug_hook_type> by_digits = {
            {8, UG_HOOK_BFLOAT16}, {11, UG_HOOK_HALF},        {24, UG_HOOK_FLOAT},
            {53, UG_HOOK_DOUBLE},  {64, UG_HOOK_LONG_DOUBLE}, {113, UG_HOOK_QUAD}};
        auto found = by_digits.find(REAL_MODE_FORMAT(TYPE_MODE(type))->p);
        return found == by_digits.end() ? UG_HOOK_OTHER : found->second;
    }
    int size = INTEGRAL_TYPE_P(type) ? exact_log2(int_size_in_bytes(type)) : -1;
    if (size < 0 || size > 3)
        return UG_HOOK_OTHER;
    bool is_unsigned = TYPE_UNSIGNED(type) || TYPE_MAIN_VARIANT(type) == char_type_node;
    return ug_hook_type((is_unsigned ? UG_HOOK_UINT8 : UG_HOOK_INT8) + size);
}

bool is_scalar_number(tree type)
{
    return hook_type(type) < UG_HOOK_POINTER;
}

tree lane_type(tree type)
{
    bool has_lanes = TREE_CODE(type) == COMPLEX_TYPE || VECTOR_TYPE_P(type);
    return TYPE_MAIN_VARIANT(has_lanes ? TREE_TYPE(type) : type);
}

bool is_float(tree type)
{
    return SCALAR_FLOAT_TYPE_P(lane_type(type));
}

unsigned lane_count(tree type)
{
    if (!is_scalar_number(lane_type(type)))
        return 0;
    if (!VECTOR_TYPE_P(type))
        return TREE_CODE(type) == COMPLEX_TYPE ? 2 : 1;
    unsigned count = TYPE_VECTOR_SUBPARTS(type).to_constant();
    bool is_followed = is_float(type) || int_size_in_bytes(lane_type(type)) >= 4;
    return is_followed && count <= MOST_LANES && !VECTOR_BOOLEAN_TYPE_P(type) ? count : 0;
}

bool is_bytes(tree type)
{
    ug_hook_type element = element_type(type);
    return VOID_TYPE_P(type) || element == UG_HOOK_INT8 || element == UG_HOOK_UINT8;
}

struct Contents {
    bool has_numbers;
    ug_hook_type element;
};

/* Remembered, since a struct may hold another in exponentially many ways. */
static Contents contents_of(tree type)
{
    static std::map<unsigned, Contents> known;
    if (TREE_CODE(type) == ARRAY_TYPE)
        return contents_of(TREE_TYPE(type));
    if (!RECORD_OR_UNION_TYPE_P(type))
        return {lane_count(type) > 0, hook_type(lane_type(type))};
    auto found = known.find(TYPE_UID(type));
    if (found != known.end())
        return found->second;
    Contents all = {false, UG_HOOK_OTHER};
    bool is_first = true;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
        if (TREE_CODE(field) != FIELD_DECL)
            continue;
        Contents member = contents_of(TREE_TYPE(field));
        all.has_numbers |= member.has_numbers;
        all.element = is_first || member.element == all.element ? member.element : UG_HOOK_OTHER;
        is_first = false;
    }
    return known[TYPE_UID(type)] = all;
}

bool holds_numbers(tree type)
{
    return contents_of(type).has_numbers;
}

ug_hook_type element_type(tree type)
{
    return contents_of(type).element;
}

tree word(uint64_t value)
{
    return build_int_cstu(uint64_type_node, value);
}

tree tag_constant(uint32_t tag)
{
    return build_int_cstu(uint32_type_node, tag);
}

Tags all_lanes(tree type, uint32_t tag)
{
    return Tags(lane_count(type), tag_constant(tag));
}

} // namespace ulp
