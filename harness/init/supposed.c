#include "harness/init/supposed.h"

static const char *supposed_pointer(struct ug_scene *scene, const struct ug_parameter *parameter,
                                    const struct ug_passed *operand)
{
    struct ug_prop *prop = operand->prop;
    struct ug_layout layout =
        ug_series_of(scene->arena, &(struct ug_seen_memory){0}, parameter->shape, NULL).layout;
    if (parameter->type != UG_TYPE_COUNT && !prop->seen.layout.is_raw) {
        layout.columns.items->type = parameter->type;
        layout.is_raw = false;
    }
    bool fits = !layout.is_raw && layout.columns.count == prop->seen.layout.columns.count;
    prop->is_originals = true;
    prop->original_layout = fits ? layout : prop->seen.layout;
    size_t index = operand->offset / prop->seen.layout.stride;
    if (parameter->is_written && prop->seen.uses & UG_BYTE_WRITTEN && !prop->seen.layout.is_raw) {
        prop->reference = prop;
        prop->to = prop->seen.count;
    }
    return ug_cast_pointer(scene->arena, parameter, &prop->original_layout,
                           index ? ug_format(scene->arena, "%s + %zu", prop->name, index)
                                 : prop->name);
}

/* The output that takes the function's result, or NULL. */
static struct ug_prop *returned(const struct ug_scene *scene)
{
    UG_EACH (prop, scene->props) {
        const struct ug_series *seen = &(*prop)->seen;
        if (scene->function->returns_number && !(*prop)->is_originals && seen->count == 1 &&
            seen->uses & UG_BYTE_WRITTEN && !seen->layout.is_raw &&
            !seen->layout.columns.items->name)
            return *prop;
    }
    return NULL;
}

int ug_suppose_call(struct ug_scene *scene)
{
    const struct ug_signature *function = scene->function;
    struct ug_pairing pairing = {&scene->flat, function};
    struct ug_writer *run = &scene->sides[UG_ORIGINAL].run;
    struct ug_strings texts = {0};
    int likeness = ug_match_parameters(scene->arena, &pairing);
    UG_GUESS(scene, UG_ORIGINAL,
             "that this call of %s computes just what the one launch does: its arguments were "
             "matched by name and order",
             function->name);
    UG_EACH (parameter, function->parameters) {
        const struct ug_parameter *match = pairing.matches[parameter - function->parameters.items];
        const struct ug_passed *operand =
            match ? &scene->operands.items[match - scene->flat.parameters.items] : NULL;
        if (!operand)
            UG_GUESS(scene, UG_ORIGINAL,
                     "that the call gives %s a value: the kernel has no such argument",
                     parameter->name);
        UG_ADD(scene->arena, &texts,
               !operand
                   ? ug_format(scene->arena, "/* %s %s */ %s", parameter->spelling, parameter->name,
                               parameter->is_pointer || ug_can_supply(parameter) ? "0" : "{}")
               : operand->prop ? supposed_pointer(scene, parameter, operand)
                               : operand->number);
    }
    struct ug_prop *result = returned(scene);
    ug_put(run, "    ");
    if (result) {
        result->reference = result;
        result->to = 1;
        ug_putf(run, "%s[0] = ", result->name);
    }
    ug_putf(run, "%s(%s);\n", function->name, UG_JOINED(scene->arena, texts, ", "));
    return likeness;
}
