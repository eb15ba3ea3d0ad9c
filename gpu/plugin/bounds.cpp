/* gpu/plugin/bounds.cpp: each access is held to the object that its pointer came from.
 *
 * A variable's object is in its function's frame, and follows pointers through offsets, joins and
 * calls. Any other pointer, such as one that is loaded, finds its object in __ulp_zones. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

enum { START = offsetof(ug_hook_object, start), END = offsetof(ug_hook_object, end) };
enum { KEY = offsetof(ug_hook_origin, key), OBJECT = offsetof(ug_hook_origin, object) };

static size_t origin_slot(unsigned index)
{
    return offsetof(ug_hook_thread, origins) + index * sizeof(ug_hook_origin);
}

static bool ends_in_array(tree type)
{
    tree last = NULL_TREE;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
        last = TREE_CODE(field) == FIELD_DECL ? field : last;
    return last && TREE_CODE(TREE_TYPE(last)) == ARRAY_TYPE && !DECL_SIZE_UNIT(last);
}

/* Another unit or the linker may make it longer than it is declared here. */
static bool has_known_size(tree decl)
{
    tree type = TREE_TYPE(decl), size = DECL_SIZE_UNIT(decl);
    if ((!VAR_P(decl) && TREE_CODE(decl) != PARM_DECL) || DECL_ARTIFICIAL(decl) ||
        !DECL_NAME(decl) || !size || !tree_fits_uhwi_p(size) || integer_zerop(size))
        return false;
    if (!is_global_var(decl))
        return true;
    if (DECL_EXTERNAL(decl))
        return TREE_CODE(type) == ARRAY_TYPE &&
               !tree_int_cst_equal(size, TYPE_SIZE_UNIT(TREE_TYPE(type)));
    return !DECL_COMMON(decl) && !lookup_attribute("section", DECL_ATTRIBUTES(decl)) &&
           !lookup_attribute("weak", DECL_ATTRIBUTES(decl)) &&
           !(RECORD_OR_UNION_TYPE_P(type) && ends_in_array(type));
}

static tree new_object(Function &f, Writer &out, tree start, tree size, Variable variable)
{
    tree object = f.temporary(sizeof(ug_hook_object));
    out.store(object, START, start);
    out.store(object, END, out.offset(start, size));
    out.store(object, offsetof(ug_hook_object, name), variable.name);
    out.store(object, offsetof(ug_hook_object, element_size), variable.element_size);
    return object;
}

static tree look_up(Writer &out, tree pointer)
{
    tree address = out.bits(pointer);
    tree number =
        out.binary(BIT_AND_EXPR, out.binary(RSHIFT_EXPR, address, word(UG_HOOK_ZONE_SHIFT)),
                   word(UG_HOOK_ZONES - 1));
    tree zone = out.offset(build_fold_addr_expr(symbol(ZONES)),
                           out.binary(MULT_EXPR, number, word(sizeof(ug_hook_zone))));
    tree within = out.binary(BIT_AND_EXPR, address, word((1ULL << UG_HOOK_ZONE_SHIFT) - 1));
    tree slot = out.binary(RSHIFT_EXPR, within,
                           out.load(uint32_type_node, zone, offsetof(ug_hook_zone, shift)));
    return out.offset(out.load(ptr_type_node, zone, offsetof(ug_hook_zone, objects)),
                      out.binary(MULT_EXPR, slot, word(UG_HOOK_OBJECT_STRIDE)));
}

static tree key_of(Writer &out, tree pointer)
{
    return out.binary(BIT_XOR_EXPR, out.bits(pointer), word(UINT64_MAX));
}

static tree object_of_parameter(Function &f, tree name)
{
    Writer out = f.prologue();
    unsigned index = 0;
    tree next = DECL_ARGUMENTS(current_function_decl), found = look_up(out, name);
    for (; next && next != SSA_NAME_VAR(name); next = DECL_CHAIN(next))
        index++;
    if (!next || index >= UG_HOOK_PASSED)
        return found;
    tree key = out.load(uint64_type_node, slot_base(), origin_slot(index) + KEY);
    return out.choose(out.test(EQ_EXPR, key, key_of(out, name)),
                      out.load(ptr_type_node, slot_base(), origin_slot(index) + OBJECT), found);
}

/* The variable or the pointer that this one is an offset from; NULL for a constant. */
static tree root_of(tree pointer)
{
    while (tree source = pointer_source(pointer))
        pointer = source;
    tree root =
        TREE_CODE(pointer) == ADDR_EXPR ? get_base_address(TREE_OPERAND(pointer, 0)) : pointer;
    if (root && TREE_CODE(root) == SSA_NAME)
        return SSA_NAME_OCCURS_IN_ABNORMAL_PHI(root) ? NULL_TREE : root;
    return root && DECL_P(root) && has_known_size(root) ? root : NULL_TREE;
}

static tree object_of(Function &f, tree root);

static tree object_of_join(Function &f, gphi *phi)
{
    tree root = gimple_phi_result(phi), joined = f.objects[root] = make_ssa_name(ptr_type_node);
    gphi *objects = create_phi_node(joined, gimple_bb(phi));
    std::vector<tree> pointers;
    for (unsigned k = 0; k < gimple_phi_num_args(phi); k++)
        pointers.push_back(gimple_phi_arg_def(phi, k));
    /* This may split the edges, so they are asked for only after it. */
    for (tree pointer : pointers)
        object_of(f, root_of(pointer));
    for (unsigned k = 0; k < gimple_phi_num_args(phi); k++)
        add_phi_arg(objects, unshare_expr(object_of(f, root_of(gimple_phi_arg_def(phi, k)))),
                    gimple_phi_arg_edge(phi, k), UNKNOWN_LOCATION);
    return joined;
}

/* What alloca gave in an earlier turn of a loop is still in use, unlike an array of that turn. */
static bool is_stack_array(gimple *origin)
{
    return gimple_alloca_call_p(origin) && (!gimple_call_builtin_p(origin, BUILT_IN_ALLOCA) ||
                                            !loop_depth(gimple_bb(origin)->loop_father));
}

static tree find_object(Function &f, tree root)
{
    Writer out = f.prologue();
    if (!root)
        return look_up(out, null_pointer_node);
    if (DECL_P(root)) {
        TREE_ADDRESSABLE(root) = 1;
        return new_object(f, out, out.compute(build_fold_addr_expr(root)), DECL_SIZE_UNIT(root),
                          variable_of(root));
    }
    gimple *origin = SSA_NAME_DEF_STMT(root);
    if (SSA_NAME_IS_DEFAULT_DEF(root))
        return object_of_parameter(f, root);
    if (gphi *phi = dyn_cast<gphi *>(origin))
        return object_of_join(f, phi);
    if (!out.after(origin))
        return object_of(f, NULL_TREE);
    return is_stack_array(origin)
               ? new_object(f, out, root, gimple_call_arg(origin, 0), variable_of(root))
               : look_up(out, root);
}

static tree object_of(Function &f, tree root)
{
    auto found = f.objects.find(root);
    if (found != f.objects.end())
        return found->second;
    tree object = find_object(f, root);
    return f.objects[root] = object;
}

/* NULL if there is nothing to check. */
static tree root_of_access(tree reference)
{
    if (!reference || TREE_CODE(reference) == SSA_NAME || !is_in_memory(reference))
        return NULL_TREE;
    tree whole = TREE_CODE(reference) == WITH_SIZE_EXPR ? TREE_OPERAND(reference, 0) : reference;
    tree base = get_base_address(whole);
    if (TREE_CODE(base) == MEM_REF)
        return root_of(TREE_OPERAND(base, 0));
    if (!DECL_P(base) || is_gimple_reg(base) || !has_known_size(base) ||
        (VAR_P(base) && DECL_HARD_REGISTER(base)))
        return NULL_TREE;
    poly_int64 offset;
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(whole));
    bool is_within = get_addr_base_and_unit_offset(whole, &offset) && size >= 0 &&
                     offset.to_constant() >= 0 &&
                     offset.to_constant() + size <= tree_to_shwi(DECL_SIZE_UNIT(base));
    return is_within ? NULL_TREE : base;
}

/* NULL unless the argument may point into a variable: the callee can look the rest up. */
static tree root_of_argument(tree argument)
{
    tree root = POINTER_TYPE_P(TREE_TYPE(argument)) ? root_of(argument) : NULL_TREE;
    if (!root || DECL_P(root) || SSA_NAME_IS_DEFAULT_DEF(root))
        return root;
    gimple *origin = SSA_NAME_DEF_STMT(root);
    return gimple_code(origin) == GIMPLE_PHI || is_stack_array(origin) ? root : NULL_TREE;
}

static std::vector<tree> references_of(gimple *statement)
{
    if (gimple_assign_single_p(statement) && !gimple_clobber_p(statement))
        return {gimple_assign_rhs1(statement), gimple_assign_lhs(statement)};
    std::vector<tree> references;
    if (gcall *call = dyn_cast<gcall *>(statement)) {
        for (unsigned k = 0; k < gimple_call_num_args(call); k++)
            references.push_back(gimple_call_arg(call, k));
        references.push_back(gimple_call_lhs(call));
    }
    return references;
}

/* `checked` is what the statements before it in its block have had checked, since any call. */
static void find_objects_of(Function &f, gimple *statement, std::vector<tree> &checked)
{
    for (tree reference : references_of(statement)) {
        tree root = root_of_access(reference);
        auto is_same = [&](tree other) { return operand_equal_p(reference, other, 0); };
        if (!root || std::any_of(checked.begin(), checked.end(), is_same))
            continue;
        object_of(f, f.roots[{statement, reference}] = root);
        checked.push_back(reference);
    }
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call || !is_real_call(call))
        return;
    checked.clear();
    for (unsigned k = 0; k < gimple_call_num_args(call); k++)
        if (tree root = root_of_argument(gimple_call_arg(call, k)))
            object_of(f, f.roots[{statement, gimple_call_arg(call, k)}] = root);
}

void find_objects(Function &f, const std::vector<gimple *> &statements)
{
    std::vector<tree> checked;
    for (size_t k = 0; k < statements.size(); k++) {
        if (k && gimple_bb(statements[k]) != gimple_bb(statements[k - 1]))
            checked.clear();
        find_objects_of(f, statements[k], checked);
    }
}

static void check_access(Function &f, tree reference, tree object, bool writes)
{
    tree address = address_of(f, reference);
    tree size = !address ? word(0) : is_bit_field(reference) ? word(1) : size_of(f, reference);
    if (integer_zerop(size))
        return;
    tree at = f.out.bits(address);
    Writer::Branch branch =
        f.out.open(f.out.test(LT_EXPR, at, f.out.peek(uint64_type_node, object, START)));
    f.out.or_if(branch, [&] {
        return f.out.test(GT_EXPR, f.out.binary(PLUS_EXPR, at, size),
                          f.out.peek(uint64_type_node, object, END));
    });
    f.out.call(OUTSIDE, {f.line_site(), object, address, size, tag_constant(writes)});
    f.out.close(branch);
}

void check_bounds(Function &f, gimple *statement)
{
    for (tree reference : references_of(statement)) {
        auto found = f.roots.find({statement, reference});
        if (found == f.roots.end() || is_gimple_val(reference))
            continue;
        f.out.before(statement);
        check_access(f, reference, f.objects[found->second],
                     reference == gimple_get_lhs(statement));
    }
}

void pass_objects(Function &f, gcall *call, bool has_returned)
{
    for (unsigned k = 0; k < gimple_call_num_args(call) && k < UG_HOOK_PASSED; k++) {
        tree pointer = gimple_call_arg(call, k);
        auto found = f.roots.find({call, pointer});
        bool is_passed = found != f.roots.end();
        if (!POINTER_TYPE_P(TREE_TYPE(pointer)) || (has_returned && !is_passed))
            continue;
        is_passed &= !has_returned;
        f.out.store(slot_base(), origin_slot(k) + KEY,
                    is_passed ? key_of(f.out, pointer) : word(0));
        if (is_passed)
            f.out.store(slot_base(), origin_slot(k) + OBJECT, f.objects[found->second]);
    }
}

} // namespace ulp
