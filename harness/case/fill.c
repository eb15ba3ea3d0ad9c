/* harness/case/fill.c: puts values into buffers, from expressions and from files. */
#include "harness/case/loader.h"

static inline void store(char *at, int size, uint64_t bits)
{
    /* Constant sizes compile to single moves. */
    if (size == 4)
        memcpy(at, &bits, 4);
    else if (size == 8)
        memcpy(at, &bits, 8);
    else if (size == 2)
        memcpy(at, &bits, 2);
    else
        memcpy(at, &bits, 1);
}

/* `values` are exact in the column's type. */
static void store_batch(struct ug_column to, size_t first, size_t count,
                        const union ug_number *values)
{
    int size = ug_types[to.type].size;
    bool same_bits = to.type == UG_DOUBLE || !ug_is_float(to.type);
    for (size_t k = 0; k < count; k++)
        store(to.first + (first + k) * to.stride, size,
              same_bits             ? values[k].bits
              : to.type == UG_FLOAT ? ug_float_bits((float)values[k].real)
                                    : ug_encode(to.type, values[k].real, 0, UG_NEAREST));
}

static bool parse_fill(struct ug_loader *loader, struct ug_arena *arena, struct ug_fill *fill)
{
    const char *text = NULL;
    if (!fill->node || !ug_want_text(loader, fill->node, &text))
        return !fill->node;
    struct ug_expression *value = ug_expression_parse(arena, text, &fill->scope, loader->err);
    if (!value)
        return ug_blame(loader, fill->node);
    value = fill->via == UG_CONDITION ? ug_expression_truth(arena, value)
                                      : ug_expression_cast(arena, value, fill->via);
    fill->expression = ug_expression_cast(arena, value, fill->to.type);
    return true;
}

/* The fills take turns, `step` elements at a time. */
static bool run_together(struct ug_loader *loader, const struct ug_fill *fills,
                         struct ug_field_state *states, size_t fill_count, size_t step)
{
    enum { ELEMENTS_PER_CLOCK_READ = 64 * UG_BATCH };
    for (size_t first = 0; fills->to.first && first < fills->to.count; first += step) {
        size_t count = UG_MIN(fills->to.count - first, step);
        if (first && first % ELEMENTS_PER_CLOCK_READ == 0 && ug_deadline_passed(loader->deadline)) {
            ug_error_set(loader->err, UG_CAUSE_LIMIT, UG_NOWHERE,
                         "stopped at i = %zu: interrupted, or past the timeout of %g s", first,
                         loader->loaded->timeout);
            return ug_blame(loader, fills->node);
        }
        for (size_t k = 0; k < fill_count; k++) {
            if (!fills[k].node)
                continue;
            const union ug_number *values =
                ug_expression_evaluate(fills[k].expression, first, count, loader->err);
            if (!values)
                return ug_blame(loader, fills[k].node);
            store_batch(fills[k].to, first, count, values);
            states[k].filled = first + count;
        }
    }
    return true;
}

/* A field is filled whole before the next, unless it reads itself or a later one. The fields up to
 * the last that is read are then filled together, an element at a time. */
bool ug_run_fills(struct ug_loader *loader, struct ug_fill *fills, size_t count)
{
    struct ug_field_state *states = UG_NEW(loader->arena, struct ug_field_state, count);
    for (size_t k = 0; k < count; k++) {
        fills[k].scope.states = states;
        states[k].filled = fills[k].node ? 0 : fills[k].to.count;
    }
    bool ok = true;
    for (size_t first = 0, end = 1; ok && first < count; first = end++) {
        struct ug_arena scratch = {0};
        size_t step = UG_BATCH;
        for (size_t k = first; ok && k < end; k++) {
            ok = parse_fill(loader, &scratch, &fills[k]);
            for (size_t other = k; other < count; other++)
                if (states[other].is_read && fills[other].node) {
                    end = UG_MAX(end, other + 1);
                    step = 1;
                }
        }
        ok = ok && (!fills[first].node ||
                    run_together(loader, fills + first, states + first, end - first, step));
        ug_arena_free(&scratch);
    }
    return ok;
}

bool ug_copy_column(struct ug_loader *loader, const struct ug_yaml *node, struct ug_column from,
                    enum ug_type via, struct ug_column to)
{
    enum ug_type steps[] = {from.type, via, to.type};
    for (size_t i = 0; i < to.count; i++) {
        uint64_t bits =
            ug_array_bits(&(struct ug_array){from.type, 1, from.first + i * from.stride}, 0);
        for (size_t k = 1; k < UG_COUNT(steps); k++) {
            if (steps[k] == steps[k - 1])
                continue;
            long double value = ug_bits_value(steps[k - 1], bits);
            if (!ug_value_bits(steps[k], value, &bits))
                return ug_reject(loader, node, "element %zu is %.17Lg, which does not fit %s", i,
                                 value, ug_types[steps[k]].name);
        }
        store(to.first + i * to.stride, ug_types[to.type].size, bits);
    }
    return true;
}

bool ug_list_data(struct ug_loader *loader, const struct ug_yaml *file)
{
    const char *path = NULL;
    return !file || (ug_want_path(loader, file, &path) &&
                     UG_PUSH(loader->arena, loader->loaded->data_files, path));
}

bool ug_load_data(struct ug_loader *loader, const struct ug_yaml *file,
                  const struct ug_data_request *request, struct ug_arena *arena,
                  struct ug_data *data)
{
    const char *path = NULL;
    return ug_want_path(loader, file, &path) &&
           (ug_data_read(arena, path, request, data, loader->err) || ug_blame(loader, file));
}
