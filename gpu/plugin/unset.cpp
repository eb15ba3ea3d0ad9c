/* gpu/plugin/unset.cpp: the user's local variables start with UG_HOOK_FILLER, and what is loaded
 * or stored is compared with that. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

static const uint64_t fillers = (uint64_t)UG_HOOK_FILLER << 32 | UG_HOOK_FILLER;

Variable variable_of(tree variable)
{
    bool is_decl = DECL_P(variable);
    tree identifier = is_decl ? DECL_NAME(variable) : SSA_NAME_IDENTIFIER(variable);
    std::string name = identifier ? IDENTIFIER_POINTER(identifier) : "";
    tree element = is_decl ? TREE_TYPE(variable) : TREE_TYPE(TREE_TYPE(variable));
    while (TREE_CODE(element) == ARRAY_TYPE)
        element = TREE_TYPE(element);
    /* An array of variable length is reached through a pointer such as `name.3`. */
    return {text_constant(identifier ? name.substr(0, name.find('.')).c_str() : nullptr),
            word(std::max<HOST_WIDE_INT>(int_size_in_bytes(element), 1))};
}

static bool is_users_local(tree decl)
{
    return VAR_P(decl) && !is_global_var(decl) && !DECL_ARTIFICIAL(decl) && DECL_NAME(decl) &&
           ISALPHA(*IDENTIFIER_POINTER(DECL_NAME(decl))) && !DECL_HAS_VALUE_EXPR_P(decl) &&
           !DECL_HARD_REGISTER(decl) && int_size_in_bytes(TREE_TYPE(decl)) > 0 &&
           place_at(DECL_SOURCE_LOCATION(decl), NULL_TREE).file;
}

/* By whether their first mention leaves any part unset. The rest need not be filled. */
static std::map<tree, bool> mentioned_variables()
{
    using Mentions = std::map<tree, bool>;
    Mentions mentions;
    auto mention = [](gimple *, tree base, tree, void *context) {
        if ((base = get_base_address(base)))
            static_cast<Mentions *>(context)->emplace(base, true);
        return false;
    };
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
    {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            if (is_gimple_debug(statement) || gimple_clobber_p(statement))
                continue;
            if (tree whole = gimple_get_lhs(statement))
                mentions.emplace(whole, false);
            walk_stmt_load_store_addr_ops(statement, &mentions, mention, mention, mention);
        }
    }
    return mentions;
}

static void unset_scalar(Writer &out, tree decl)
{
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(decl));
    tree value = is_gimple_reg(decl) ? decl : create_tmp_reg(type);
    gcall *call = gimple_build_call_internal(IFN_ANNOTATE, 2, build_zero_cst(type), word(UNSET));
    gimple_call_set_lhs(call, value);
    gimple_call_set_nothrow(call, true);
    out.add(call);
    if (value != decl)
        out.assign(decl, value);
}

void unset_locals()
{
    std::map<tree, bool> mentions = mentioned_variables();
    std::vector<tree> locals;
    unsigned k;
    tree decl;
    FOR_EACH_LOCAL_DECL(cfun, k, decl)
    {
        if (is_users_local(decl))
            locals.push_back(decl);
    }
    if (locals.empty())
        return;
    Writer out;
    out.at_start(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun))));
    for (tree local : locals) {
        tree type = TREE_TYPE(local);
        /* gfortran's own code tests the bounds of an array that is not allocated. */
        bool is_filled = AGGREGATE_TYPE_P(type) && !TYPE_NEEDS_CONSTRUCTING(type) &&
                         !(lang_GNU_Fortran() && RECORD_OR_UNION_TYPE_P(type));
        if (hook_type(type) <= UG_HOOK_DOUBLE || POINTER_TYPE_P(type)) {
            if (is_gimple_reg(local) || mentions[local])
                unset_scalar(out, local);
        } else if (is_filled && mentions[local]) {
            Variable variable = variable_of(local);
            TREE_ADDRESSABLE(local) = 1;
            out.call(FRESH, {build_fold_addr_expr(local), word(int_size_in_bytes(type)),
                             variable.name, variable.element_size});
        }
    }
}

bool is_unset(gimple *statement)
{
    return gimple_call_internal_p(statement, IFN_ANNOTATE) &&
           tree_to_uhwi(gimple_call_arg(statement, 1)) == UNSET;
}

bool hook_fresh(Function &f, gcall *call)
{
    tree name = gimple_call_lhs(call);
    if (name && gimple_alloca_call_p(call) && f.place.file && f.out.after(call)) {
        Variable variable = variable_of(name);
        f.out.call(FRESH, {name, f.out.convert(uint64_type_node, gimple_call_arg(call, 0)),
                           variable.name, variable.element_size});
    }
    if (!is_unset(call))
        return gimple_call_fndecl(call) == symbol(FRESH);
    f.out.before(call);
    if (name) {
        tree type = TREE_TYPE(name);
        f.detach_result(call);
        f.out.assign(name, TREE_CODE(type) == BOOLEAN_TYPE ? build_zero_cst(type)
                                                           : f.out.from_bits(name, word(fillers)));
        f.unset.insert(name);
    }
    if (f.wants_tags(name))
        f.set_tags(name,
                   {f.out.load(uint32_type_node, build_fold_addr_expr(symbol(UNSET_TAG)), 0)});
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_remove(&at, true);
    release_defs(call);
    return true;
}

static tree is_filler(Function &f, tree bits)
{
    tree low = f.out.convert(uint32_type_node, bits);
    return f.out.convert(uint32_type_node, f.out.test(EQ_EXPR, low, tag_constant(UG_HOOK_FILLER)));
}

tree holds_filler(Function &f, tree address, bool is_word)
{
    tree start = make_ssa_name(ptr_type_node);
    f.out.assign(start, is_word ? address
                                : f.out.convert(ptr_type_node,
                                                f.out.binary(BIT_AND_EXPR, f.out.bits(address),
                                                             word(~3ULL))));
    return is_filler(f, f.out.peek(uint32_type_node, start, 0));
}

bool may_be_filler(tree value)
{
    tree type = TREE_TYPE(value);
    return hook_type(type) <= UG_HOOK_DOUBLE && TREE_CODE(type) != BOOLEAN_TYPE &&
           !(TREE_CODE(value) == INTEGER_CST && tree_fits_shwi_p(value) &&
             uint64_t(tree_to_shwi(value)) + 1 <= INT8_MAX);
}

tree looks_like_filler(Function &f, tree address, tree value)
{
    tree bits = f.out.bits(value);
    unsigned size = int_size_in_bytes(TREE_TYPE(value));
    if (size == 8)
        return f.out.either(is_filler(f, bits),
                            is_filler(f, f.out.binary(RSHIFT_EXPR, bits, word(32))));
    if (size == 4)
        return is_filler(f, bits);
    tree place = f.out.binary(BIT_AND_EXPR, f.out.bits(address), word(3));
    tree there = f.out.binary(RSHIFT_EXPR, word(fillers), f.out.binary(MULT_EXPR, place, word(8)));
    tree part = f.out.binary(BIT_AND_EXPR, there, word((1 << 8 * size) - 1));
    return f.out.convert(uint32_type_node, f.out.test(EQ_EXPR, part, bits));
}

} // namespace ulp
