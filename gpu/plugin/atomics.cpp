/* gpu/plugin/atomics.cpp: tags through atomic built-ins. A tag moves just before or after its
 * value, so where threads contend it may be parted from it, as the guest sees from the bits. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

/* The unsigned type that the suffix of a name such as __atomic_load_4 stands for, or NULL. */
static tree atomic_type(const std::string &name)
{
    char size = name.back();
    bool is_sized = (begins(name, "__atomic_") || begins(name, "__sync_")) &&
                    name[name.size() - 2] == '_' && strchr("1248", size);
    return is_sized ? build_nonstandard_integer_type((size - '0') * BITS_PER_UNIT, true)
                    : NULL_TREE;
}

static void store_argument(Function &f, gcall *call, unsigned index)
{
    tree value = gimple_call_arg(call, index);
    store_tags(f, gimple_call_arg(call, 0), value, f.tags_of(value));
}

static tree result_of(Function &f, gcall *call)
{
    if (!gimple_call_lhs(call)) {
        gimple_call_set_lhs(call, make_ssa_name(gimple_call_return_type(call), call));
        update_stmt(call);
    }
    return gimple_call_lhs(call);
}

static void store_if_swapped(Function &f, gcall *call, tree swapped)
{
    Writer::Branch branch = f.out.open(swapped);
    store_argument(f, call, 2);
    f.out.close(branch);
}

/* Its result holds the old value, and whether that was the expected one. */
static void hook_folded_exchange(Function &f, gcall *call)
{
    tree result = gimple_call_lhs(call), type = TREE_TYPE(gimple_call_arg(call, 2));
    if (!result || !lane_count(type))
        return;
    Tags old = load_tags(f, type, gimple_call_arg(call, 0));
    if (!f.out.after(call))
        return;
    store_if_swapped(f, call, f.out.lane(result, 1));
    f.set_tags(result, {old[0], tag_constant(0)});
}

bool hook_atomic(Function &f, gcall *call)
{
    f.out.before(call);
    if (gimple_call_internal_p(call, IFN_ATOMIC_COMPARE_EXCHANGE))
        return hook_folded_exchange(f, call), true;
    if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
        return false;
    std::string name = IDENTIFIER_POINTER(DECL_NAME(gimple_call_fndecl(call)));
    tree type = atomic_type(name);
    if (!type)
        return false;
    auto is = [&](const char *part) { return name.find(part) != std::string::npos; };
    tree address = gimple_call_arg(call, 0), size = word(int_size_in_bytes(type));
    Tags old = is("_store_") ? Tags() : load_tags(f, type, address);
    if (is("_store_") || is("atomic_exchange") || is("test_and_set"))
        store_argument(f, call, 1);
    else if (!is("_load_") && !is("compare"))
        copy_tags(f, address, NULL_TREE, size);
    if (is("_store_") || !f.out.after(call))
        return true;

    if (is("compare_exchange")) {
        copy_tags(f, gimple_call_arg(call, 1), address, size);
        store_if_swapped(f, call, result_of(f, call));
    } else if (is("bool_compare")) {
        store_if_swapped(f, call, result_of(f, call));
    } else if (is("val_compare")) {
        tree seen = f.out.convert(type, result_of(f, call));
        tree expected = f.out.convert(type, gimple_call_arg(call, 1));
        store_if_swapped(f, call, f.out.test(EQ_EXPR, seen, expected));
    }
    if (is("_load_") || is("atomic_exchange") || is("test_and_set") || is("val_compare"))
        f.set_tags(gimple_call_lhs(call), old);
    return true;
}

/* OpenMP adds floats in a loop of compare-and-swap, which would part tags from their values. For
 * a type that is not aligned, it takes a lock instead. */
void serialise_float_atomics()
{
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
    {
        gimple *last = gsi_stmt(gsi_last_bb(block));
        if (!last || gimple_code(last) != GIMPLE_OMP_ATOMIC_LOAD)
            continue;
        tree loaded = gimple_omp_atomic_load_lhs(as_a<gomp_atomic_load *>(last));
        if (!FLOAT_TYPE_P(TREE_TYPE(loaded)))
            continue;
        tree type = build_distinct_type_copy(TYPE_MAIN_VARIANT(TREE_TYPE(loaded)));
        SET_TYPE_ALIGN(type, BITS_PER_UNIT);
        TREE_TYPE(loaded) = type;
    }
}

} // namespace ulp
