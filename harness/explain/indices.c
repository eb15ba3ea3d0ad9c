#include "harness/explain/indices.h"

#include "harness/explain/experiments.h"
#include "harness/verdict/findings.h"
#include "harness/verdict/requests.h"

enum { MOST_ORIGINS = 2, MOST_TOLD = 2 };

static bool has_note_at(const struct ug_explanation *told, struct ug_place place)
{
    UG_EACH (note, told->finding.notes)
        if (ug_same_place(note->place, place))
            return true;
    return false;
}

static bool is_of(const struct ug_index_origin *origin, struct ug_place access, const char *array)
{
    return ug_same_place(origin->access, access) &&
           (!array || (origin->array && strcmp(origin->array, array) == 0));
}

void ug_tell_origins(struct ug_explanation *told, struct ug_index_origins origins,
                     struct ug_place access, const char *array)
{
    bool is_named = false;
    UG_EACH (origin, origins)
        is_named |= array && is_of(origin, access, array);
    for (int count = 0; count < MOST_ORIGINS; count++) {
        const struct ug_index_origin *best = NULL;
        UG_EACH (origin, origins)
            if (is_of(origin, access, is_named ? array : NULL) &&
                !has_note_at(told, origin->place) &&
                (!best ||
                 2 * origin->distance + origin->is_counter < 2 * best->distance + best->is_counter))
                best = origin;
        if (best)
            UG_TELL(told, "index", best->place, "%s", best->text);
    }
}

/* Returns the first, or NULL. */
static const struct ug_suspect *tell(struct ug_explanation *told, struct ug_suspects suspects)
{
    for (size_t n = 0; n < UG_MIN(suspects.count, MOST_TOLD); n++)
        if (!n || !ug_same_place(suspects.items[n].place, suspects.items->place))
            UG_TELL(told, suspects.items[n].proven ? "repair" : "suspect", suspects.items[n].place,
                    "%s", suspects.items[n].text);
    return suspects.count ? suspects.items : NULL;
}

/* An allowance names the launch, and has been applied there. */
static bool may_move(const struct ug_subject *subject)
{
    UG_EACH (allowance, subject->allowances)
        if (allowance->cause == UG_CAUSE_UNWRITTEN)
            return false;
    return true;
}

bool ug_explain_unwritten(struct ug_runs *runs, const struct ug_grounds *given,
                          struct ug_explanation *told, struct ug_error *err)
{
    (void)err;
    if (given->options->verdict_only || ug_allowance_for(given->subject, &told->finding))
        return true;
    struct ug_experiments found = {runs, given, given->known.sides, .is_checked = true,
                                   .success = given->subject->has_original
                                                  ? "every element is written, and is right"
                                                  : "every element is written"};
    ug_experiment(&found);
    const struct ug_suspect *first =
        tell(told, found.repairs.count ? found.repairs : found.partial);
    if (first && may_move(given->subject))
        ug_place_at(told, first->place);
    return true;
}

/* The fault ended the check before the original was run. Its rounding is too fine to matter. */
static const struct ug_comparison *with_reference(struct ug_runs *runs,
                                                  const struct ug_grounds *given)
{
    struct ug_error ignored;
    if (!given->subject->has_original)
        return NULL;
    const struct ug_array *outputs = ug_outputs_of(ug_obtain(
        runs,
        ug_run_of(given, "for the index", UG_ORIGINAL, 0, (struct ug_run_options){.check = true}),
        &ignored));
    struct ug_comparison *sides =
        outputs ? ug_comparison_copy(&runs->arena, given->known.sides) : NULL;
    if (sides)
        ug_set_references(&runs->arena, sides, outputs);
    return sides;
}

bool ug_explain_access(struct ug_runs *runs, const struct ug_grounds *given,
                       struct ug_explanation *told, struct ug_error *err)
{
    (void)err;
    if (given->options->verdict_only)
        return true;
    struct ug_experiments found = {runs,
                                   given,
                                   with_reference(runs, given),
                                   {&told->finding.place, 1},
                                   "no access is outside, and the outputs are right",
                                   .rarest = UG_MISSING_ONE};
    ug_experiment(&found);
    if (!tell(told, found.repairs))
        ug_tell_origins(told, found.origins, told->finding.place, told->finding.buffer);
    return true;
}
