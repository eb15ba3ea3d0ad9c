#include "harness/search/words.h"

#include <inttypes.h>
#include <math.h>

#include "harness/measure/arrays.h"

enum { MOST_PHRASES = 6 };

static const char *number_words(struct ug_arena *arena, enum ug_type type, double value)
{
    if (value == rint(value) && fabs(value) < 1e15)
        return ug_format(arena, "%.0f", value);
    char *text = (char *)ug_literal_spell(arena, type == UG_DOUBLE ? type : UG_FLOAT, value);
    if (type != UG_DOUBLE)
        text[strlen(text) - 1] = '\0';
    return text;
}

static bool is_pinned(const struct ug_case *loaded, const struct ug_point *point,
                      const struct ug_drawn *member, size_t i)
{
    UG_EACH (drawn, loaded->drawn) {
        const struct ug_pins *pins = ug_pins_for(&point->pins, member->name, (*drawn)->number);
        if (pins && i < pins->count && !isnan(pins->values[i]))
            return true;
    }
    return false;
}

/* Returns how many elements it had no room for. */
static size_t add_elements(struct ug_arena *arena, const struct ug_case *loaded,
                           const struct ug_point *point, const struct ug_drawn *drawn,
                           struct ug_strings *phrases)
{
    const struct ug_buffer *buffer = &loaded->jobs[UG_PORT].buffers.items[drawn->buffer];
    struct ug_check named = {drawn->name, .shape = {buffer->shape.items, buffer->shape.count}};
    size_t unsaid = 0;
    for (size_t first = 0, last; first < drawn->count; first = last + 1) {
        double value = ug_input_at(loaded, drawn, last = first);
        if (!is_pinned(loaded, point, drawn, first))
            continue;
        while (last + 1 < drawn->count && is_pinned(loaded, point, drawn, last + 1) &&
               ug_input_at(loaded, drawn, last + 1) == value)
            last++;
        if (phrases->count >= MOST_PHRASES) {
            unsaid += last + 1 - first;
            continue;
        }
        const char *to =
            last > first ? ug_format(arena, " to %s", ug_element_name(arena, &named, last)) : "";
        UG_ADD(arena, phrases,
               ug_format(arena, "%s%s = %s", ug_element_name(arena, &named, first), to,
                         number_words(arena, drawn->type, value)));
    }
    return unsaid;
}

const char *ug_point_words(struct ug_arena *arena, const struct ug_space *space,
                           const struct ug_point *point)
{
    struct ug_strings phrases = {0}, elements = {0}, said = {0};
    struct ug_case loaded;
    size_t unsaid = 0;
    for (size_t k = 0; k < space->knobs.count; k++) {
        const struct ug_knob *knob = &space->knobs.items[k];
        if (point->params[k] != knob->own)
            UG_ADD(arena, &phrases,
                   ug_format(arena, "%s = %s", knob->name,
                             number_words(arena, knob->type, point->params[k])));
    }
    if (point->seed != space->origin.seed)
        UG_ADD(arena, &phrases, ug_format(arena, "seed %" PRIu64, point->seed));
    bool is_loaded = ug_load_point(space, point, &loaded);
    UG_EACH (drawn, loaded.drawn)
        if (is_loaded && !ug_strings_have(said, (*drawn)->name)) {
            UG_ADD(arena, &said, (*drawn)->name);
            unsaid += add_elements(arena, &loaded, point, *drawn, &elements);
        }
    ug_arena_free(&loaded.arena);
    ug_strings_join(arena, &phrases, elements);
    if (unsaid)
        UG_ADD(arena, &phrases,
               ug_format(arena, "and %zu more element%s", unsaid, unsaid == 1 ? "" : "s"));
    return phrases.count ? UG_JOINED(arena, phrases, ", ") : UG_OWN_INPUT;
}
