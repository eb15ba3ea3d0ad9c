#include "harness/case/witness.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/case/loader.h"
#include "harness/case/text.h"

enum { FORMAT = 1, MOST_ELEMENTS = 1 << 27, MOST_DRAWS = 1000, ENTRIES_A_LINE = 8 };

/* "7", or "7..12" with both ends included. */
static bool read_indices(const char *key, size_t *first, size_t *last)
{
    char *end;
    size_t digits = strspn(key, "0123456789");
    *first = *last = strtoull(key, &end, 10);
    if (digits && ug_starts_with(end, "..") && strspn(end + 2, "0123456789"))
        *last = strtoull(end + 2, &end, 10);
    return digits && !*end && *first <= *last;
}

static bool read_pin(struct ug_loader *loader, const struct ug_yaml *node, struct ug_pins *pins)
{
    size_t first, last;
    const char *text = "";
    char *end;
    if (!ug_want_text(loader, node, &text))
        return false;
    double value = strtod_l(text, &end, ug_c_locale());
    if (end == text || *end || !isfinite(value))
        return ug_reject(loader, node, "expected a finite number, not '%s'", text);
    read_indices(node->key, &first, &last);
    for (size_t i = first; i <= last; i++) {
        if (!isnan(pins->values[i]))
            return ug_reject(loader, node, "element %zu already has a value", i);
        pins->values[i] = value;
    }
    return true;
}

/* The key is a buffer or field, and "#2" after it for its second draw. */
static bool read_pins(struct ug_loader *loader, const struct ug_yaml *node,
                      struct ug_steering *steering)
{
    struct ug_pins pins = {ug_strndup(loader->arena, node->key, strcspn(node->key, "#"))};
    const char *mark = strchr(node->key, '#');
    size_t first, last;
    if (mark &&
        (!read_indices(mark + 1, &first, &last) || !first || last != first || first > MOST_DRAWS))
        return ug_reject(loader, node, "expected the number of a draw after '#', from 1");
    pins.number = mark ? first - 1 : 0;
    if (ug_pins_for(steering, pins.name, pins.number))
        return ug_reject(loader, node, "this draw is listed already");
    if (!ug_want_map(loader, node, NULL))
        return false;
    UG_EACH (entry, node->children) {
        if (!read_indices((*entry)->key, &first, &last))
            return ug_reject(loader, *entry,
                             "expected an index such as 7, or a range such as 0..9");
        if (last >= MOST_ELEMENTS - loader->bytes)
            return ug_reject(loader, *entry, "this is over the limit of %d elements",
                             MOST_ELEMENTS);
        pins.count = UG_MAX(pins.count, last + 1);
    }
    loader->bytes += pins.count;
    pins.values = UG_NEW(loader->arena, double, pins.count);
    for (size_t i = 0; i < pins.count; i++)
        pins.values[i] = NAN;
    UG_EACH (entry, node->children)
        if (!read_pin(loader, *entry, &pins))
            return false;
    UG_PUSH(loader->arena, *steering, pins);
    return true;
}

static bool read_settings(struct ug_loader *loader, const struct ug_yaml *set,
                          struct ug_strings *settings)
{
    if (!set || !ug_want_map(loader, set, NULL))
        return !set;
    UG_EACH (node, set->children) {
        const char *text = "";
        if (!ug_want_text(loader, *node, &text))
            return false;
        UG_ADD(loader->arena, settings, ug_format(loader->arena, "%s=%s", (*node)->key, text));
    }
    return true;
}

bool ug_witness_read(struct ug_arena *arena, const char *path, struct ug_witness *witness,
                     struct ug_error *err)
{
    const char *text, *named = NULL;
    struct ug_case blank = {.path = path};
    struct ug_loader loader = {&blank, arena, &(struct ug_case_choice){0},
                               ug_yaml_read(arena, path, &text, err), err};
    *witness = (struct ug_witness){path};
    if (!loader.top || !ug_want_map(&loader, loader.top, "witness case seed set wider every draws"))
        return false;
    const struct ug_yaml *format = ug_yaml_get(loader.top, "witness"),
                         *draws = ug_yaml_get(loader.top, "draws"),
                         *seed = ug_yaml_get(loader.top, "seed");
    uint64_t number = FORMAT;
    if (!ug_want_whole(&loader, format, 1, UINT32_MAX, &number))
        return false;
    if (number > FORMAT)
        return ug_reject(&loader, format, "this format needs a later ulpgate than " UG_VERSION);
    if (!ug_want_text(&loader, ug_yaml_get(loader.top, "case"), &named) ||
        !ug_want_whole(&loader, seed, 0, UINT64_MAX, &witness->seed) ||
        !read_settings(&loader, ug_yaml_get(loader.top, "set"), &witness->settings) ||
        !read_settings(&loader, ug_yaml_get(loader.top, "wider"), &witness->wider) ||
        !ug_want_whole(&loader, ug_yaml_get(loader.top, "every"), 1, MOST_ELEMENTS,
                       &witness->every) ||
        !ug_want_map(&loader, draws, NULL))
        return false;
    witness->has_seed = seed;
    witness->is_steered = draws;
    witness->case_path = named && *named != '/' && strchr(path, '/')
                             ? ug_format(arena, "%s/%s", ug_folder_of(arena, path), named)
                             : named;
    for (size_t k = 0; draws && k < draws->children.count; k++)
        if (!read_pins(&loader, draws->children.items[k], &witness->steering))
            return false;
    return true;
}

static const char *key_of(struct ug_arena *arena, const struct ug_pins *pins)
{
    return pins->number ? ug_format(arena, "%s#%zu", pins->name, pins->number + 1) : pins->name;
}

static void put_pins(struct ug_writer *out, const struct ug_pins *pins)
{
    size_t entries = 0;
    for (size_t first = 0, last; first < pins->count; first = last + 1) {
        double value = pins->values[last = first];
        if (isnan(value))
            continue;
        while (last + 1 < pins->count &&
               ug_double_bits(pins->values[last + 1]) == ug_double_bits(value))
            last++;
        if (!entries)
            ug_putf(out, "\n  %s: {", key_of(out->arena, pins));
        else
            ug_put(out, entries % ENTRIES_A_LINE ? ", " : ",\n    ");
        ug_putf(out, first < last ? "%zu..%zu: " : "%zu: ", first, last);
        ug_put(out, ug_literal_spell(out->arena, UG_DOUBLE, value));
        entries++;
    }
    ug_put(out, entries ? "}" : "");
}

static void put_settings(struct ug_writer *out, const char *key, struct ug_strings settings)
{
    ug_putf(out, "\n%s: {", key);
    UG_EACH (setting, settings) {
        int length = (int)strcspn(*setting, "=");
        ug_putf(out, "%s%.*s: %s", setting == settings.items ? "" : ", ", length, *setting,
                *setting + length + 1);
    }
    ug_put(out, "}");
}

const char *ug_witness_text(struct ug_arena *arena, const struct ug_witness *witness)
{
    struct ug_writer out = {arena};
    ug_putf(&out, "seed: %" PRIu64, witness->seed);
    put_settings(&out, "set", witness->settings);
    if (witness->wider.count)
        put_settings(&out, "wider", witness->wider);
    if (witness->every)
        ug_putf(&out, "\nevery: %" PRIu64, witness->every);
    ug_put(&out, witness->is_steered ? "\ndraws:" : "");
    size_t length = out.length;
    UG_EACH (pins, witness->steering)
        put_pins(&out, pins);
    ug_put(&out, witness->is_steered && out.length == length ? " {}\n" : "\n");
    return ug_written(&out);
}

const char *ug_witness_heading(struct ug_arena *arena, const char *words, const char *case_path)
{
    struct ug_writer out = {arena};
    ug_putf(&out, "# %s\nwitness: %d\ncase: ", words, FORMAT);
    ug_put_quoted(&out, case_path);
    ug_put(&out, "\n");
    return ug_written(&out);
}

struct ug_case_choice ug_witness_choice(struct ug_arena *arena, const struct ug_witness *witness,
                                        struct ug_case_choice base)
{
    struct ug_strings settings = {0};
    ug_strings_join(arena, &settings, witness->settings);
    ug_strings_join(arena, &settings,
                    (struct ug_strings){(const char **)base.settings, base.setting_count});
    base.settings = settings.items;
    base.setting_count = settings.count;
    base.seed = base.has_seed ? base.seed : witness->seed;
    base.has_seed |= witness->has_seed;
    base.steering = witness->is_steered ? &witness->steering : NULL;
    return base;
}

static bool pins_fit(const struct ug_witness *witness, const struct ug_pins *pins,
                     const struct ug_case *loaded, struct ug_error *err)
{
    struct ug_place place = {witness->path};
    const struct ug_drawn *drawn = NULL;
    UG_EACH (each, loaded->drawn)
        drawn = (*each)->pins == pins ? *each : drawn;
    if (!drawn)
        return ug_fail(err, UG_CAUSE_CASE, place, "the case has no draw %zu in a fill of '%s'",
                       pins->number + 1, pins->name);
    for (size_t i = 0; i < pins->count; i++) {
        if (isnan(pins->values[i]) || (i < drawn->count && drawn->values[i] == pins->values[i]))
            continue;
        if (i >= drawn->count || isnan(drawn->values[i]))
            return ug_fail(err, UG_CAUSE_CASE, place, "the case draws nothing for %s[%zu]",
                           pins->name, i);
        return ug_fail(err, UG_CAUSE_CASE, place,
                       "the case cannot draw %.9g for %s[%zu]: only %s from %.9g to %.9g",
                       pins->values[i], pins->name, i,
                       drawn->type == UG_INT64 ? "whole numbers" : "values", drawn->low[i],
                       drawn->high[i]);
    }
    return true;
}

bool ug_witness_fits(const struct ug_witness *witness, const struct ug_case *loaded,
                     struct ug_error *err)
{
    UG_EACH (pins, witness->steering)
        if (!pins_fit(witness, pins, loaded, err))
            return false;
    return true;
}
