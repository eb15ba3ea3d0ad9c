#include "harness/init/call.h"

#include <float.h>
#include <math.h>

#include "harness/case/literal.h"
#include "harness/init/agreement.h"
#include "harness/init/members.h"

/* Outputs within the first gap are taken for each other, if nothing else in the program lies
 * between them. Only within the others, for float and double, is that no guess: a CPU function may
 * have another method. */
static const double plausible_gap = 1e-2, float_gap = 1e-5, double_gap = 1e-12;
/* A number of more digits is likely the rounded result of a formula. */
enum { TYPED_DIGITS = 5 };

/* Memory that the function was given. */
struct given {
    struct ug_series seen;
    struct ug_prop *home;   /* the buffer that stands for it */
    struct ug_prop *output; /* the kernel's, that it is compared with */
    double gap;
};

struct staging {
    struct ug_scene *scene;
    const struct ug_seen_calls *calls;
    UG_LIST(struct given) blocks;
    struct given *result; /* the last of them, if the function returns a number */
    bool is_in_step;      /* nothing else in the program lies between the two sides */
};

static struct given *block_of(const struct staging *staging, uint64_t address)
{
    const struct ug_seen_memory *memory = ug_seen_at(staging->calls->memory, address);
    UG_EACH (block, staging->blocks)
        if (block->seen.memory == memory)
            return block;
    return NULL;
}

static void add_result(struct staging *staging)
{
    const struct ug_seen_calls *calls = staging->calls;
    struct ug_arena *arena = staging->scene->arena;
    struct ug_seen_memory *memory = UG_NEW(arena, struct ug_seen_memory, 1);
    memory->size = (uint64_t)ug_types[calls->result_type].size;
    memory->before = memory->after = ug_copy(arena, &calls->result, sizeof calls->result);
    memory->uses = memset(ug_alloc(arena, memory->size), UG_BYTE_WRITTEN, memory->size);
    struct ug_shape shape = {calls->result_type, 1};
    staging->result = UG_PUSH(arena, staging->blocks,
                              (struct given){ug_series_of(arena, memory, &shape, "result")});
}

static bool find_blocks(struct staging *staging)
{
    const struct ug_seen_calls *calls = staging->calls;
    struct ug_arena *arena = staging->scene->arena;
    for (size_t k = 0; k < calls->arity; k++) {
        const struct ug_parameter *parameter = &staging->scene->function->parameters.items[k];
        uint64_t address = calls->arguments.items[k];
        if (parameter->is_pointer != (calls->types[k] == UG_TYPE_COUNT))
            return false;
        if (!parameter->is_pointer || !address)
            continue;
        const struct ug_seen_memory *memory = ug_seen_at(calls->memory, address);
        if (!memory)
            return false;
        struct ug_series seen = ug_series_of(arena, memory, parameter->shape, parameter->name);
        const struct given *block = block_of(staging, address);
        if (seen.layout.is_raw || (block && !ug_same_layout(&block->seen.layout, &seen.layout)))
            return false;
        if (!block)
            UG_PUSH(arena, staging->blocks, (struct given){seen});
    }
    if (calls->kept == 1 && calls->result_type != UG_TYPE_COUNT)
        add_result(staging);
    return true;
}

static bool is_namesake(struct ug_arena *arena, const struct given *block,
                        const struct ug_prop *prop)
{
    return ug_same_stem(arena, block->seen.role, prop->seen.role) ||
           ug_same_stem(arena, block->seen.role, prop->name);
}

static void house(struct given *block, struct ug_prop *prop)
{
    block->home = prop;
    prop->is_originals = true;
    prop->original_layout = block->seen.layout;
}

/* Inputs are known by their values. Where several hold the same, names and uses decide. */
static void house_inputs(struct staging *staging)
{
    enum { BY_NAME, BY_USE, BY_VALUES, PASSES };
    struct ug_scene *scene = staging->scene;
    for (int pass = 0; pass < PASSES; pass++)
        UG_EACH (block, staging->blocks)
            UG_EACH (each, scene->props) {
                struct ug_prop *prop = *each;
                unsigned both = block->seen.uses & prop->seen.uses;
                bool fits = pass == BY_NAME ? is_namesake(scene->arena, block, prop)
                            : pass == BY_USE
                                ? !((block->seen.uses ^ prop->seen.uses) & UG_BYTE_WRITTEN)
                                : true;
                if (!block->home && !prop->is_originals && both & UG_BYTE_READ && fits &&
                    ug_started_alike(&block->seen, &prop->seen))
                    house(block, prop);
            }
}

static double rounding_gap(const struct given *block, const struct ug_prop *prop)
{
    bool in_double = block->seen.layout.columns.items->type == UG_DOUBLE &&
                     prop->seen.layout.columns.items->type == UG_DOUBLE;
    return in_double ? double_gap : float_gap;
}

static double allowed_gap(const struct staging *staging, const struct given *block,
                          const struct ug_prop *prop)
{
    /* The host often finishes a single sum, as with the ends of an integral. */
    return staging->is_in_step && prop->seen.count > 1 ? plausible_gap : rounding_gap(block, prop);
}

static bool moves_in(const struct given *block, const struct ug_prop *prop)
{
    return !block->home && !(block->seen.uses & UG_BYTE_READ) && !prop->is_originals;
}

/* NaN if the two cannot be compared. */
static double gap_between(const struct staging *staging, const struct given *block,
                          const struct ug_prop *prop)
{
    const struct ug_series *start = block->home             ? &block->home->seen
                                    : moves_in(block, prop) ? &prop->seen
                                                            : &block->seen;
    if (prop->reference || !(prop->seen.uses & UG_BYTE_WRITTEN) ||
        start->count != prop->seen.count || !ug_could_be(&block->seen, &prop->seen))
        return NAN;
    double gap = ug_final_gap(&block->seen, start, &prop->seen);
    bool is_coincidence = gap > allowed_gap(staging, block, prop) &&
                          (block->seen.count != prop->seen.count ||
                           (block == staging->result && !ug_has_floats(&block->seen.layout)));
    return is_coincidence ? NAN : gap;
}

static struct ug_prop *own_prop(struct ug_scene *scene, const struct given *block)
{
    const char *name = block->seen.role;
    if (ug_strings_have(scene->names, name))
        name = ug_format(scene->arena, "%s_cpu", name);
    struct ug_prop *prop = UG_NEW(scene->arena, struct ug_prop, 1);
    *prop = (struct ug_prop){ug_take_name(scene, name), block->seen};
    return *UG_PUSH(scene->arena, scene->props, prop);
}

static void compare(struct staging *staging, struct given *block, struct ug_prop *prop)
{
    if (!block->home)
        house(block, moves_in(block, prop) ? prop : own_prop(staging->scene, block));
    block->output = prop;
    prop->reference = block->home;
    ug_widen_to(&block->seen, UG_BYTE_WRITTEN, &prop->from, &prop->to);
    ug_widen_to(&prop->seen, UG_BYTE_WRITTEN, &prop->from, &prop->to);
}

/* Outputs that agree are paired first, so that one that is wrong takes no other's place. */
static void pair_outputs(struct staging *staging)
{
    enum { AGREEING_NAMESAKE, AGREEING, NAMESAKE, NEAREST, PASSES };
    struct ug_scene *scene = staging->scene;
    for (int pass = 0; pass < PASSES; pass++)
        UG_EACH (block, staging->blocks) {
            struct ug_prop *best = NULL;
            if (block->output || !(block->seen.uses & UG_BYTE_WRITTEN))
                continue;
            UG_EACH (prop, scene->props) {
                bool needs_name = pass == AGREEING_NAMESAKE || pass == NAMESAKE;
                if (!(*prop)->is_ports || (needs_name && !is_namesake(scene->arena, block, *prop)))
                    continue;
                double gap = gap_between(staging, block, *prop);
                double most = pass < NAMESAKE ? allowed_gap(staging, block, *prop) : INFINITY;
                if (gap <= most && (!best || gap < block->gap)) {
                    best = *prop;
                    block->gap = gap;
                }
            }
            if (best)
                compare(staging, block, best);
        }
}

/* Of argument k from call to call; false unless that is always the same. */
static bool find_step(const struct ug_seen_calls *calls, size_t k, int64_t *step)
{
    const uint64_t *bits = calls->arguments.items + k;
    enum ug_type type = calls->types[k] == UG_TYPE_COUNT ? UG_UINT64 : calls->types[k];
    *step = calls->kept > 1
                ? (int64_t)(ug_extend(bits[calls->arity], type) - ug_extend(bits[0], type))
                : 0;
    for (uint64_t n = 0; n < calls->kept; n++)
        if (ug_truncate(bits[0] + n * (uint64_t)*step - bits[n * calls->arity], type))
            return false;
    return !*step || !ug_is_float(type);
}

static const char *stepped(struct ug_arena *arena, const char *start, int64_t step)
{
    return step ? ug_format(arena, "%s + %ld * call", start, step) : start;
}

static const char *pointer_text(const struct staging *staging, size_t k, int64_t step)
{
    struct ug_arena *arena = staging->scene->arena;
    uint64_t address = staging->calls->arguments.items[k];
    const struct given *block = block_of(staging, address);
    if (!block)
        return "0";
    int64_t offset = (int64_t)(address - block->seen.memory->address);
    int64_t stride = (int64_t)block->seen.layout.stride;
    if (offset % stride || step % stride)
        return NULL;
    const char *start = offset ? ug_format(arena, "%s + %ld", block->home->name, offset / stride)
                               : block->home->name;
    return ug_cast_pointer(arena, &staging->scene->function->parameters.items[k],
                           &block->seen.layout, stepped(arena, start, step / stride));
}

/* Integers that are equal by chance would mislead whoever changes one. */
static const char *shared_scalar(struct ug_scene *scene, const char *role, enum ug_type type,
                                 long double value)
{
    for (int by_value = 0; by_value <= ug_is_float(type); by_value++)
        UG_EACH (scalar, scene->scalars)
            if (!scalar->is_originals && ug_is_float(scalar->type) == ug_is_float(type) &&
                ug_same_number(type, value, scalar->type, scalar->value) &&
                (by_value || ug_same_stem(scene->arena, role, scalar->role))) {
                scalar->is_originals = true;
                return scalar->name;
            }
    return ug_add_scalar(scene, UG_ORIGINAL, role, type, value);
}

static const char *number_text(const struct staging *staging, size_t k, int64_t step)
{
    struct ug_scene *scene = staging->scene;
    const struct ug_parameter *parameter = &scene->function->parameters.items[k];
    enum ug_type type = staging->calls->types[k];
    long double value = ug_bits_value(type, ug_truncate(staging->calls->arguments.items[k], type));
    const char *text = step ? stepped(scene->arena, ug_format(scene->arena, "%.0Lf", value), step)
                            : shared_scalar(scene, parameter->name, type, value);
    return parameter->type == UG_TYPE_COUNT
               ? ug_format(scene->arena, "(%s)(%s)", parameter->spelling, text)
               : text;
}

static bool put_calls(const struct staging *staging, const struct ug_signature *declared)
{
    const struct ug_seen_calls *calls = staging->calls;
    struct ug_scene *scene = staging->scene;
    struct ug_writer *run = &scene->sides[UG_ORIGINAL].run;
    struct ug_strings texts = {0};
    bool *is_written = UG_NEW(scene->arena, bool, calls->arity);
    for (size_t k = 0; k < calls->arity; k++) {
        int64_t step;
        const char *text = !find_step(calls, k, &step)        ? NULL
                           : calls->types[k] == UG_TYPE_COUNT ? pointer_text(staging, k, step)
                                                              : number_text(staging, k, step);
        if (!text)
            return false;
        UG_ADD(scene->arena, &texts, text);
        const struct given *block =
            calls->types[k] == UG_TYPE_COUNT ? block_of(staging, calls->arguments.items[k]) : NULL;
        is_written[k] = block && block->seen.uses & UG_BYTE_WRITTEN;
    }
    struct ug_packing packing = ug_pack_arguments(scene, declared, texts.items, is_written);
    const char *indent = calls->kept > 1 ? "      " : "    ";
    bool has_braces = calls->kept > 1 && packing.before.count;
    if (calls->kept > 1)
        ug_putf(run, "    for (long call = 0; call < %lu; call++)%s\n", calls->kept,
                has_braces ? " {" : "");
    UG_EACH (line, packing.before)
        ug_putf(run, "%s%s\n", indent, *line);
    ug_put(run, indent);
    if (staging->result && staging->result->output)
        ug_putf(run, "%s[0] = ", staging->result->home->name);
    ug_putf(run, "%s(%s);\n", scene->function->name,
            UG_JOINED(scene->arena, packing.arguments, ", "));
    UG_EACH (line, packing.after)
        ug_putf(run, "%s%s\n", indent, *line);
    ug_put(run, has_braces ? "    }\n" : "");
    return true;
}

/* Beyond this, every float is whole. */
static bool is_small_whole(long double value)
{
    return value == floorl(value) && fabsl(value) < 1 << FLT_MANT_DIG;
}

static bool is_as_typed(struct ug_arena *arena, enum ug_type type, long double value)
{
    if (!ug_is_float(type) || !isfinite(value))
        return true;
    int digits = 0;
    const char *at = ug_literal_spell(arena, type, value);
    for (at += strspn(at, "-0."); *at && *at != 'e'; at++)
        digits += *at >= '0' && *at <= '9';
    return digits <= TYPED_DIGITS || is_small_whole(value);
}

static bool reads_rounded(const struct ug_series *seen)
{
    for (size_t i = 0; i < seen->count; i++)
        for (size_t c = 0; c < seen->layout.columns.count; c++)
            if (ug_uses_of(seen, i, c) & UG_BYTE_READ &&
                (seen->layout.is_raw || (ug_is_float(seen->layout.columns.items[c].type) &&
                                         !is_small_whole(ug_value_before(seen, i, c)))))
                return true;
    return false;
}

/* If one side is given 1 / x where the other has x, they differ by a rounding even in MPFR. */
static void doubt_private_inputs(struct ug_scene *scene)
{
    struct ug_strings names = {0};
    bool is_any_rounded = false;
    UG_EACH (scalar, scene->scalars)
        is_any_rounded |= !is_as_typed(scene->arena, scalar->type, scalar->value);
    UG_EACH (scalar, scene->scalars)
        if (is_any_rounded && ug_is_float(scalar->type) && scalar->is_ports != scalar->is_originals)
            UG_ADD(scene->arena, &names, scalar->name);
    UG_EACH (prop, scene->props)
        if ((*prop)->is_ports != (*prop)->is_originals && reads_rounded(&(*prop)->seen))
            UG_ADD(scene->arena, &names, (*prop)->name);
    if (scene->has_unknown_inputs)
        UG_ADD(scene->arena, &names, "the words in the port's `run`");
    if (names.count)
        UG_GUESS(
            scene, UG_ORIGINAL,
            "that what only one side reads (%s) is no rounded form of what the other computes; "
            "if it is, compute it in `run`",
            UG_JOINED(scene->arena, names, ", "));
}

static void doubt_calls(const struct staging *staging)
{
    struct ug_scene *scene = staging->scene;
    const char *name = staging->calls->name;
    UG_EACH (block, staging->blocks)
        if (block->output && block->gap > rounding_gap(block, block->output))
            UG_GUESS(scene, UG_ORIGINAL,
                     "that %s should give as %s just what this one launch leaves in %s: in the run "
                     "they differed%s",
                     name, block->seen.role, block->output->name,
                     isfinite(block->gap) ? ug_format(scene->arena, " by %.2g%%", 100 * block->gap)
                                          : "");
    if (staging->calls->reads_globals)
        UG_GUESS(scene, UG_ORIGINAL,
                 "that `run` sets the global variables that %s reads: the program had changed some",
                 name);
    doubt_private_inputs(scene);
}

bool ug_stage_calls(struct ug_scene *scene, const struct ug_signature *declared,
                    const struct ug_seen_calls *calls, bool is_alone)
{
    struct staging staging = {
        scene, calls, .is_in_step = is_alone && calls->count == calls->kept * scene->launch->count};
    if (!calls->kept || calls->launches || calls->arity != scene->function->parameters.count ||
        !find_blocks(&staging))
        return false;
    house_inputs(&staging);
    bool shares_input = false, shares_output = false;
    UG_EACH (block, staging.blocks)
        shares_input |= block->home != NULL;
    pair_outputs(&staging);
    UG_EACH (block, staging.blocks) {
        shares_output |= block->output != NULL;
        /* Where neither side reads an array, equal outputs are all the evidence there is. */
        shares_input |= block->output && ug_has_floats(&block->seen.layout) &&
                        block->gap <= allowed_gap(&staging, block, block->output);
        if (!block->home && block != staging.result)
            house(block, own_prop(scene, block));
    }
    if (!shares_input || !shares_output || !put_calls(&staging, declared))
        return false;
    doubt_calls(&staging);
    UG_SCENE_NOTE(
        scene, UG_ORIGINAL, "As the program called it: %s.",
        calls->count == 1             ? "its only call"
        : calls->count == calls->kept ? ug_format(scene->arena, "all %lu calls", calls->count)
        : calls->kept == 1
            ? ug_format(scene->arena, "the first of %lu calls", calls->count)
            : ug_format(scene->arena, "the first %lu of %lu calls", calls->kept, calls->count));
    return true;
}
