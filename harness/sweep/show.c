#include "harness/sweep/show.h"

#include <math.h>

#include "reports/escape.h"
#include "reports/words.h"

enum { MOST_ROWS = 12, WIDEST_EXPRESSION = 32 };

/* Neighbouring binades of |x|, by their biased exponents. */
struct stretch {
    size_t first, last;
    struct ug_binade sum;
};
typedef UG_LIST(struct stretch) stretches;

static const char *ulp_text(struct ug_arena *arena, double ulp)
{
    return ulp < 1000 ? ug_format(arena, "%.5f", ulp) : ug_number_text(arena, ulp);
}

static const char *input_text(struct ug_arena *arena, const struct ug_sweep *sweep,
                              const struct ug_sweep_point *point)
{
    return ug_format(arena, sweep->has_y ? "%a, %a" : "%a", point->x, point->y);
}

static const char *outcome_text(const struct ug_sweep *sweep)
{
    if (sweep->verdict != UG_PASS)
        return sweep->verdict == UG_DRIFT ? "over budget" : ug_verdict_name(sweep->verdict);
    return sweep->exhaustive ? "within budget" : "no sample over budget";
}

static const char *device_text(const struct ug_sweep *sweep)
{
    return sweep->device ? sweep->device->name
                         : "emulated (no GPU ran; approximate instructions are modelled)";
}

/* How unlike two neighbours are. Inputs over budget are kept apart from those within it. */
static double contrast(const struct stretch *a)
{
    const struct ug_binade *left = &a[0].sum, *right = &a[1].sum;
    double ratio = (fmin(left->worst.ulp, 1e9) + 0.25) / (fmin(right->worst.ulp, 1e9) + 0.25);
    return fabs(log2(ratio)) + (!left->over_budget != !right->over_budget ? 100 : 0);
}

static stretches join_binades(struct ug_arena *arena, const struct ug_sweep *sweep)
{
    stretches rows = {0};
    size_t half = sweep->binades.count / 2;
    for (size_t k = 0; k < half; k++) {
        struct stretch row = {k, k, sweep->binades.items[half + k]};
        ug_binade_merge(&row.sum, &sweep->binades.items[half - 1 - k]);
        if (row.sum.tested)
            UG_PUSH(arena, rows, row);
    }
    while (rows.count > (sweep->total.worst.ulp > 0 ? MOST_ROWS : 1)) {
        struct stretch *closest = rows.items, *end = rows.items + --rows.count;
        for (struct stretch *row = rows.items; row < end; row++)
            if (contrast(row) < contrast(closest))
                closest = row;
        closest->last = closest[1].last;
        ug_binade_merge(&closest->sum, &closest[1].sum);
        memmove(closest + 1, closest + 2, (size_t)(end - closest - 1) * sizeof *end);
    }
    return rows;
}

static const char *edge_text(struct ug_arena *arena, enum ug_type type, size_t biased)
{
    int bias = ug_types[type].max_exponent, exponent = (int)biased - bias;
    if (exponent > bias)
        return exponent > bias + 1 ? "nan" : "inf";
    return biased ? ug_format(arena, "2^%d", exponent) : "0";
}

static void add_cells(struct ug_arena *arena, struct ug_table *table, const char *const *cells)
{
    for (size_t k = 0; k < table->columns; k++)
        UG_PUSH(arena, table->cells, cells[k]);
}

static struct ug_table binades_table(struct ug_arena *arena, const struct ug_sweep *sweep)
{
    enum ug_type type = sweep->request.text.type;
    struct ug_table table = {isnan(sweep->request.budget) ? 5 : 6, 0x34};
    add_cells(arena, &table,
              (const char *[]){"|x| from", "to", "max ULP", "at", "inputs", "over budget"});
    stretches rows = join_binades(arena, sweep);
    UG_EACH (row, rows)
        add_cells(
            arena, &table,
            (const char *[]){
                edge_text(arena, type, row->first), edge_text(arena, type, row->last + 1),
                ulp_text(arena, row->sum.worst.ulp), input_text(arena, sweep, &row->sum.worst),
                ug_count_text(arena, row->sum.tested), ug_count_text(arena, row->sum.over_budget)});
    return table;
}

void ug_sweep_show(FILE *out, const struct ug_sweep *sweep, struct ug_text_style style)
{
    struct ug_arena arena = {0};
    const struct ug_sweep_request *request = &sweep->request;
    const struct ug_sweep_point *worst = &sweep->total.worst;
    int digits = request->text.type == UG_DOUBLE ? 17 : 9;
    ug_print(out, UG_AS_TERMINAL, "%s: the largest error is %s%s ULP", request->text.expression,
             sweep->exhaustive ? "" : "at least ", ulp_text(&arena, worst->ulp));
    if (sweep->verdict == UG_UNDECIDED)
        fputs(": undecided", out);
    else if (!isnan(request->budget))
        fprintf(out, ": %s (%g)", outcome_text(sweep), request->budget);
    fprintf(out, "\n  at x    %a (%.*g)\n", worst->x, digits, worst->x);
    if (sweep->has_y)
        fprintf(out, "     y    %a (%.*g)\n", worst->y, digits, worst->y);
    fprintf(out, "  got     %.*g\n", digits, worst->got);
    ug_print(out, UG_AS_TERMINAL, "  exact   %s (%s in MPFR, %s bits)\n",
             ug_format(&arena, "%.17g", worst->want), request->text.reference,
             ug_count_text(&arena, sweep->precision));
    fprintf(out, "  inputs  %s, %s\n", ug_count_text(&arena, sweep->total.tested),
            sweep->exhaustive
                ? ug_format(&arena, "every %s in range", ug_types[request->text.type].name)
                : "sampled, with a search around the worst");
    ug_print(out, UG_AS_TERMINAL, "  device  %s\n", device_text(sweep));
    UG_EACH (remark, sweep->remarks)
        ug_print(out, UG_AS_TERMINAL, "  note    %s\n", *remark);
    struct ug_table table = binades_table(&arena, sweep);
    fputc('\n', out);
    ug_text_table(out, &table, style);
    ug_arena_free(&arena);
}

static const char *title_text(struct ug_arena *arena, const struct ug_sweep *sweep)
{
    const struct ug_sweep_request *request = &sweep->request;
    const char *text = request->text.expression;
    if (strlen(text) > WIDEST_EXPRESSION)
        text = ug_format(arena, "%.*s...", WIDEST_EXPRESSION, text);
    const struct ug_interval ranges[] = {request->x, request->y};
    for (size_t k = 0; k < UG_COUNT(ranges); k++)
        if (isfinite(ranges[k].low) || isfinite(ranges[k].high))
            text =
                ug_format(arena, "%s, %c %.5g:%.5g", text, "xy"[k], ranges[k].low, ranges[k].high);
    return text;
}

void ug_sweeps_show(FILE *out, const struct ug_sweep *sweeps, size_t count,
                    struct ug_text_style style)
{
    struct ug_arena arena = {0};
    struct ug_table table = {6, 0x6};
    add_cells(&arena, &table,
              (const char *[]){"expression", "budget", "max ULP", "inputs", "result", "at"});
    for (const struct ug_sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        bool ran = sweep->verdict != UG_ERROR;
        add_cells(&arena, &table,
                  (const char *[]){title_text(&arena, sweep),
                                   ug_number_text(&arena, sweep->request.budget),
                                   ran ? ulp_text(&arena, sweep->total.worst.ulp) : "",
                                   !ran                ? ""
                                   : sweep->exhaustive ? "all"
                                                       : "sampled",
                                   sweep->verdict == UG_PASS ? "ok" : outcome_text(sweep),
                                   ran ? input_text(&arena, sweep, &sweep->total.worst) : ""});
    }
    ug_text_table(out, &table, style);
    for (const struct ug_sweep *sweep = sweeps; sweep < sweeps + count; sweep++)
        UG_EACH (remark, sweep->remarks)
            ug_print(out, UG_AS_TERMINAL, "%s: %s\n", title_text(&arena, sweep), *remark);
    ug_print(out, UG_AS_TERMINAL,
             "A budget is NVIDIA's bound, which counts from the rounded result, plus 0.5.\n"
             "Device: %s\n",
             device_text(sweeps));
    ug_arena_free(&arena);
}
