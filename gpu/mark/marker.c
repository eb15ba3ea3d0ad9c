#include "gpu/mark/marker.h"

const struct ug_declaration *ug_owner(const struct ug_marker *marker, int at)
{
    if (at < 1 || at > marker->tokens->count ||
        ug_token(marker->tokens, at)->file->origin != UG_FROM_USER)
        return NULL;
    return marker->owners[at];
}

bool ug_in_body(const struct ug_marker *marker, int at)
{
    const struct ug_declaration *owner = ug_owner(marker, at);
    return owner && owner->body && at >= owner->body;
}

bool ug_starts_statement(const struct ug_tokens *tokens, int at)
{
    return ug_is(tokens, at - 1, "; { } :") ||
           (ug_is(tokens, at - 1, "(") && ug_is(tokens, at - 2, "for"));
}

void ug_warn(struct ug_marker *marker, enum ug_cause cause, int at, const char *message,
             const char *hint)
{
    ug_finding_add(marker->arena, &marker->result->warnings, cause,
                   ug_token_place(marker->tokens, at), "%s", message)
        ->hint = hint;
}

const struct ug_repair *ug_repair_for(const struct ug_marker *marker, enum ug_repair_kind kind,
                                      int first, int last)
{
    struct ug_place from = ug_token_place(marker->tokens, first),
                    to = ug_token_place(marker->tokens, last);
    UG_EACH (repair, marker->repairs)
        if (repair->kind == kind && repair->place.line >= from.line &&
            repair->place.line <= to.line && strcmp(repair->place.file, from.file) == 0)
            return repair;
    return NULL;
}

bool ug_must_stay_constant(const struct ug_marker *marker, int name)
{
    UG_EACH (repair, marker->repairs)
        if (repair->kind == UG_KEEP_CONSTANT && ug_is(marker->tokens, name, repair->text))
            return true;
    return false;
}
