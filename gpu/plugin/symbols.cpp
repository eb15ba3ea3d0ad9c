/* gpu/plugin/symbols.cpp: the declarations of base/hooks.h, as gcc's trees. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

std::string unit_name;

static tree symbols[SITE + 1], kept;

void protect_symbols(const char *plugin)
{
    static const ggc_root_tab roots[] = {
        {symbols, SITE + 1, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node},
        {&kept, 1, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node},
        LAST_GGC_ROOT_TAB};
    register_callback(plugin, PLUGIN_REGISTER_GGC_ROOTS, nullptr, (void *)roots);
}

void keep(tree node)
{
    kept = tree_cons(NULL_TREE, node, kept);
}

/* Whatever -fvisibility says, these are the guest's. */
static tree imported(tree decl)
{
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = 1;
    TREE_ADDRESSABLE(decl) = DECL_VISIBILITY_SPECIFIED(decl) = 1;
    DECL_VISIBILITY(decl) = VISIBILITY_DEFAULT;
    return decl;
}

/* A leaf that does not throw needs no edge to a handler or to a setjmp. */
static tree declare_hook(const char *name, tree result, std::vector<tree> parameters)
{
    tree type = build_function_type_array(result, parameters.size(), parameters.data());
    tree decl = imported(build_fn_decl(name, type));
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
    return decl;
}

static tree declare_bytes(const char *name, size_t size)
{
    tree type = build_array_type_nelts(unsigned_char_type_node, size);
    tree decl = imported(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name), type));
    varpool_node::get_create(decl);
    return decl;
}

static tree declare_thread()
{
    tree decl = declare_bytes("__ulp_thread", sizeof(ug_hook_thread));
    set_decl_tls_model(decl, TLS_MODEL_INITIAL_EXEC);
    return decl;
}

static tree declare_site()
{
    tree byte = unsigned_char_type_node, type = make_node(RECORD_TYPE), fields = NULL_TREE;
    for (tree member : {byte, byte, byte, byte, byte, byte, uint32_type_node, ptr_type_node,
                        ptr_type_node, ptr_type_node, ptr_type_node}) {
        tree field = build_decl(BUILTINS_LOCATION, FIELD_DECL, NULL_TREE, member);
        DECL_CHAIN(field) = fields;
        fields = field;
    }
    /* Neither -fpack-struct nor #pragma pack is meant for this. */
    unsigned alignment = maximum_field_alignment;
    int packs = flag_pack_struct;
    maximum_field_alignment = flag_pack_struct = 0;
    finish_builtin_struct(type, "ug_hook_site", fields, NULL_TREE);
    maximum_field_alignment = alignment;
    flag_pack_struct = packs;
    gcc_assert(int_size_in_bytes(type) == sizeof(ug_hook_site));
    return type;
}

static tree declare(Symbol which)
{
    tree pointer = ptr_type_node, bits = uint64_type_node, tag = uint32_type_node;
    tree none = void_type_node, answer = build_nonstandard_integer_type(128, true);
    switch (which) {
    case LOAD:
        return declare_hook("__ulp_load", tag, {pointer, pointer});
    case STORE:
        return declare_hook("__ulp_store", none, {pointer, pointer, bits, tag});
    case COPY:
        return declare_hook("__ulp_copy", none, {pointer, pointer, pointer, bits});
    case OPERATE:
        return declare_hook("__ulp_operate", answer, {pointer, bits, bits, tag, bits, tag});
    case OPERATE3:
        return declare_hook("__ulp_operate3", answer, {pointer, bits, pointer});
    case BEFORE:
        return declare_hook("__ulp_before", none, {pointer, pointer, pointer, tag});
    case AFTER:
        return declare_hook("__ulp_after", none, {pointer, pointer, tag});
    case FRESH:
        return declare_hook("__ulp_fresh", none, {pointer, bits, pointer, bits});
    case OUTSIDE:
        return declare_hook("__ulp_outside", none, {pointer, pointer, pointer, bits, tag});
    case TURN:
        return declare_hook("__ulp_turn", none, {pointer, bits, bits});
    case INTEGERS:
        return declare_hook("__ulp_integers", none, {pointer, tag, tag, tag});
    case ZONES:
        return declare_bytes("__ulp_zones", UG_HOOK_ZONES * sizeof(ug_hook_zone));
    case UNSET_TAG:
        return declare_bytes("__ulp_unset", sizeof(uint32_t));
    case PAGES:
        return declare_bytes("__ulp_pages", UG_HOOK_PAGES);
    case THREAD:
        return declare_thread();
    case SITE:
        return declare_site();
    }
    gcc_unreachable();
}

tree symbol(Symbol which)
{
    return symbols[which] ? symbols[which] : symbols[which] = declare(which);
}

std::string symbol_name(tree decl)
{
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
    return name + (*name == '*');
}

tree text_constant(const char *text)
{
    return text ? build_string_literal(strlen(text) + 1, text) : null_pointer_node;
}

tree new_site(Place place, const std::string &operation, ug_hook_type type, ug_hook_type from,
              bool result_is_unused, bool decides)
{
    vec<constructor_elt, va_gc> *members = nullptr;
    tree field = TYPE_FIELDS(symbol(SITE));
    for (tree value :
         {word(1), word(UG_HOOKS_VERSION), word(type), word(from), word(result_is_unused),
          word(decides), word(place.line), text_constant(place.file),
          text_constant(unit_name.c_str()), text_constant(operation.c_str())}) {
        CONSTRUCTOR_APPEND_ELT(members, field, fold_convert(TREE_TYPE(field), value));
        field = DECL_CHAIN(field);
    }
    static unsigned count;
    tree name = get_identifier(("*.Lulp_site" + std::to_string(count++)).c_str());
    tree decl = build_decl(BUILTINS_LOCATION, VAR_DECL, name, symbol(SITE));
    SET_DECL_ASSEMBLER_NAME(decl, name);
    TREE_STATIC(decl) = TREE_ADDRESSABLE(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = 1;
    DECL_USER_ALIGN(decl) = 1; /* or it is padded to 32 bytes */
    DECL_INITIAL(decl) = build_constructor(symbol(SITE), members);
    TREE_CONSTANT(DECL_INITIAL(decl)) = TREE_STATIC(DECL_INITIAL(decl)) = 1;
    varpool_node::finalize_decl(decl);
    return build_fold_addr_expr(decl);
}

} // namespace ulp
