/* reference/number/wide.c: from bits and tags to numbers, through an operation, and back. */
#include <stdlib.h>

#include "reference/number/pool.h"

uint32_t ug_add_node(struct ug_wide *wide, struct ug_node node)
{
    if (!wide->recording)
        return 0;
    if (wide->tape.count == wide->tape_capacity) {
        size_t capacity = UG_MAX(2 * wide->tape_capacity, 4096U);
        struct ug_node *nodes =
            capacity <= UG_MAX_NODES ? realloc(wide->tape.nodes, capacity * sizeof node) : NULL;
        wide->recording = nodes;
        if (!nodes)
            return 0;
        wide->tape.nodes = nodes;
        wide->tape_capacity = capacity;
    }
    wide->tape.nodes[wide->tape.count] = node;
    return (uint32_t)wide->tape.count++;
}

struct ug_wide *ug_wide_open(const struct ug_program *program, const struct ug_job *job,
                             const struct ug_run_options *options, struct ug_run *run)
{
    struct ug_wide *wide = UG_NEW(&run->arena, struct ug_wide, 1);
    wide->program = program;
    wide->job = job;
    wide->options = options;
    wide->run = run;
    wide->in_mpfr = options->system == UG_SYSTEM_MPFR;
    wide->precision = UG_MIN(UG_MAX(options->precision, 64), UG_MAX_LIMBS * GMP_NUMB_BITS);
    wide->limb_count = wide->in_mpfr ? (wide->precision + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS : 0;
    wide->stride = sizeof(struct ug_entry) + wide->limb_count * sizeof(mp_limb_t);
    wide->noise = options->seed * 0xd1342543de82ef95U;
    wide->promoted = UG_NEW(&run->arena, bool, program->sites.count);
    wide->lost_at = UG_NEW(&run->arena, bool, program->sites.count);
    wide->derived_at = UG_NEW(&run->arena, bool, program->float_insns);
    for (size_t site = 1; site < program->sites.count; site++)
        UG_EACH (line, options->promoted)
            wide->promoted[site] |= line->line == program->sites.items[site].line &&
                                    strcmp(line->file, program->sites.items[site].file) == 0;
    run->activity.items = UG_NEW(&run->arena, struct ug_activity, program->float_insns);
    run->activity.count = run->activity.capacity = program->float_insns;
    wide->recording = wide->in_mpfr && options->record;
    ug_add_node(wide, (struct ug_node){.kind = UG_NODE_GIVEN});
    return wide;
}

void ug_wide_close(struct ug_wide *wide)
{
    struct ug_run *run = wide->run;
    if (wide->recording && run->tape) {
        run->tape->nodes = wide->tape.nodes;
        run->tape->count = wide->tape.count;
    } else {
        run->tape = NULL;
        free(wide->tape.nodes);
    }
    free(wide->entries);
    free(wide->marks);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

static void count_loss(struct ug_wide *wide, uint32_t site, struct ug_number *number)
{
    number->history.traits = UG_TAINTED;
    if (!wide->lost_at[site])
        UG_PUSH(&wide->run->arena, wide->run->losses, wide->program->sites.items[site]);
    wide->lost_at[site] = true;
}

static void widen(const struct ug_wide *wide, struct ug_number *number, mp_limb_t *limbs)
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
    if (tag < UG_FIRST_ENTRY)
        return tag;
    const struct ug_entry *entry = ug_entry(wide, tag);
    if (!entry->history.pair_size) {
        bool matches = entry->narrow == magnitude || (isnan(entry->narrow) && isnan(magnitude));
        return matches ? tag : magnitude == 0 ? 0 : UG_TAG_LOST;
    }
    ug_tag low = matching(wide, entry->parts[0], magnitude);
    ug_tag high = matching(wide, entry->parts[1], magnitude);
    return low >= UG_FIRST_ENTRY || high >= UG_FIRST_ENTRY ? UG_MAX(low, high) : UG_MIN(low, high);
}

static ug_tag find_entry(struct ug_wide *wide, enum ug_type type, struct ug_cell cell, double value,
                         uint32_t site)
{
    /* A double made of two unrelated words is neither of them. */
    if (type == UG_DOUBLE && cell.tag >= UG_FIRST_ENTRY &&
        ug_entry(wide, cell.tag)->history.pair_size) {
        const ug_tag *parts = ug_entry(wide, cell.tag)->parts;
        if (UG_MAX(parts[0], parts[1]) >= UG_TAG_LOST &&
            matching(wide, cell.tag, fabs(value)) < UG_FIRST_ENTRY)
            return UG_TAG_LOST;
    }
    ug_tag tag = matching(wide, cell.tag, fabs(value));
    if (tag != UG_TAG_LITERAL)
        return tag;
    uint64_t magnitude = cell.bits & ~0ULL >> (65 - 8 * ug_types[type].size);
    return magnitude && isfinite(value) ? ug_literal_entry(wide, type, magnitude, site) : 0;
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

static inline __attribute__((always_inline)) void unpack(struct ug_wide *wide, enum ug_type type,
                                                         struct ug_cell cell, uint32_t site, int k,
                                                         struct ug_number *number)
{
    double value = number->value = ug_value_of(type, cell.bits);
    ug_tag tag = cell.tag;
    if (tag >= UG_FIRST_ENTRY ? ug_entry(wide, tag)->narrow != fabs(value) : tag == UG_TAG_LITERAL)
        tag = find_entry(wide, type, cell, value, site);
    number->is_wide = tag >= UG_FIRST_ENTRY;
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
    }
    if (wide->recording)
        give_node(wide, type, number);
}

static struct ug_constant *literal_of(const struct ug_wide *wide, const struct ug_number *number)
{
    return number->history.literal ? &wide->run->constants.items[number->history.literal - 1]
                                   : NULL;
}

static double size_of(const struct ug_constant *constant)
{
    return ug_value_of(constant->type, constant->bits);
}

/* A product keeps the smallest literal in it: a tolerance is often scaled before it is compared. */
static struct ug_history inherit(struct ug_wide *wide, const struct ug_insn *insn,
                                 const struct ug_number x[3])
{
    struct ug_history history = {.traits = UG_FROM_LITERALS};
    int fn = insn->mode;
    bool scales = fn == UG_FN_MUL || fn == UG_FN_CONVERT || fn == UG_FN_NEG || fn == UG_FN_ABS;
    struct ug_constant *kept = NULL;
    for (size_t k = 0; k < insn->src_count; k++) {
        history.traits = (history.traits | (x[k].history.traits & UG_TAINTED)) &
                         (x[k].history.traits | UG_TAINTED);
        struct ug_constant *literal = literal_of(wide, &x[k]);
        if (!literal)
            continue;
        if (scales && (!kept || size_of(literal) < size_of(kept))) {
            struct ug_constant *displaced = kept;
            history.literal = x[k].history.literal;
            kept = literal;
            literal = displaced;
        }
        if (literal && literal != kept)
            literal->computed = true;
    }
    return history;
}

static struct ug_cell pack(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                           ug_tag tag, struct ug_number *result)
{
    bool is_exact = true;
    if (wide->in_mpfr)
        result->value = ug_mp_nearest(wide, &result->exact, &is_exact);
    uint64_t bits = ug_nearest_bits(insn->type, result->value);
    struct ug_activity *activity = &wide->run->activity.items[insn->id];
    activity->count++;
    activity->magnitude += isfinite(result->value) ? fabs(result->value) : 0;
    struct ug_history history = result->history;
    if ((history.traits & UG_FROM_LITERALS) && wide->in_mpfr && !wide->derived_at[insn->id])
        ug_note_derived(wide, insn, site, result, bits);
    if (is_exact && !result->is_wide && !history.node && !history.literal && !history.traits &&
        ug_value_of(insn->type, bits) == result->value)
        return (struct ug_cell){bits, insn->type >= UG_FLOAT ? UG_TAG_FLOAT : 0};
    return ug_keep(wide, tag, result, insn->type, bits);
}

static double in_double(const struct ug_insn *insn, const struct ug_number x[3])
{
    double value = ug_function_double(insn->mode, (double[]){x[0].value, x[1].value, x[2].value});
    if (insn->type != UG_FLOAT || !(fabs(value) >= 0x1p23 && fabs(value) < 0x1p24) ||
        insn->mode > UG_FN_FMA || insn->mode == UG_FN_MUL)
        return value;
    /* Code adds 1.5 * 2^23, or 2^23, to a float to round it to an integer. */
    for (size_t k = 0; k < insn->src_count; k++)
        if (x[k].history.literal && (fabs(x[k].value) == 0x1.8p23 || fabs(x[k].value) == 0x1p23))
            return roundeven(value);
    return value;
}

static struct ug_cell operate(struct ug_wide *wide, const struct ug_insn *insn, uint32_t site,
                              const struct ug_number x[3])
{
    struct ug_number result;
    ug_tag tag = ug_begin_number(wide, &result);
    result.history = inherit(wide, insn, x);
    if (!wide->in_mpfr) {
        result.value = in_double(insn, x);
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
    inherit(wide, &rounding, x);
    if (wide->in_mpfr)
        ug_mp_apply(wide, &rounding, site, &whole, x);
    long double value =
        wide->in_mpfr ? mpfr_get_ld(&whole.exact, MPFR_RNDN) : in_double(&rounding, x);
    return (struct ug_cell){ug_clamp_to_integer(value, insn->type, insn->from),
                            x[0].history.traits & UG_TAINTED ? UG_TAG_LOST : 0};
}

static bool compare(struct ug_wide *wide, const struct ug_insn *insn, const struct ug_number x[3])
{
    for (int k = 0; k < 2; k++)
        if (x[k].history.literal)
            literal_of(wide, &x[k])->compared = true;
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
        return (struct ug_cell){compare(wide, insn, x)};
    case UG_OP_CLASSIFY:
        return (struct ug_cell){classify(wide, insn, x)};
    default:
        return to_integer(wide, insn, site, x);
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
    struct ug_number number;
    unpack(wide, type, cell, 0, 0, &number);
    if (number.history.literal)
        literal_of(wide, &number)->computed = true;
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
