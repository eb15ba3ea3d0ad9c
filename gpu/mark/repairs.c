/* gpu/mark/repairs.c: from the compiler's errors in marked text, what to do differently. */
#include <string.h>

#include "gpu/mark/passes.h"

struct planner {
    struct ug_arena *arena;
    const struct ug_marker *marker;
    struct ug_repairs *repairs;
    const struct ug_diagnostic *error;
    int first, last; /* the user's tokens on the error's line */
};

static bool says(const struct ug_diagnostic *error, const char *words)
{
    return strstr(error->message, words) != NULL;
}

/* False if the marked text already had this repair. */
static bool try_repair(struct planner *planner, enum ug_repair_kind kind, const char *text)
{
    if (kind != UG_KEEP_CONSTANT &&
        ug_repair_for(planner->marker, kind, planner->first, planner->first))
        return false;
    struct ug_place place = {ug_strdup(planner->arena, planner->error->place.file),
                             planner->error->place.line};
    UG_PUSH(planner->arena, *planner->repairs,
            (struct ug_repair){kind, place, ug_strdup(planner->arena, text)});
    return true;
}

static bool keep_constants(struct planner *planner, unsigned facts)
{
    struct ug_tokens *tokens = planner->marker->tokens;
    bool found = false;
    for (int at = planner->first; at <= planner->last; at++)
        if (ug_has_fact(tokens, at, facts) && !ug_must_stay_constant(planner->marker, at))
            found = try_repair(planner, UG_KEEP_CONSTANT, ug_spelling(tokens, at));
    return found;
}

/* nvcc's note names the variable that kept an expression from being constant. */
static bool keep_named_constant(struct planner *planner)
{
    static const char label[] = "the value of variable \"";
    const char *name = strstr(planner->error->details, label);
    if (!name)
        return false;
    name += strlen(label);
    name = ug_strndup(planner->arena, name, strcspn(name, "\""));
    name = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    UG_EACH (repair, planner->marker->repairs)
        if (repair->kind == UG_KEEP_CONSTANT && strcmp(repair->text, name) == 0)
            return false;
    return ug_word(planner->marker->tokens, name)->facts & UG_UNFOLDED &&
           try_repair(planner, UG_KEEP_CONSTANT, name);
}

static bool hides_numbers(const struct planner *planner)
{
    for (int at = planner->first; at <= planner->last; at++) {
        const char *before = ug_token(planner->marker->tokens, at)->before;
        if (before && (strstr(before, "__ulp_hide") || strstr(before, "__ulp_at_run_time")))
            return true;
    }
    return false;
}

static bool plan(struct planner *planner)
{
    const struct ug_diagnostic *error = planner->error;
    const struct ug_item *owner = ug_owner(planner->marker, planner->last);
    if (says(error, "dynamic initialization") && try_repair(planner, UG_INITIALISE_LATE, ""))
        return true;
    if (says(error, "device-side kernel launch") && try_repair(planner, UG_LAUNCH_BY_HAND, ""))
        return true;
    if (keep_named_constant(planner) || keep_constants(planner, UG_MADE_FUNCTION))
        return true;
    bool wants_constant = says(error, "constant value") || says(error, "constant expression");
    if ((wants_constant || says(error, "variable length") || says(error, "dynamic stack") ||
         says(error, "parameter is not allowed")) &&
        ug_find(planner->marker->tokens, planner->first, planner->last, "[") &&
        try_repair(planner, UG_FLATTEN_ARRAYS, ""))
        return true;
    if ((wants_constant || (owner && owner->is_late)) && keep_constants(planner, UG_UNFOLDED))
        return true;
    if (hides_numbers(planner) && try_repair(planner, UG_KEEP_LINE, ""))
        return true;
    return owner && owner->declaration.body && owner->declaration.origin == UG_FROM_USER &&
           try_repair(planner, UG_REFUSE_FUNCTION, ug_explain_refusal(planner->arena, error));
}

/* Most of a library's functions are never called, and one that is will say so when it runs. */
static void leave_on_host(struct planner *planner)
{
    struct ug_diagnostic in_library = *planner->error;
    in_library.place = in_library.origin;
    struct planner inner = {planner->arena, planner->marker, planner->repairs, &in_library};
    ug_find_line(planner->marker->tokens, in_library.place, &inner.first, &inner.last);
    enum ug_origin origin = ug_token(planner->marker->tokens, inner.first)->file->origin;
    if (origin == UG_FROM_SYSTEM || origin == UG_FROM_TOOLKIT)
        try_repair(&inner, UG_LEAVE_ON_HOST, "");
}

/* Errors often follow from an earlier one, so a function is refused only when nothing else helps.
 */
bool ug_plan_repairs(struct ug_arena *arena, const struct ug_marked *marked,
                     struct ug_diagnostics errors, struct ug_repairs *repairs)
{
    struct ug_repairs planned = {0};
    UG_EACH (error, errors) {
        struct planner planner = {arena, marked->marker, &planned, error};
        ug_find_line(marked->marker->tokens, error->place, &planner.first, &planner.last);
        if (planner.first && plan(&planner))
            continue;
        leave_on_host(&planner);
    }
    enum ug_repair_kind worst = UG_REFUSE_FUNCTION;
    UG_EACH (repair, planned)
        worst = UG_MIN(worst, UG_MAX(repair->kind, UG_FLATTEN_ARRAYS));
    UG_EACH (repair, planned)
        if (repair->kind <= worst)
            UG_PUSH(arena, *repairs, *repair);
    return planned.count > 0;
}
