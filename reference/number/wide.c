/* reference/number/wide.c: from bits and tags to numbers, through an operation, and back. */

#include "reference/number/pool.h"

static void count_loss(struct ug_wide *wide, uint32_t site, struct ug_number *number)
{
    number->history.traits = UG_TAINTED;
    wide->lost_at[site] = true;
}

UG_INLINE void widen(const struct ug_wide *wide, struct ug_number *number, mp_limb_t *limbs)
{
    uint64_t bits = ug_double_bits(number->value);
    number->exact = ug_borrow(wide, limbs, (mpfr_exp_t)(bits >> 52 & 0x7ff) - 1022, bits >> 63);
    if (!isnormal(number->value)) {
        mpfr_set_d(&number->exact, number->value, MPFR_RNDN);
        return;
    }
    limbs[0] = 0;
    for (size_t k = 1; k + 1 < wide->limb_count; k++)
        limbs[k] = 0;
    limbs[wide->limb_count - 1] = bits << 11 | 1ULL << 63;
}

/* The entry whose narrow magnitude this is. Shifts and masks lose track of which half of a pair a
 * value came from, so both are tried; a half that has no entry may always be the one. */
static ug_tag matching(const struct ug_wide *wide, ug_tag tag, double magnitude)
{
    if (!ug_has_entry(tag))
        return tag & UG_RESIDUAL_BIT ? 0 : tag;
    const struct ug_entry *entry = ug_entry(wide, tag);
    if (!ug_is_pair(tag)) {
        bool matches = entry->narrow == magnitude || (isnan(entry->narrow) && isnan(magnitude));
        return matches ? tag : magnitude == 0 ? 0 : UG_TAG_LOST;
    }
    ug_tag low = matching(wide, entry->parts[0], magnitude);
    ug_tag high = matching(wide, entry->parts[1], magnitude);
    return ug_has_entry(low) || ug_has_entry(high) ? UG_MAX(low, high) : UG_MIN(low, high);
}

static ug_tag find_entry(struct ug_wide *wide, enum ug_type type, ug_tag tag, double value)
{
    ug_tag found = matching(wide, tag, fabs(value));
    if (type != UG_DOUBLE || !ug_is_pair(tag) || ug_has_entry(found))
        return found;
    /* A double made of two unrelated words is neither of them. */
    const ug_tag *parts = ug_entry(wide, tag)->parts;
    return UG_MAX(parts[0], parts[1]) >= UG_TAG_LOST ? UG_TAG_LOST : found;
}

static void give_node(struct ug_wide *wide, enum ug_type type, struct ug_number *number)
{
    uint32_t known = number->history.node;
    if (!known)
        number->history.node =
            ug_add_node(wide, (struct ug_node){number->value, .kind = UG_NODE_GIVEN, .type = type});
    else if (signbit(wide->tape.nodes[known].value) != signbit(number->value))
        number->history.node = ug_add_node(wide, (struct ug_node){-wide->tape.nodes[known].value,
                                                                  {known},
                                                                  wide->tape.nodes[known].site,
                                                                  UINT32_MAX,
                                                                  .kind = UG_NODE_OPERATION,
                                                                  UG_FN_NEG,
                                                                  type});
}

UG_INLINE void unpack(struct ug_wide *wide, enum ug_type type, struct ug_cell cell, uint32_t site,
                      int k, struct ug_number *number)
{
    double value = number->value = ug_value_of(type, cell.bits);
    ug_tag tag = cell.tag;
    if (ug_has_entry(tag) && ug_entry(wide, tag)->narrow != fabs(value))
        tag = find_entry(wide, type, tag, value);
    if (tag == UG_TAG_LITERAL && value != 0 && isfinite(value))
        tag =
            ug_literal_entry(wide, type, cell.bits & ~0ULL >> (65 - 8 * ug_types[type].size), site);
    number->is_wide = ug_has_entry(tag);
    if (number->is_wide) {
        struct ug_entry *entry = ug_entry(wide, tag);
        number->history = entry->history;
        if (wide->in_mpfr)
            number->exact = ug_borrow(wide, entry->limbs, entry->exponent, signbit(value));
        else
            number->value = copysign(entry->magnitude, value);
    } else {
        number->history = (struct ug_history){0};
        if (tag == UG_TAG_LOST)
            count_loss(wide, site, number);
        if (wide->in_mpfr)
            widen(wide, number, wide->spare[k]);
        else if (type == UG_FLOAT && isnormal((float)value))
            number->value = ug_with_residual((float)value, tag);
    }
    if (wide->recording)
        give_node(wide, type, number);
}

static struct ug_cell pack(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                           ug_tag tag, struct ug_number *result)
{
    enum ug_type type = insn->type;
    bool is_exact = true, in_mpfr = wide->in_mpfr;
    if (in_mpfr)
        result->value = ug_mp_nearest(wide, &result->exact, &is_exact);
    uint64_t bits = ug_nearest_bits(type, result->value);
    double narrow = ug_value_of(type, bits);
    wide->run->activity.items[insn->id].count++;
    wide->run->activity.items[insn->id].magnitude +=
        isfinite(result->value) ? fabs(result->value) : 0;
    struct ug_history history = result->history;
    if ((history.traits & UG_FROM_LITERALS) && in_mpfr && !wide->derived[insn->id].text)
        ug_note_derived(wide, insn, site, result, bits);
    bool has_history =
        in_mpfr ? history.node || history.literal || history.traits : history.traits & UG_TAINTED;
    if (!result->is_wide && is_exact && !has_history && narrow == result->value)
        return (struct ug_cell){bits, type >= UG_FLOAT ? UG_TAG_FLOAT : 0};
    if (!in_mpfr && !has_history && type == UG_FLOAT && isnormal((float)narrow))
        return (struct ug_cell){bits, ug_residual_of(result->value, (float)narrow)};
    return ug_keep(wide, tag, result, type, bits);
}

static double in_double(const struct ug_insn *insn, const struct ug_number x[3])
{
    double value = ug_function_double(insn->mode, (double[]){x[0].value, x[1].value, x[2].value});
    if (insn->type != UG_FLOAT || !(fabs(value) >= 0x1p23 && fabs(value) < 0x1p24) ||
        insn->mode > UG_FN_FMA || insn->mode == UG_FN_MUL)
        return value;
    for (size_t k = 0; k < insn->src_count; k++)
        if (x[k].history.literal && ug_is_magic(x[k].value, UG_FLOAT))
            return roundeven(value);
    return value;
}

static struct ug_cell operate(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                              const struct ug_number x[3])
{
    struct ug_number result;
    ug_tag tag = ug_begin_number(wide, &result);
    result.history = ug_inherit(wide, insn->mode, x, insn->src_count);
    if (!wide->in_mpfr) {
        result.value = in_double(insn, x);
        double noise = wide->is_noisy ? ug_noise(wide, insn, result.value, true, x) : 0;
        result.value = noise != 0 ? result.value + noise : result.value;
        return pack(wide, insn, site, tag, &result);
    }
    float error = ug_mp_apply(wide, insn, site, &result, x);
    if (wide->recording)
        result.history.node = ug_add_node(
            wide, (struct ug_node){mpfr_get_d(&result.exact, MPFR_RNDN),
                                   {x[0].history.node, x[1].history.node, x[2].history.node},
                                   site,
                                   insn->id,
                                   error,
                                   UG_NODE_OPERATION,
                                   insn->mode,
                                   insn->type});
    return pack(wide, insn, site, tag, &result);
}

static struct ug_cell from_integer(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                                   struct ug_cell cell)
{
    struct ug_number result;
    ug_tag tag = ug_begin_number(wide, &result);
    uint64_t whole = ug_extend(cell.bits, insn->from);
    bool is_signed = ug_types[insn->from].is_signed;
    if (cell.tag > UG_TAG_LITERAL)
        count_loss(wide, site, &result);
    result.value = is_signed ? (double)(int64_t)whole : (double)whole;
    if (wide->is_noisy && !wide->in_mpfr)
        result.value += ug_noise(wide, insn, result.value, true, (struct ug_number[3]){0});
    if (!wide->in_mpfr)
        return pack(wide, insn, site, tag, &result);
    if (is_signed)
        mpfr_set_si(&result.exact, (long)whole, MPFR_RNDN);
    else
        mpfr_set_ui(&result.exact, whole, MPFR_RNDN);
    float error = ug_mp_settle(wide, insn, site, &result, (struct ug_number[3]){0});
    result.history.node =
        ug_add_node(wide, (struct ug_node){result.value, .site = site, insn->id, error,
                                           UG_NODE_GIVEN, .type = insn->type});
    return pack(wide, insn, site, tag, &result);
}

static struct ug_cell to_integer(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                                 const struct ug_number x[3])
{
    struct ug_insn rounding = {UG_OP_FLOAT, UG_DOUBLE, UG_DOUBLE, UG_FN_RINT + insn->rounding,
                               .src_count = 1};
    struct ug_number whole = {.exact = ug_borrow(wide, wide->spare[1], 0, false)};
    ug_inherit(wide, rounding.mode, x, 1);
    if (wide->in_mpfr)
        ug_mp_apply(wide, &rounding, site, &whole, x);
    long double value =
        wide->in_mpfr ? mpfr_get_ld(&whole.exact, MPFR_RNDN) : in_double(&rounding, x);
    return (struct ug_cell){ug_clamp_to_integer(value, insn->type, insn->from),
                            x[0].history.traits & UG_TAINTED ? UG_TAG_LOST : 0};
}

static bool is_input(const struct ug_wide *wide, const struct ug_number *x)
{
    return wide->recording && wide->tape.nodes[x->history.node].kind == UG_NODE_INPUT;
}

static bool tests_equality(const struct ug_insn *insn)
{
    return !(insn->mode & UG_LESS) == !(insn->mode & UG_GREATER);
}

static bool compare(struct ug_wide *wide, const struct ug_insn *insn, const struct ug_cell cells[3],
                    const struct ug_number x[3])
{
    for (int k = 0; k < 2; k++)
        wide->literal_uses[x[k].history.literal] |= UG_COMPARED;
    /* An input that holds a sentinel such as -9999.9f has that literal's bits, not its text. */
    for (int k = 0; k < 2 && tests_equality(insn); k++)
        if (cells[0].bits == cells[1].bits &&
            (cells[k].tag == UG_TAG_FLOAT || is_input(wide, &x[k])) && !isnan(x[k].value) &&
            (x[!k].history.literal || (cells[!k].tag & UG_RESIDUAL_BIT)))
            return insn->mode & UG_EQUAL;
    return insn->mode &
           (wide->in_mpfr ? ug_mp_compare(wide, &x[0], &x[1]) : ug_outcome(x[0].value, x[1].value));
}

/* A wide value is never subnormal, and is finite even where its bits overflowed. */
static bool classify(const struct ug_wide *wide, const struct ug_insn *insn,
                     const struct ug_number *x)
{
    bool is_zero = wide->in_mpfr ? mpfr_zero_p(&x->exact) : x->value == 0;
    bool is_infinite = wide->in_mpfr ? mpfr_inf_p(&x->exact) : isinf(x->value);
    return insn->mode & (isnan(x->value) ? UG_IS_NAN
                         : is_infinite   ? UG_IS_INFINITE
                         : is_zero       ? UG_IS_ZERO
                                         : UG_IS_NORMAL);
}

struct ug_cell ug_wide_apply(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                             const struct ug_cell cells[3])
{
    if (insn->op == UG_OP_FROM_INTEGER)
        return from_integer(wide, insn, site, cells[0]);
    struct ug_number x[3];
    for (int k = 0; k < 3; k++) {
        if (k < insn->src_count) {
            unpack(wide, insn->from, cells[k], site, k, &x[k]);
        } else {
            x[k].value = 0;
            x[k].history = (struct ug_history){0};
            x[k].is_wide = false;
        }
    }
    switch (insn->op) {
    case UG_OP_FLOAT:
        return operate(wide, insn, site, x);
    case UG_OP_FLOAT_COMPARE:
        return (struct ug_cell){compare(wide, insn, cells, x)};
    case UG_OP_CLASSIFY:
        return (struct ug_cell){classify(wide, insn, x)};
    default:
        return to_integer(wide, insn, site, x);
    }
}

void ug_wide_lanes(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                   const struct ug_registers *file, uint32_t mask)
{
    bool is_arithmetic =
        insn->op == UG_OP_FLOAT && insn->type >= UG_FLOAT && insn->from >= UG_FLOAT;
    if (wide->limb_count == 2 && is_arithmetic && insn->mode <= UG_FN_DIV &&
        insn->mode != UG_FN_FMA && wide->options->model == UG_MODEL_EXACT && !wide->recording)
        mask = ug_exact_lanes(wide, insn, site, file, mask);
    bool has_plain_noise = insn->fast || insn->op != UG_OP_FLOAT;
    if (!wide->in_mpfr && file->width > 1 && (!wide->is_noisy || has_plain_noise) &&
        (is_arithmetic ||
         (insn->op == UG_OP_FLOAT_COMPARE && insn->from >= UG_FLOAT && !tests_equality(insn))))
        mask = ug_double_lanes(wide, insn, site, file, mask);
    UG_EACH_LANE (lane, mask) {
        struct ug_cell x[] = {ug_cell_at(file, insn->a, lane), ug_cell_at(file, insn->b, lane),
                              ug_cell_at(file, insn->c, lane)};
        ug_set_cell(file, insn->d, lane, ug_wide_apply(wide, insn, site, x));
    }
}

ug_tag ug_wide_input(struct ug_wide *wide, enum ug_type type, uint64_t bits, size_t buffer,
                     size_t index)
{
    struct ug_number number;
    ug_tag tag = ug_begin_number(wide, &number);
    number.value = ug_value_of(type, bits);
    widen(wide, &number, number.exact._mpfr_d);
    number.history.node = ug_add_node(
        wide, (struct ug_node){number.value, {buffer, index}, .kind = UG_NODE_INPUT, .type = type});
    return ug_keep(wide, tag, &number, type, bits).tag;
}

static void split(struct ug_wide *wide, mpfr_ptr x, struct ug_array *array, size_t i)
{
    bool is_exact;
    if (mpfr_regular_p(x) && (mpfr_get_exp(x) < -900 || mpfr_get_exp(x) > 1000)) {
        array->scale =
            array->scale ? array->scale : UG_NEW(&wide->run->arena, int32_t, array->count);
        array->scale[i] = (int32_t)mpfr_get_exp(x);
        mpfr_set_exp(x, 0);
    }
    struct ug_number head = {.value = ug_mp_nearest(wide, x, &is_exact)};
    ((double *)array->data)[i] = head.value;
    if (is_exact)
        return;
    widen(wide, &head, wide->spare[1]);
    mpfr_sub(x, x, &head.exact, MPFR_RNDN);
    array->tail[i] = ug_mp_nearest(wide, x, &is_exact);
}

uint32_t ug_wide_output(struct ug_wide *wide, enum ug_type type, struct ug_cell cell,
                        struct ug_array *array, size_t i)
{
    struct ug_number number = {0};
    unpack(wide, type, cell, 0, 0, &number);
    wide->literal_uses[number.history.literal] |= UG_COMPUTED;
    if (number.history.traits & UG_TAINTED) {
        array->flags =
            array->flags ? array->flags : UG_NEW(&wide->run->arena, uint8_t, array->count);
        array->flags[i] |= UG_FROM_BITS;
    }
    if (!wide->in_mpfr) {
        ((double *)array->data)[i] = number.value;
        return 0;
    }
    __mpfr_struct x = ug_scratch(wide, 0);
    mpfr_set(&x, &number.exact, MPFR_RNDN);
    if (wide->options->model == UG_MODEL_ROUNDED)
        ug_mp_round_to_type(wide, &x, type, UG_NEAREST, false);
    split(wide, &x, array, i);
    return number.history.node;
}
