#include "harness/explain/explanation.h"

#include "harness/verdict/requests.h"

void ug_place_at(struct ug_explanation *told, struct ug_place place)
{
    told->finding.place = (struct ug_place){ug_strdup(told->texts, place.file), place.line};
}

bool ug_find_last_store(struct ug_runs *runs, const struct ug_grounds *given, size_t k, size_t i,
                        struct ug_place *place, struct ug_error *err)
{
    struct ug_run_options options = {.check = true, .record = true};
    const struct ug_trial *trial =
        ug_obtain(runs, ug_run_of(given, "stores", UG_PORT, 0, options), err);
    if (ug_outputs_of(trial) && trial->run.stores && trial->run.stores[k][i].file)
        *place = trial->run.stores[k][i];
    return trial != NULL;
}
