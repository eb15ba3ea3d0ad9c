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

static bool run_fill(struct ug_loader *loader, struct ug_expression *expression,
                     struct ug_column to)
{
    enum { BATCHES_PER_CLOCK_READ = 64 };
    for (size_t first = 0; first < to.count; first += UG_BATCH) {
        size_t count = UG_MIN(to.count - first, UG_BATCH);
        if (first / UG_BATCH % BATCHES_PER_CLOCK_READ == BATCHES_PER_CLOCK_READ - 1 &&
            ug_deadline_passed(loader->deadline))
            return ug_fail(loader->err, UG_CAUSE_LIMIT, UG_NOWHERE,
                           "stopped at i = %zu: interrupted, or past the timeout of %g s", first,
                           loader->loaded->timeout);
        const union ug_number *values =
            ug_expression_evaluate(expression, first, count, loader->err);
        if (!values)
            return false;
        store_batch(to, first, count, values);
    }
    return true;
}

bool ug_fill_column(struct ug_loader *loader, const struct ug_yaml *node,
                    const struct ug_scope *scope, enum ug_type via, struct ug_column to)
{
    const char *text = NULL;
    if (!ug_want_text(loader, node, &text))
        return false;
    struct ug_arena scratch = {0};
    struct ug_expression *expression = ug_expression_parse(&scratch, text, scope, loader->err);
    if (expression) {
        expression = via == UG_CONDITION ? ug_expression_truth(&scratch, expression)
                                         : ug_expression_cast(&scratch, expression, via);
        expression = ug_expression_cast(&scratch, expression, to.type);
    }
    bool ok = expression && (!to.first || run_fill(loader, expression, to));
    ug_arena_free(&scratch);
    return ok || ug_blame(loader, node);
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
