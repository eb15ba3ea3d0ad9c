/* gpu/plugin/math.cpp: calls of math functions on plain numbers are operations. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

/* By C's name for it; empty for any other function. */
static std::string math_name(tree decl)
{
    static const std::map<std::string, const char *> aliases = {
        {"powif", "powi"},      {"powil", "powi"},      {"iround", "lround"},
        {"iroundf", "lroundf"}, {"iroundl", "lroundl"}, {"irint", "lrint"},
        {"irintf", "lrintf"},   {"irintl", "lrintl"},   {"isinf_sign", "isinf"}};
    /* Some of libm is no built-in, and none of it is under -fno-builtin. */
    const char *header = DECL_SOURCE_FILE(decl);
    bool is_declared_so =
        header && DECL_EXTERNAL(decl) && !begins(symbol_name(decl), "_Z") &&
        (strstr(header, "/bits/mathcalls") || strstr(header, "/math_functions.h"));
    if (!fndecl_built_in_p(decl, BUILT_IN_NORMAL) && !is_declared_so)
        return "";
    std::string name = IDENTIFIER_POINTER(DECL_NAME(decl));
    for (const char *prefix : {"__builtin_", "__"})
        if (begins(name, prefix))
            name.erase(0, strlen(prefix));
    auto alias = aliases.find(name);
    return alias == aliases.end() ? name : alias->second;
}

static std::string math_name(gcall *call)
{
    if (!gimple_call_internal_p(call))
        return gimple_call_fndecl(call) ? math_name(gimple_call_fndecl(call)) : "";
    /* Fortran's MIN and MAX, on some targets. */
    return gimple_call_internal_p(call, IFN_FMIN)   ? "min"
           : gimple_call_internal_p(call, IFN_FMAX) ? "max"
                                                    : "";
}

/* None unless there are one to three, and all are plain numbers. */
static Numbers math_operands(Function &f, gcall *call)
{
    Numbers operands;
    for (unsigned k = 0; k < gimple_call_num_args(call); k++) {
        tree argument = gimple_call_arg(call, k);
        if (k == 3 || !is_scalar_number(TREE_TYPE(argument)))
            return {};
        operands.push_back(f.numbers_of(argument)[0]);
    }
    return operands;
}

static bool has_float(const Numbers &numbers)
{
    return std::any_of(numbers.begin(), numbers.end(),
                       [](Number number) { return is_float(TREE_TYPE(number.value)); });
}

static bool counts_bits(const std::string &name)
{
    for (const char *stem : {"bswap", "clrsb", "clz", "ctz", "ffs", "parity", "popcount"})
        if (begins(name, stem))
            return true;
    return false;
}

/* SSE's and AVX's built-ins that treat each lane alike, and have no form in C. */
static bool hook_lanewise(Function &f, gcall *call)
{
    static const std::map<std::string, const char *> operations = {
        {"sqrt", "sqrt"}, {"min", "min"}, {"max", "max"}, {"vfmadd", "fma"}};
    std::string name = IDENTIFIER_POINTER(DECL_NAME(gimple_call_fndecl(call)));
    const char *operation = nullptr;
    for (auto &row : operations)
        for (const char *shape : {"ps", "pd", "ps256", "pd256"})
            operation = name == "__builtin_ia32_" + row.first + shape ? row.second : operation;
    tree result = gimple_call_lhs(call);
    if (!operation || !f.wants_tags(result))
        return false;
    tree raw = f.detach_result(call);
    f.out.after(call);
    Numbers lanes;
    for (unsigned lane = 0; lane < lane_count(TREE_TYPE(raw)); lane++) {
        Numbers operands;
        for (unsigned k = 0; k < gimple_call_num_args(call); k++) {
            tree argument = gimple_call_arg(call, k);
            operands.push_back({f.out.lane(argument, lane), f.tags_of(argument)[lane]});
        }
        lanes.push_back(
            operate(f, {operation}, {f.out.lane(raw, lane), tag_constant(0)}, operands));
    }
    f.define(result, lanes);
    return true;
}

bool hook_math(Function &f, gcall *call)
{
    if (gimple_call_builtin_p(call, BUILT_IN_MD))
        return hook_lanewise(f, call);
    std::string name = math_name(call);
    Numbers operands = math_operands(f, call);
    if (name.empty() || operands.empty() || begins(name, "expect"))
        return false;
    if (counts_bits(name))
        name = "shift";
    else if (!has_float(operands))
        return false;
    /* gcc's own form of sincos. */
    bool is_pair = begins(name, "cexpi");
    if (!is_pair && !is_scalar_number(gimple_call_return_type(call)) &&
        !gimple_call_internal_p(call))
        return false;
    tree result = gimple_call_lhs(call);
    if (!result || TREE_CODE(result) != SSA_NAME)
        return true;

    tree raw = f.detach_result(call);
    f.out.after(call);
    Numbers lanes;
    for (unsigned k = 0; k < lane_count(TREE_TYPE(raw)); k++) {
        std::string operation = is_pair ? (k ? "sin" : "cos") + name.substr(strlen("cexpi")) : name;
        lanes.push_back(operate(f, {operation}, {f.out.lane(raw, k), tag_constant(0)}, operands));
    }
    f.define(result, lanes);
    return true;
}

static bool has_signature(tree decl, tree result, const Numbers &operands)
{
    tree parameters = TYPE_ARG_TYPES(TREE_TYPE(decl));
    for (Number operand : operands) {
        if (!parameters || hook_type(TREE_VALUE(parameters)) != hook_type(TREE_TYPE(operand.value)))
            return false;
        parameters = TREE_CHAIN(parameters);
    }
    return parameters && VOID_TYPE_P(TREE_VALUE(parameters)) &&
           hook_type(TREE_TYPE(TREE_TYPE(decl))) == hook_type(TREE_TYPE(result));
}

static std::vector<tree> pointed_to;

void note_math_pointers()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION(node)
    {
        if (node->address_taken && DECL_EXTERNAL(node->decl) && !math_name(node->decl).empty()) {
            keep(node->decl);
            pointed_to.push_back(node->decl);
        }
    }
}

Number hook_indirect_math(Function &f, gcall *call, Number result)
{
    Numbers operands = math_operands(f, call);
    if (!has_float(operands) || TREE_CODE(gimple_call_fn(call)) != SSA_NAME)
        return result;
    for (tree decl : pointed_to)
        if (has_signature(decl, result.value, operands)) {
            tree is_it = f.out.test(EQ_EXPR, gimple_call_fn(call), build_fold_addr_expr(decl));
            result.tag = f.out.choose(is_it, tag_constant(0), result.tag);
            result = operate(f, {math_name(decl)}, result, operands, is_it);
        }
    return result;
}

} // namespace ulp
