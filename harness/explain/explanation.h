/* harness/explain/explanation.h: what can be said of a finding once a rule has made it. */
#pragma once
#include "harness/runs/runs.h"
#include "harness/verdict/rule.h"

struct ug_explanation {
    struct ug_arena *texts;
    struct ug_finding finding; /* a copy, of which only the place, notes and hint are taken back */
    const char *remark;        /* or NULL */
};

#define UG_TELL(told, ...) ug_finding_note((told)->texts, &(told)->finding, __VA_ARGS__)
void ug_place_at(struct ug_explanation *told, struct ug_place place);

/* Finds, by another checked run, the line of the port that last stores an element. `place` is left
 * as it is if there is none. */
/* If most of the elements that `alike` marks were stored by one line, it is that. */
bool ug_find_last_store(struct ug_runs *runs, const struct ug_grounds *given, size_t k, size_t i,
                        const uint8_t *alike, struct ug_place *place, struct ug_error *err);
