/* harness/sweep/json.c: sweeps as JSON. Arguments and values are exact hexadecimal strings. */
#include <math.h>

#include "harness/sweep/show.h"
#include "reports/json.h"

static json_t *exact_of(double value)
{
    return json_sprintf("%a", value);
}

static json_t *errors_of(const struct ug_sweep *sweep, const struct ug_binade *binade)
{
    const struct ug_sweep_point *worst = &binade->worst;
    return json_pack("{so sI sI so so* so so}", "max_ulp", ug_json_real(worst->ulp), "tested",
                     (json_int_t)binade->tested, "over_budget", (json_int_t)binade->over_budget,
                     "x", exact_of(worst->x), "y", sweep->has_y ? exact_of(worst->y) : NULL, "got",
                     exact_of(worst->got), "want", exact_of(worst->want));
}

static json_t *binades_of(const struct ug_sweep *sweep)
{
    json_t *rows = json_array();
    int half = (int)sweep->binades.count / 2;
    int bias = ug_types[sweep->request.text.type].max_exponent;
    UG_EACH (binade, sweep->binades) {
        int k = (int)(binade - sweep->binades.items) - half;
        if (!binade->tested)
            continue;
        json_t *row =
            json_pack("{si si}", "sign", k < 0 ? -1 : 1, "exponent", (k < 0 ? -1 - k : k) - bias);
        json_object_update_new(row, errors_of(sweep, binade));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *range_of(struct ug_interval interval)
{
    return json_pack("[oo]", ug_json_real(interval.low), ug_json_real(interval.high));
}

static json_t *sweep_of(struct ug_arena *arena, const struct ug_sweep *sweep)
{
    const struct ug_sweep_request *request = &sweep->request;
    json_t *flags = json_array(), *remarks = json_array();
    UG_EACH (flag, request->text.code.flags)
        json_array_append_new(flags, ug_json_text(arena, *flag));
    UG_EACH (remark, sweep->remarks)
        json_array_append_new(remarks, ug_json_text(arena, *remark));
    json_t *object =
        json_pack("{so so ss so so so* so* ss so}", "expression",
                  ug_json_text(arena, request->text.expression), "against",
                  ug_json_text(arena, request->text.reference), "type",
                  ug_types[request->text.type].name, "flags", flags, "range", range_of(request->x),
                  "y_range", sweep->has_y ? range_of(request->y) : NULL, "budget",
                  isnan(request->budget) ? NULL : json_real(request->budget), "verdict",
                  ug_verdict_name(sweep->verdict), "remarks", remarks);
    if (sweep->verdict == UG_ERROR) {
        json_object_set_new(object, "error", ug_json_text(arena, sweep->error.message));
        return object;
    }
    json_object_update_new(
        object,
        json_pack("{ss so so sb si sf}", "device", sweep->device ? "gpu" : "emulated",
                  "device_name", ug_json_text(arena, sweep->device ? sweep->device->name : NULL),
                  "toolkit", ug_json_text(arena, sweep->toolkit), "exhaustive", sweep->exhaustive,
                  "precision", sweep->precision, "filter_seconds", sweep->filter_seconds));
    json_object_update_new(object, errors_of(sweep, &sweep->total));
    json_object_set_new(object, "binades", binades_of(sweep));
    return object;
}

void ug_sweeps_write_json(FILE *out, const struct ug_sweep *sweeps, size_t count)
{
    struct ug_arena arena = {0};
    json_t *list = json_array();
    for (size_t k = 0; k < count; k++)
        json_array_append_new(list, sweep_of(&arena, &sweeps[k]));
    ug_json_dump(out, json_pack("{si so}", "format", 1, "sweeps", list));
    ug_arena_free(&arena);
}
