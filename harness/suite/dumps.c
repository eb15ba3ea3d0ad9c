#include "harness/suite/dumps.h"

#include <math.h>
#include <strings.h>

#include "base/deadline.h"
#include "harness/case/data.h"
#include "harness/measure/measure.h"
#include "reports/words.h"

static const char *reason_for(struct ug_arena *arena, const struct ug_output *output)
{
    const struct ug_errors *errors = &output->paths[UG_PATH_GPU];
    const char *count = ug_count_text(arena, output->count);
    if (!errors->max_ulp)
        return ug_format(arena, "All %s values are equal.", count);
    return ug_format(arena, "%s of %s values %s over budget; the largest error is %s ULP.",
                     errors->over_budget ? ug_count_text(arena, errors->over_budget) : "None",
                     count, errors->over_budget <= 1 ? "is" : "are",
                     ug_number_text(arena, errors->max_ulp));
}

void ug_compare_arrays(const struct ug_array *got, const struct ug_array *want,
                       const struct ug_output *output, struct ug_result *result)
{
    *result = (struct ug_result){.device = "none", .from_dumps = true};
    struct ug_arena *arena = &result->arena;
    result->name = ug_strdup(arena, output->name);
    struct ug_output measured = {result->name, got->count, .budget = output->budget, .spread = 1};
    UG_EACH (length, output->shape)
        UG_PUSH(arena, measured.shape, *length);
    if (ug_budget_is_empty(&measured.budget))
        measured.budget.ulp = 0.5;

    struct ug_yardstick stick = ug_yardstick(want, NULL, measured.budget, got->type);
    measured.paths[UG_PATH_GPU] = ug_measure(arena, &stick, got, &measured);
    bool over = ug_too_many_over(&stick, measured.paths[UG_PATH_GPU].over_budget);
    result->verdict = over ? UG_DRIFT : UG_PASS;
    result->reason = reason_for(arena, &measured);
    UG_PUSH(arena, result->outputs, measured);
    UG_PUSH(arena, result->remarks,
            "Dumps alone cannot tell drift from a bug, nor which side is nearer the truth. "
            "`ulpgate check` can, from the code.");
}

static bool read_dump(struct ug_arena *arena, const struct ug_dump *dump, enum ug_type type,
                      bool exact_text, struct ug_data *data, struct ug_error *err)
{
    struct ug_data_request request = {dump->column, type != UG_TYPE_COUNT, type, exact_text};
    return ug_data_read(arena, dump->path, &request, data, err);
}

/* A file that does not say what it holds takes the other's type. Text that is wanted is a
 * reference, and so is not rounded unless the user asks. */
static bool read_dumps(struct ug_arena *arena, const struct ug_dump *got_dump,
                       const struct ug_dump *want_dump, struct ug_data *got, struct ug_data *want,
                       struct ug_error *err)
{
    bool typed = got_dump->type != UG_TYPE_COUNT, want_typed = want_dump->type != UG_TYPE_COUNT;
    struct ug_error second;
    bool has_got = read_dump(arena, got_dump, got_dump->type, false, got, err);
    enum ug_type binary = has_got && !got->digits ? got->array.type : got_dump->type;
    if (!read_dump(arena, want_dump, want_typed ? want_dump->type : binary, !want_typed, want,
                   has_got ? err : &second))
        return false;
    if (typed || (has_got && !got->digits))
        return has_got;
    /* Whole numbers in text may be floats that happen to be whole, so they never make ULPs of 1. */
    if (ug_is_float(want->array.type) ? has_got || !want->digits : !has_got && !want->digits)
        return read_dump(arena, got_dump, want->array.type, false, got, err);
    return has_got;
}

static const char *shape_text(struct ug_arena *arena, const struct ug_data *data)
{
    const char *text = ug_count_text(arena, data->array.count);
    for (size_t k = 0; k < data->shape.count; k++)
        text = ug_format(arena, "%s%s%zu", k ? text : "", k ? " x " : "", data->shape.items[k]);
    return ug_format(arena, "%s %s values", text, ug_types[data->array.type].name);
}

/* A flat or flattened array fits any shape. One with as many dimensions must have the same, or it
 * may be transposed. */
static bool same_layout(const struct ug_data *a, const struct ug_data *b)
{
    bool same = true, flat = a->shape.count != b->shape.count;
    for (size_t k = 0; !flat && k < a->shape.count; k++) {
        same &= a->shape.items[k] == b->shape.items[k];
        flat = a->shape.items[k] == a->array.count || b->shape.items[k] == b->array.count;
    }
    return a->array.count == b->array.count && (same || flat);
}

/* Values are paired by their places, which is wrong where one name heads two different columns. */
static bool has_moved_column(struct ug_arena *arena, const char *got, const char *want)
{
    if (!got || !want)
        return false;
    const char *listed = ug_format(arena, ", %s,", want);
    char *ours = ug_format(arena, " %s", got), *theirs = ug_format(arena, " %s", want);
    for (const char *name, *other; (name = strsep(&ours, ",")) && (other = strsep(&theirs, ","));)
        if (strcasecmp(name, other) != 0 && strcasestr(listed, ug_format(arena, ",%s,", name)))
            return true;
    return false;
}

static void remark_on_text(struct ug_result *result, const struct ug_data *got,
                           const struct ug_data *want)
{
    struct ug_arena *arena = &result->arena;
    enum ug_type type = got->array.type;
    int digits = UG_MAX(got->digits, want->digits), needed = ug_digits_to_tell(type);
    const char *columns = got->columns ? got->columns : want->columns;
    if (columns)
        UG_PUSH(arena, result->remarks,
                ug_format(arena, "Every column was compared (%s); --column picks one.", columns));
    if (digits && ug_is_float(type) && digits < needed - 1 && result->verdict != UG_PASS)
        UG_PUSH(arena, result->remarks,
                ug_format(arena,
                          "The text has at most %d significant digits and a %s needs %d, so "
                          "printing may account for some of the error.%s",
                          digits, ug_types[type].name, needed,
                          type == UG_DOUBLE ? " If these were floats, add --type float." : ""));
}

static bool compare_files(struct ug_arena *scratch, const struct ug_dump *got_dump,
                          const struct ug_dump *want_dump, struct ug_budget budget,
                          struct ug_result *result, struct ug_error *err)
{
    struct ug_data got, want;
    if (!read_dumps(scratch, got_dump, want_dump, &got, &want, err))
        return false;
    if (!same_layout(&got, &want))
        return ug_fail(err, UG_CAUSE_CASE, UG_NOWHERE, "%s holds %s, but %s holds %s",
                       got_dump->path, shape_text(scratch, &got), want_dump->path,
                       shape_text(scratch, &want));
    if (has_moved_column(scratch, got.columns, want.columns))
        return ug_fail(err, UG_CAUSE_CASE, UG_NOWHERE,
                       "%s has the columns %.300s, but %s has %.300s; compare each with --column",
                       got_dump->path, got.columns, want_dump->path, want.columns);
    struct ug_output output = {got_dump->column ? got_dump->column : "got", .budget = budget};
    const struct ug_data *shaped = got.shape.count >= want.shape.count ? &got : &want;
    output.shape.items = shaped->shape.items;
    output.shape.count = shaped->shape.count;
    ug_compare_arrays(&got.array, &want.array, &output, result);
    remark_on_text(result, &got, &want);
    return true;
}

void ug_compare_dumps(struct ug_dump got, struct ug_dump want, struct ug_budget budget,
                      struct ug_result *result)
{
    struct ug_arena scratch = {0};
    struct ug_error err;
    double start = ug_now();
    if (!compare_files(&scratch, &got, &want, budget, result, &err)) {
        *result = (struct ug_result){.verdict = UG_ERROR, .device = "none", .from_dumps = true};
        result->reason = ug_finding_add(&result->arena, &result->findings, err.cause,
                                        ug_error_place(&err), "%s", err.message)
                             ->message;
    }
    result->name = ug_strdup(&result->arena, basename(got.path));
    result->path = ug_strdup(&result->arena, got.path);
    result->seconds = ug_now() - start;
    ug_arena_free(&scratch);
}
