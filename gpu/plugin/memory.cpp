/* gpu/plugin/memory.cpp: loads, stores and copies, each behind a test of __ulp_pages. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

static tree without_size(tree reference)
{
    return TREE_CODE(reference) == WITH_SIZE_EXPR ? TREE_OPERAND(reference, 0) : reference;
}

bool is_in_memory(tree reference)
{
    tree base = get_base_address(without_size(reference));
    return base && (DECL_P(base) || TREE_CODE(base) == MEM_REF || TREE_CODE(base) == STRING_CST);
}

static bool has_address(tree base)
{
    if (!ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))))
        return false;
    if (TREE_CODE(base) == RESULT_DECL)
        return aggregate_value_p(base, current_function_decl);
    return VAR_P(base) ? !DECL_HARD_REGISTER(base) && !is_gimple_reg(base)
                       : DECL_P(base) || TREE_CODE(base) == MEM_REF;
}

static tree evaluate(Function &f, tree expression)
{
    gimple_seq statements = nullptr;
    tree value = force_gimple_operand(unshare_expr(expression), &statements, true, NULL_TREE);
    for (gimple_stmt_iterator at = gsi_start(statements); !gsi_end_p(at);) {
        gimple *statement = gsi_stmt(at);
        gsi_remove(&at, false);
        f.out.add(statement);
    }
    return value;
}

/* Of a bit-field, that of its first byte. */
tree address_of(Function &f, tree reference)
{
    poly_int64 size, position;
    tree offset;
    machine_mode mode;
    int is_unsigned, is_reversed, is_volatile = 0;
    tree base = get_inner_reference(without_size(reference), &size, &position, &offset, &mode,
                                    &is_unsigned, &is_reversed, &is_volatile);
    if (!has_address(base))
        return NULL_TREE;
    tree object = get_base_address(base), address;
    if (DECL_P(object))
        TREE_ADDRESSABLE(object) = 1;
    tree bytes = size_int(position.to_constant() >> LOG2_BITS_PER_UNIT);
    if (TREE_CODE(base) == MEM_REF) {
        address = TREE_OPERAND(base, 0);
        bytes = size_binop(PLUS_EXPR, bytes, fold_convert(sizetype, TREE_OPERAND(base, 1)));
    } else {
        address = build_fold_addr_expr(base);
    }
    if (offset)
        bytes = fold_build2(PLUS_EXPR, sizetype, fold_convert(sizetype, offset), bytes);
    return f.out.offset(address, evaluate(f, bytes));
}

tree size_of(Function &f, tree reference)
{
    if (TREE_CODE(reference) == WITH_SIZE_EXPR)
        return f.out.convert(uint64_type_node, TREE_OPERAND(reference, 1));
    /* A base class may be shorter than its type, whose padding holds other members. */
    tree size = TREE_CODE(reference) == COMPONENT_REF ? DECL_SIZE_UNIT(TREE_OPERAND(reference, 1))
                                                      : TYPE_SIZE_UNIT(TREE_TYPE(reference));
    return word(size && tree_fits_uhwi_p(size) ? tree_to_uhwi(size) : 0);
}

static tree page_mark(Function &f, tree address)
{
    tree page = f.out.binary(RSHIFT_EXPR, f.out.bits(address), word(UG_HOOK_PAGE_SHIFT));
    tree index = f.out.binary(BIT_AND_EXPR, page, word(UG_HOOK_PAGES - 1));
    tree mark = f.out.compute(
        build4(ARRAY_REF, unsigned_char_type_node, symbol(PAGES), index, NULL_TREE, NULL_TREE));
    return f.out.convert(uint32_type_node, mark);
}

static tree lane_address(Function &f, tree address, tree type, unsigned lane)
{
    return f.out.offset(address, word(lane * int_size_in_bytes(lane_type(type))));
}

Tags load_tags(Function &f, tree type, tree address, bool are_used)
{
    Tags tags;
    for (unsigned k = 0; k < std::max(lane_count(type), 1u); k++) {
        tree at = lane_address(f, address, type, k);
        Writer::Branch branch = f.out.open(page_mark(f, at));
        if (are_used)
            f.out.or_if(branch, [&] {
                return holds_filler(f, at, int_size_in_bytes(lane_type(type)) >= 4);
            });
        tree tag = f.out.call(LOAD, {f.site("load", type, type), at});
        f.out.close(branch);
        if (lane_count(type))
            tags.push_back(f.out.merge(branch, tag_constant(0), tag));
    }
    return tags;
}

/* A literal's tag counts only while the site is wanted, and is that flag's bit. */
static tree must_store(Function &f, tree site, tree tag)
{
    static_assert(UG_HOOK_LITERAL == 1, "");
    if (integer_zerop(tag))
        return tag;
    tree counted = f.out.binary(BIT_IOR_EXPR, f.is_wanted(site), tag_constant(~UG_HOOK_LITERAL));
    return f.out.binary(BIT_AND_EXPR, tag, counted);
}

void store_tags(Function &f, tree address, tree value, const Tags &tags)
{
    tree type = TREE_TYPE(value);
    if (tags.empty() && !POINTER_TYPE_P(type))
        return copy_tags(f, address, NULL_TREE, size_of(f, value));
    for (unsigned k = 0; k < std::max<size_t>(tags.size(), 1); k++) {
        tree at = lane_address(f, address, type, k), tag = tags.empty() ? tag_constant(0) : tags[k];
        tree site = f.site("store", type, type);
        tree lane = f.out.lane(value, k);
        Writer::Branch branch =
            f.out.open(f.out.either(page_mark(f, at), must_store(f, site, tag)));
        if (may_be_filler(lane))
            f.out.or_if(branch, [&] { return looks_like_filler(f, at, lane); });
        /* The rest of the word stays unwritten, which its bits will no longer show. */
        if (int_size_in_bytes(TREE_TYPE(lane)) < 4)
            f.out.or_if(branch, [&] { return holds_filler(f, at, false); });
        f.out.call(STORE, {site, at, f.out.bits(lane), tag});
        f.out.close(branch);
    }
}

static tree range_mark(Function &f, tree address, tree size)
{
    if (!tree_fits_uhwi_p(size) || tree_to_uhwi(size) > 1 << UG_HOOK_PAGE_SHIFT)
        return tag_constant(1);
    tree last = f.out.offset(address, word(tree_to_uhwi(size) - 1));
    return f.out.either(page_mark(f, address), page_mark(f, last));
}

void copy_tags(Function &f, tree to, tree from, tree size)
{
    if (integer_zerop(size))
        return;
    tree guard = range_mark(f, to, size);
    /* Its last bytes may be all that is written of their word. */
    if (from && tree_fits_uhwi_p(size) && tree_to_uhwi(size) % 4)
        guard = f.out.either(
            guard, holds_filler(f, f.out.offset(to, word(tree_to_uhwi(size) - 1)), false));
    Writer::Branch branch =
        f.out.open(from ? f.out.either(guard, range_mark(f, from, size)) : guard);
    f.out.call(COPY,
               {f.site("copy", NULL_TREE, NULL_TREE), to, from ? from : null_pointer_node, size});
    f.out.close(branch);
}

bool is_bit_field(tree reference)
{
    if (TREE_CODE(reference) == COMPONENT_REF)
        return DECL_BIT_FIELD(TREE_OPERAND(reference, 1));
    return TREE_CODE(reference) == BIT_FIELD_REF &&
           (tree_to_uhwi(TREE_OPERAND(reference, 2)) % BITS_PER_UNIT ||
            !tree_int_cst_equal(TREE_OPERAND(reference, 1), TYPE_SIZE(TREE_TYPE(reference))));
}

/* A variable is never memory that the device shares, so only its numbers matter. */
static bool is_variable(tree reference)
{
    tree base = get_base_address(without_size(reference));
    return !base || TREE_CODE(base) != MEM_REF;
}

/* Code that gcc writes looks at several fields at once, and at the bounds of a Fortran array that
 * may not be allocated. */
static bool may_be_harmlessly_unset(tree reference)
{
    if (TREE_CODE(reference) == BIT_FIELD_REF)
        return AGGREGATE_TYPE_P(TREE_TYPE(TREE_OPERAND(reference, 0)));
    return lang_GNU_Fortran() && TREE_CODE(reference) == COMPONENT_REF &&
           hook_type(TREE_TYPE(reference)) == UG_HOOK_INT64;
}

void hook_load(Function &f, gassign *assignment)
{
    tree name = gimple_assign_lhs(assignment), from = gimple_assign_rhs1(assignment);
    tree type = TREE_TYPE(name);
    bool takes_tags = f.wants_tags(name) && !is_bit_field(from) && !may_be_harmlessly_unset(from);
    if (!takes_tags && is_variable(from))
        return;
    f.out.before(assignment);
    tree address = address_of(f, from);
    if (!address)
        return f.set_tags(name, all_lanes(type, is_float(type) ? UG_HOOK_LOST : 0));
    bool is_known = lane_count(type) || POINTER_TYPE_P(type);
    Tags tags =
        load_tags(f, is_known && !is_bit_field(from) ? type : char_type_node, address, takes_tags);
    if (takes_tags)
        f.set_tags(name, tags);
}

void hook_store(Function &f, gassign *assignment)
{
    tree to = gimple_assign_lhs(assignment), from = gimple_assign_rhs1(assignment);
    if (gimple_clobber_p(assignment) || f.unset.count(from) ||
        (!holds_numbers(TREE_TYPE(to)) && is_variable(to) && is_variable(from)))
        return;
    f.out.before(assignment);
    tree address = address_of(f, to);
    if (!address)
        return;
    if (is_bit_field(to))
        copy_tags(f, address, NULL_TREE, word(1));
    else if (is_gimple_reg_type(TREE_TYPE(from)))
        store_tags(f, address, from, f.tags_of(from));
    else
        copy_tags(f, address, is_in_memory(from) ? address_of(f, from) : NULL_TREE,
                  size_of(f, TREE_CODE(from) == WITH_SIZE_EXPR ? from : to));
}

} // namespace ulp
