#include "harness/search/tell.h"

#include <math.h>

#include "harness/search/words.h"
#include "harness/verdict/findings.h"

static void add_witness(struct ug_result *result, const struct ug_witness *witness,
                        const char *words, const char *output)
{
    UG_PUSH(&result->arena, result->search.witnesses,
            (struct ug_told_witness){words, ug_witness_text(&result->arena, witness), output});
}

void ug_tell_bug(const struct ug_hunt *hunt, const struct ug_result *own, struct ug_result *there)
{
    struct ug_arena *arena = &there->arena;
    const char *words = ug_point_words(arena, &hunt->space, &hunt->smallest);
    struct ug_witness witness = ug_witness_of_bug(arena, hunt);
    add_witness(there, &witness, words, NULL);
    if (there->findings.count)
        ug_finding_note(arena, there->findings.items, "witness", UG_NOWHERE, "%s", words);
    UG_PUSH(arena, there->remarks,
            ug_format(arena, "this is the result for %s; " UG_OWN_INPUT " gives `%s`", words,
                      ug_verdict_name(own->verdict)));
}

void ug_tell_own_bug(const struct ug_case_file *file, const struct ug_case_choice *choice,
                     struct ug_result *result)
{
    struct ug_arena *arena = &result->arena;
    struct ug_case_choice listing = *choice;
    struct ug_case outline;
    struct ug_error ignored;
    listing.skip_data = true;
    ug_case_evaluate(&outline, file, &listing, &ignored);
    struct ug_witness witness = {.seed = outline.seed};
    const struct ug_yaml *params = ug_yaml_get(file->top, "params");
    UG_EACH (param, outline.jobs[UG_PORT].params) {
        const char *start = ug_format(arena, "%s=", param->name);
        bool is_chosen = ug_yaml_get(params, param->name)->kind == UG_YAML_LIST;
        for (size_t k = 0; k < choice->setting_count; k++)
            is_chosen |= ug_starts_with(choice->settings[k], start);
        if (is_chosen)
            UG_ADD(arena, &witness.settings, ug_format(arena, "%s%s", start, param->text));
    }
    add_witness(result, &witness, UG_OWN_INPUT, NULL);
    result->search.end = "bug";
    ug_arena_free(&outline.arena);
}

static void raise_to(struct ug_worst *worst, const struct ug_errors *errors)
{
    if (!errors->present)
        return;
    worst->max_ulp = fmax(worst->max_ulp, errors->max_ulp);
    worst->max_rel = fmax(worst->max_rel, errors->max_rel);
    worst->max_abs = fmax(worst->max_abs, errors->max_abs);
    worst->budget_used = fmax(worst->budget_used, errors->budget_used);
}

static bool is_warned_of(const struct ug_result *result, const char *output)
{
    UG_EACH (witness, result->search.witnesses)
        if (witness->output && strcmp(witness->output, output) == 0)
            return true;
    return false;
}

static void warn(const struct ug_hunt *hunt, const struct ug_point *point, const char *words,
                 const struct ug_errors *errors, size_t output, struct ug_result *result)
{
    const struct ug_check *check = &hunt->space.own.checks.items[output];
    const char *name = ug_strdup(&result->arena, check->name);
    struct ug_place place = ug_place_from_root(&result->arena, hunt->space.own.root, check->place);
    struct ug_finding *warning = ug_finding_add(
        &result->arena, &result->warnings, UG_CAUSE_ROUNDING, place,
        "on another input that the case allows, rounding takes %s to %.3g ULP, or %.3g times its "
        "budget",
        name, errors->max_ulp, errors->budget_used);
    warning->buffer = name;
    warning->index = (int64_t)errors->worst_index;
    warning->hint = "if such inputs can occur, see `ulpgate budget --search`, or replay the "
                    "witness for the line; if they cannot, narrow the fill or `vary`";
    ug_finding_note(&result->arena, warning, "witness", UG_NOWHERE, "%s", words);
    struct ug_witness witness = ug_witness_of(&result->arena, &hunt->space, point);
    add_witness(result, &witness, words, name);
}

void ug_tell_worst(const struct ug_hunt *hunt, const struct ug_point *point,
                   const struct ug_result *there, size_t output, bool with_envelope,
                   struct ug_result *result)
{
    const char *name = hunt->space.own.checks.items[output].name;
    const struct ug_output *found = ug_result_output(there, name);
    struct ug_output *own = (struct ug_output *)ug_result_output(result, name);
    if (!found || !own || !found->paths[UG_PATH_GPU].present)
        return;
    const struct ug_errors *errors = &found->paths[UG_PATH_GPU];
    const char *words = ug_point_words(&result->arena, &hunt->space, point);
    struct ug_worst *worst = &own->worst;
    if (!worst->input) {
        *worst = (struct ug_worst){UG_OWN_INPUT};
        raise_to(worst, &own->paths[UG_PATH_GPU]);
    }
    if (errors->max_ulp > worst->max_ulp ||
        (errors->budget_used > worst->budget_used && !strcmp(worst->input, UG_OWN_INPUT)))
        worst->input = words;
    raise_to(worst, errors);
    if (with_envelope)
        raise_to(worst, &found->envelope);
    if (errors->over_budget && errors->budget_used > own->paths[UG_PATH_GPU].budget_used &&
        !is_warned_of(result, name))
        warn(hunt, point, words, errors, output, result);
}

static const char *what_varied(struct ug_arena *arena, const struct ug_space *space)
{
    struct ug_strings names = {0};
    UG_EACH (knob, space->knobs)
        UG_ADD(arena, &names, knob->name);
    UG_EACH (drawn, space->own.drawn)
        if (!ug_strings_have(names, (*drawn)->name))
            UG_ADD(arena, &names, (*drawn)->name);
    return UG_JOINED(arena, names, ", ");
}

void ug_tell_search(const struct ug_hunt *hunt, const char *end, struct ug_result *result)
{
    struct ug_arena *arena = &result->arena;
    struct ug_told_search *told = &result->search;
    *told = (struct ug_told_search){end, hunt->inputs, hunt->outside, hunt->confirmations,
                                    told->witnesses};
    for (int side = 0; side < UG_SIDE_COUNT && !hunt->cause; side++)
        ug_merge_from_root(arena, hunt->space.own.root, &result->coverage[side],
                           &hunt->coverage[side]);
    const char *varied = what_varied(arena, &hunt->space);
    if (!*varied)
        ug_finding_add(arena, &result->warnings, UG_CAUSE_COVERAGE, UG_NOWHERE,
                       "the search had nothing to vary: no fill draws, and no size is a param")
            ->hint = "list params under `vary`, or fill a buffer by a draw such as uniform(a, b)";
    else
        UG_PUSH(arena, result->remarks,
                ug_format(arena, "the search varied %s over %zu inputs%s%s", varied, told->inputs,
                          told->outside ? ug_format(arena,
                                                    ", and skipped %zu on which the original "
                                                    "faults",
                                                    told->outside)
                                        : "",
                          strcmp(end, "time") != 0 ? ""
                                                   : "; the clock ended it before its work was "
                                                     "done, so a faster machine would try more"));
    if (hunt->idle_launch.file && !hunt->cause)
        ug_finding_add(arena, &result->warnings, UG_CAUSE_LAUNCH,
                       ug_place_from_root(arena, hunt->space.own.root, hunt->idle_launch),
                       "with %s this launch is refused, though no output is the worse for it",
                       ug_point_words(arena, &hunt->space, &hunt->idle_input))
            ->hint = "skip the launch where there is nothing to do, or rule that out with `vary`";
}
