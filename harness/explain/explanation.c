#include "harness/explain/explanation.h"

#include "harness/verdict/requests.h"

void ug_place_at(struct ug_explanation *told, struct ug_place place)
{
    told->finding.place = (struct ug_place){ug_strdup(told->texts, place.file), place.line};
}

/* By Boyer and Moore's vote. */
static void prefer_majority(const struct ug_place *stores, const uint8_t *alike, size_t count,
                            struct ug_place *place)
{
    struct ug_place leader = UG_NOWHERE;
    ptrdiff_t lead = 0, margin = 0;
    for (size_t i = 0; i < count; i++) {
        leader = alike[i] && !lead ? stores[i] : leader;
        lead += !alike[i] ? 0 : ug_same_place(leader, stores[i]) ? 1 : -1;
    }
    for (size_t i = 0; i < count; i++)
        margin += !alike[i] ? 0 : ug_same_place(leader, stores[i]) ? 1 : -1;
    if (margin > 0 && leader.file)
        *place = leader;
}

bool ug_find_last_store(struct ug_runs *runs, const struct ug_grounds *given, size_t k, size_t i,
                        const uint8_t *alike, struct ug_place *place, struct ug_error *err)
{
    struct ug_run_options options = {.check = true, .record = true};
    const struct ug_trial *trial =
        ug_obtain(runs, ug_run_of(given, "stores", UG_PORT, 0, options), err);
    if (ug_outputs_of(trial) && trial->run.stores && trial->run.stores[k][i].file)
        *place = trial->run.stores[k][i];
    if (ug_outputs_of(trial) && trial->run.stores && alike)
        prefer_majority(trial->run.stores[k], alike, trial->run.outputs[k].count, place);
    return trial != NULL;
}
