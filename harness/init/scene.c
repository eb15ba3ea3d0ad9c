#include "harness/init/scene.h"

#include <ctype.h>
#include <math.h>

#include "harness/case/literal.h"
#include "harness/case/loader.h"

static bool mentions(const char *text, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = text; at && (at = strstr(at, name)); at++)
        if ((at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')) &&
            !(isalnum((unsigned char)at[length]) || at[length] == '_'))
            return true;
    return false;
}

static bool is_needed(const struct ug_signature *signature, const char *name)
{
    if (!signature)
        return false;
    UG_EACH (parameter, signature->parameters) {
        if (mentions(parameter->spelling, name))
            return true;
        for (size_t k = 0; parameter->shape && k < parameter->shape->leaves.count; k++)
            if (mentions(parameter->shape->leaves.items[k].spelling, name))
                return true;
    }
    return mentions(signature->name, name);
}

static bool is_free(const struct ug_scene *scene, const char *name)
{
    UG_EACH (variable, scene->request->kernels.variables)
        if (mentions(variable->spelling, name))
            return false;
    return !ug_strings_have(scene->names, name) && !ug_is_keyword(name) &&
           !ug_listed(name, "i call count swap dim3") && !is_needed(scene->kernel, name) &&
           !is_needed(scene->function, name);
}

const char *ug_take_name(struct ug_scene *scene, const char *wanted)
{
    char *stem = ug_strdup(scene->arena, wanted);
    for (char *letter = stem; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : '_';
    const char *name = stem;
    for (int suffix = 2; !is_free(scene, name); suffix++)
        name = ug_format(scene->arena, "%s%d", stem, suffix);
    UG_ADD(scene->arena, &scene->names, name);
    return name;
}

/* False unless a case's `fields` would be laid out as the struct is. */
static bool take_fields(struct ug_arena *arena, const struct ug_shape *shape,
                        struct ug_layout *layout)
{
    size_t end = 0, alignment = 1;
    UG_EACH (leaf, shape->leaves) {
        size_t size = leaf->pointee ? 0 : (size_t)ug_types[leaf->type].size;
        if (!size || leaf->offset != (end + size - 1) / size * size)
            return false;
        UG_PUSH(arena, layout->columns, (struct ug_field){leaf->name, leaf->type, leaf->offset});
        end = leaf->offset + size;
        alignment = UG_MAX(alignment, size);
    }
    layout->stride = (end + alignment - 1) / alignment * alignment;
    return end && layout->stride == shape->size;
}

struct ug_series ug_series_of(struct ug_arena *arena, const struct ug_seen_memory *memory,
                              const struct ug_shape *shape, const char *role)
{
    struct ug_series series = {memory, .role = role};
    struct ug_layout *layout = &series.layout;
    if (!shape || !take_fields(arena, shape, layout) || memory->size % layout->stride) {
        enum ug_type type = shape ? shape->type : UG_TYPE_COUNT;
        *layout = (struct ug_layout){.is_raw = type == UG_TYPE_COUNT ||
                                               memory->size < (size_t)ug_types[type].size};
        type = !layout->is_raw ? type : memory->size % 4 ? UG_UINT8 : UG_UINT32;
        UG_PUSH(arena, layout->columns, (struct ug_field){NULL, type});
        layout->stride = (size_t)ug_types[type].size;
    }
    series.count = memory->size / layout->stride;
    for (uint64_t at = 0; at < memory->size; at++)
        series.uses |= memory->uses[at];
    return series;
}

bool ug_same_layout(const struct ug_layout *a, const struct ug_layout *b)
{
    bool is_same = a->is_raw == b->is_raw && a->columns.count == b->columns.count;
    for (size_t c = 0; is_same && c < a->columns.count; c++)
        is_same = a->columns.items[c].type == b->columns.items[c].type;
    return is_same;
}

bool ug_has_floats(const struct ug_layout *layout)
{
    UG_EACH (column, layout->columns)
        if (ug_is_float(column->type))
            return true;
    return false;
}

static size_t position(const struct ug_series *series, size_t i, size_t c)
{
    return i * series->layout.stride + series->layout.columns.items[c].offset;
}

unsigned ug_uses_of(const struct ug_series *series, size_t i, size_t c)
{
    return i < series->count ? series->memory->uses[position(series, i, c)] : 0;
}

static long double value_in(const struct ug_series *series, const uint8_t *bytes, size_t i,
                            size_t c)
{
    enum ug_type type = series->layout.columns.items[c].type;
    uint64_t bits = 0;
    memcpy(&bits, bytes + position(series, i, c), (size_t)ug_types[type].size);
    return ug_bits_value(type, bits);
}

long double ug_value_before(const struct ug_series *series, size_t i, size_t c)
{
    return value_in(series, series->memory->before, i, c);
}

long double ug_value_after(const struct ug_series *series, size_t i, size_t c)
{
    return value_in(series, series->memory->after, i, c);
}

void ug_widen_to(const struct ug_series *series, unsigned uses, size_t *from, size_t *to)
{
    for (size_t at = 0, size = series->count * series->layout.stride; at < size; at++)
        if (series->memory->uses[at] & uses) {
            size_t i = at / series->layout.stride;
            *from = *to ? UG_MIN(*from, i) : i;
            *to = UG_MAX(*to, i + 1);
        }
}

const char *ug_add_scalar(struct ug_scene *scene, enum ug_side side, const char *role,
                          enum ug_type type, long double value)
{
    if (!isfinite(value))
        return isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY";
    if (!ug_is_float(type) && fabsl(value) > INT64_MAX)
        return ug_format(scene->arena, "%.0LfUL", value);
    struct ug_scalar scalar = {ug_take_name(scene, role), role, type, value, side == UG_PORT,
                               side == UG_ORIGINAL};
    return UG_PUSH(scene->arena, scene->scalars, scalar)->name;
}

const char *ug_cast_pointer(struct ug_arena *arena, const struct ug_parameter *parameter,
                            const struct ug_layout *layout, const char *address)
{
    const struct ug_field *column = layout->columns.items;
    /* The other integers have several spellings in C++. */
    bool is_plain = !parameter->needs_cast && !column->name && column->type == parameter->type &&
                    parameter->lanes == 1 &&
                    (ug_is_float(column->type) || ug_types[column->type].size == 4);
    if (is_plain)
        return address;
    return ug_format(arena, strchr(address, ' ') ? "(%s)(%s)" : "(%s)%s", parameter->spelling,
                     address);
}
