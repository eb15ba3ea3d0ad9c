#include "harness/init/transcript.h"

#include <math.h>
#include <sys/stat.h>

#include "harness/case/literal.h"

struct scribe {
    struct ug_writer out;
    const struct ug_scene *scene;
    struct ug_draft *draft;
};

static void put_params(struct scribe *scribe)
{
    if (scribe->scene->scalars.count)
        ug_put(&scribe->out, "\n# The counts and the launch below do not follow these.\nparams:\n");
    UG_EACH (scalar, scribe->scene->scalars)
        ug_putf(&scribe->out, "  %s: %s\n", scalar->name,
                ug_literal_spell(scribe->out.arena, scalar->type, scalar->value));
}

/* Whether an element that is checked would stay unwritten, were the buffer to start so. */
static bool has_holes(const struct ug_prop *prop)
{
    for (size_t i = prop->from; i < prop->to; i++)
        for (size_t c = 0; c < prop->seen.layout.columns.count; c++)
            if (!(ug_uses_of(&prop->seen, i, c) & UG_BYTE_WRITTEN))
                return true;
    return false;
}

static bool starts_unwritten(const struct ug_scene *scene, const struct ug_prop *prop)
{
    if (!prop->is_ports) {
        bool is_compared = false;
        UG_EACH (other, scene->props)
            is_compared |= (*other)->reference == prop;
        return !is_compared && !(prop->seen.uses & UG_BYTE_READ);
    }
    /* An original tells which elements are meant to be written. */
    bool needs_zeros =
        prop->reference && has_holes(prop) && !(scene->function && prop->reference == prop);
    return !(prop->seen.uses & UG_BYTE_WAS_SET) && !needs_zeros;
}

static struct ug_array first_values(struct ug_arena *arena, const struct ug_series *seen,
                                    const struct ug_field *column)
{
    size_t size = (size_t)ug_types[column->type].size;
    char *data = ug_alloc(arena, seen->count * size);
    for (size_t i = 0; i < seen->count; i++)
        memcpy(data + i * size, seen->memory->before + i * seen->layout.stride + column->offset,
               size);
    return (struct ug_array){column->type, seen->count, data};
}

static bool is_taken(const struct ug_draft *draft, const char *path)
{
    struct stat info;
    UG_EACH (file, draft->files)
        if (strcmp(file->path, path) == 0)
            return true;
    return lstat(path, &info) == 0;
}

static const char *file_for(struct scribe *scribe, const char *name, struct ug_array array)
{
    struct ug_arena *arena = scribe->out.arena;
    const struct ug_draft_request *request = scribe->scene->request;
    UG_EACH (file, scribe->draft->files)
        if (file->array.type == array.type && file->array.count == array.count &&
            !memcmp(file->array.data, array.data, array.count * (size_t)ug_types[array.type].size))
            return file->path;
    const char *path = ug_format(arena, "%s%s.npy", request->folder, name);
    for (int suffix = 2; is_taken(scribe->draft, path); suffix++)
        path = ug_format(arena, "%s%s-%d.npy", request->folder, name, suffix);
    UG_PUSH(arena, scribe->draft->files, (struct ug_data_file){path, array});
    return path;
}

static void put_values(struct scribe *scribe, const struct ug_prop *prop,
                       const struct ug_field *column)
{
    struct ug_writer *out = &scribe->out;
    struct ug_array array = first_values(out->arena, &prop->seen, column);
    size_t size = (size_t)ug_types[array.type].size;
    long double value = ug_bits_value(array.type, ug_array_bits(&array, 0));
    if (isfinite(value) && (ug_is_float(array.type) || fabsl(value) <= INT64_MAX) &&
        !memcmp(array.data, (char *)array.data + size, (array.count - 1) * size)) {
        ug_putf(out, ", fill: %s", ug_literal_spell(out->arena, array.type, value));
        return;
    }
    const char *name =
        column->name ? ug_format(out->arena, "%s.%s", prop->name, column->name) : prop->name;
    ug_put(out, ", file: ");
    ug_put_quoted(out, file_for(scribe, name, array));
}

static void put_type(struct ug_writer *out, const struct ug_prop *prop, size_t c)
{
    enum ug_type type = prop->seen.layout.columns.items[c].type;
    const struct ug_layout *original = &prop->original_layout;
    ug_putf(out, "{type: %s", ug_types[type].name);
    if (original->columns.count && original->columns.items[c].type != type)
        ug_putf(out, ", original_type: %s", ug_types[original->columns.items[c].type].name);
}

static const char *use_of(const struct ug_prop *prop)
{
    static const char *const uses[2][2] = {{"not used", "written"}, {"read", "read and written"}};
    return prop->is_ports
               ? uses[!!(prop->seen.uses & UG_BYTE_READ)][!!(prop->seen.uses & UG_BYTE_WRITTEN)]
               : "the original's own";
}

static void put_buffer(struct scribe *scribe, const struct ug_prop *prop)
{
    struct ug_writer *out = &scribe->out;
    const struct ug_layout *layout = &prop->seen.layout;
    bool has_values = !starts_unwritten(scribe->scene, prop),
         is_struct = layout->columns.items->name;
    const char *comment = ug_format(out->arena, " # %s%s\n", use_of(prop),
                                    layout->is_raw ? "; only its bits are known" : "");
    ug_putf(out, "  %s:", prop->name);
    if (is_struct)
        ug_putf(out, "%s    count: %zu\n    fields:\n", comment, prop->seen.count);
    UG_EACH (column, layout->columns) {
        ug_put(out, is_struct ? ug_format(out->arena, "      %s: ", column->name) : " ");
        put_type(out, prop, (size_t)(column - layout->columns.items));
        if (!is_struct)
            ug_putf(out, ", count: %zu", prop->seen.count);
        if (has_values)
            put_values(scribe, prop, column);
        ug_putf(out, "}%s", is_struct ? "\n" : comment);
    }
}

static void put_side(struct scribe *scribe, enum ug_side which, const char *key,
                     struct ug_strings sources)
{
    const struct ug_scene_side *side = &scribe->scene->sides[which];
    ug_put(&scribe->out, "\n");
    UG_EACH (note, side->notes)
        ug_put_comment(&scribe->out, *note);
    if (!side->run.length)
        return;
    ug_put_side(&scribe->out, key, sources, side->guesses, scribe->draft);
    ug_put(&scribe->out, side->run.text);
}

static void put_check(struct ug_writer *out, const struct ug_prop *prop)
{
    struct ug_strings keys = {0};
    bool rest_is_equal = prop->reference == prop && prop->seen.uses & UG_BYTE_WAS_SET;
    if (prop->reference != prop)
        UG_ADD(out->arena, &keys, ug_format(out->arena, "original: %s", prop->reference->name));
    if (!rest_is_equal && (prop->from || prop->to < prop->seen.count))
        UG_ADD(out->arena, &keys,
               ug_format(out->arena, "where: \"i >= %zu && i < %zu\"", prop->from, prop->to));
    ug_putf(out, "  %s: {%s}\n", prop->name, UG_JOINED(out->arena, keys, ", "));
}

void ug_transcribe(const struct ug_scene *scene, struct ug_draft *draft)
{
    const struct ug_draft_request *request = scene->request;
    struct scribe scribe = {{scene->arena}, scene, draft};
    struct ug_writer *out = &scribe.out;
    ug_put_comment(out, "Recorded from one run of the program. Run `ulpgate check` on this file.");
    ug_put_settings(out, request, draft);
    if (scene->launch->stack != ug_usual_limits.stack)
        ug_putf(out, "limits: {stack: %lu}\n", scene->launch->stack);
    put_params(&scribe);
    ug_put(out, "\n# As they were before the launch. One with no `fill` or `file` was unwritten.\n"
                "buffers:\n");
    UG_EACH (prop, scene->props)
        put_buffer(&scribe, *prop);
    put_side(&scribe, UG_PORT, "port", request->port);
    put_side(&scribe, UG_ORIGINAL, "original",
             request->original.count ? request->original : request->port);
    ug_put_check_heading(out);
    UG_EACH (prop, scene->props)
        if ((*prop)->reference)
            put_check(out, *prop);
    draft->text = out->text;
}
