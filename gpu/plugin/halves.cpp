/* gpu/plugin/halves.cpp: on the host, CUDA's headers convert __half and __nv_bfloat16 by taking
 * their bits apart, and do all their arithmetic through those conversions. Each is one operation.
 */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

struct Conversion {
    const char *name; /* a narrowing one may go on with its rounding, as in _rn */
    ug_hook_type to, from;
};

static const Conversion *conversion_of(tree decl)
{
    static const Conversion conversions[] = {
        {"__float2half", UG_HOOK_HALF, UG_HOOK_FLOAT},
        {"__double2half", UG_HOOK_HALF, UG_HOOK_DOUBLE},
        {"__float2bfloat16", UG_HOOK_BFLOAT16, UG_HOOK_FLOAT},
        {"__double2bfloat16", UG_HOOK_BFLOAT16, UG_HOOK_DOUBLE},
        {"__internal_half2float", UG_HOOK_FLOAT, UG_HOOK_HALF},
        {"__internal_bfloat162float", UG_HOOK_FLOAT, UG_HOOK_BFLOAT16},
    };
    std::string name = decl && DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
    name = name.substr(0, name.find("_r"));
    for (const Conversion &conversion : conversions)
        if (name == conversion.name)
            return &conversion;
    return nullptr;
}

bool converts_halves(tree decl)
{
    return conversion_of(decl);
}

bool hook_halves(Function &f, gcall *call)
{
    const Conversion *conversion = conversion_of(gimple_call_fndecl(call));
    tree result = gimple_call_lhs(call);
    if (!conversion || !result || gimple_call_num_args(call) != 1 ||
        !is_scalar_number(TREE_TYPE(gimple_call_arg(call, 0))) || !f.out.after(call))
        return false;
    Numbers operand = f.numbers_of(gimple_call_arg(call, 0));
    Operation convert = {"convert", conversion->to, conversion->from};
    if (TREE_CODE(result) == SSA_NAME) {
        f.define(result, {operate(f, convert, {f.detach_result(call), tag_constant(0)}, operand)});
    } else if (tree address = address_of(f, result)) {
        tree bits = f.out.load(uint16_type_node, address, 0);
        Number narrow = operate(f, convert, {bits, tag_constant(0)}, operand);
        store_tags(f, address, narrow.value, {narrow.tag});
        f.out.store(address, 0, narrow.value);
    }
    return true;
}

} // namespace ulp
