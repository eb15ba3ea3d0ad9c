#include "gpu/mark/device.h"

#include <string.h>

#include "gpu/embedded.h"
#include "gpu/mark/literals.h"
#include "gpu/mark/locals.h"

#define ARITHMETIC "* / + -"

static void own(struct ug_marker *marker, const struct ug_declaration *owner, int first, int last)
{
    if (ug_repair_for(marker, UG_KEEP_FUNCTION, owner->first, owner->last))
        return;
    for (int at = first; at <= UG_MIN(last, marker->tokens->count); at++)
        marker->owners[at] = owner;
}

/* The body of a lambda that is marked for the device at `attribute`, in host code. */
static void own_lambda(struct ug_marker *marker, int attribute)
{
    const struct ug_tokens *tokens = marker->tokens;
    int body = ug_skip_to(tokens, attribute, "{ ; =");
    if (!ug_is(tokens, body, "{") || !ug_is(tokens, attribute - 1, "] ) mutable"))
        return;
    struct ug_declaration lambda = {UG_DECLARES_FUNCTION,
                                    attribute,
                                    attribute,
                                    ug_group_end(tokens, body),
                                    .name = attribute,
                                    .body = body,
                                    .spaces =
                                        ug_find(tokens, UG_MAX(attribute - 6, 1), body, "host")
                                            ? UG_ON_HOST | UG_ON_DEVICE
                                            : UG_ON_DEVICE};
    own(marker, ug_copy(marker->arena, &lambda, sizeof lambda), body, lambda.last);
}

/* A signature is left alone, since its expressions may be part of a mangled name. */
static void own_function(struct ug_marker *marker, const struct ug_declaration *function)
{
    const struct ug_tokens *tokens = marker->tokens;
    int start = ug_skip_to(tokens, ug_group_end(tokens, function->parameters) + 1, ": {");
    if (function->spaces & ~UG_ON_HOST || ug_specifier(tokens, function, "constexpr") ||
        ug_has_fact(tokens, function->name, UG_DEVICE_FUNCTION)) {
        own(marker, function, UG_MIN(start, function->body), function->last);
        return;
    }
    for (int at = function->body; at < function->last; at++)
        if (ug_is(tokens, at, "__attribute__") && ug_is(tokens, at + 3, "device"))
            own_lambda(marker, at);
}

/* Inner ones come first in the list, so going backwards leaves each token to the innermost. */
static void find_device_code(struct ug_marker *marker)
{
    struct ug_tokens *tokens = marker->tokens;
    marker->owners = UG_NEW(marker->arena, const struct ug_declaration *, tokens->count + 2);
    /* A definition need not repeat its declaration's spaces. */
    UG_EACH (declaration, marker->declarations) {
        if (declaration->kind == UG_DECLARES_FUNCTION && !declaration->body &&
            declaration->spaces & ~UG_ON_HOST)
            ug_token(tokens, declaration->name)->word->facts |= UG_DEVICE_FUNCTION;
    }
    for (size_t k = marker->declarations.count; k-- > 0;) {
        const struct ug_declaration *declaration = &marker->declarations.items[k];
        if (declaration->body)
            own_function(marker, declaration);
        else if (declaration->in_class && !ug_specifier(tokens, declaration, "static"))
            UG_EACH (member, declaration->declarators)
                if (member->initialiser && declaration->kind == UG_DECLARES_VARIABLES)
                    own(marker, declaration, member->initialiser, member->end);
    }
}

static void learn_constants(struct ug_tokens *tokens, const struct ug_declaration *variables)
{
    if (!ug_specifier(tokens, variables, "const constexpr") ||
        ug_specifier(tokens, variables, "* &") || !ug_may_round(tokens, variables))
        return;
    UG_EACH (declarator, variables->declarators)
        if (declarator->initialiser == declarator->name + 1)
            ug_token(tokens, declarator->name)->word->facts |= UG_FLOAT_CONSTANT | UG_UNFOLDED;
}

static bool computes(const struct ug_tokens *tokens, const struct ug_declaration *variables)
{
    UG_EACH (declarator, variables->declarators)
        for (int at = declarator->initialiser + 1; at > 1 && at < declarator->end; at++)
            if (ug_is(tokens, at, ARITHMETIC " (") && ug_ends_operand(tokens, at - 1))
                return true;
    return false;
}

/* What the host's compiler folds in the same function stays folded, and so means the same. */
static void unfold_locals(struct ug_marker *marker)
{
    struct ug_tokens *tokens = marker->tokens;
    for (int at = 1; at <= tokens->count; at++) {
        if (ug_token(tokens, at)->file->origin != UG_FROM_USER ||
            !ug_starts_local_constant(tokens, at))
            continue;
        struct ug_declaration variables = ug_read_local(tokens, at);
        learn_constants(tokens, &variables);
        if (!ug_in_body(marker, at) || !computes(tokens, &variables))
            continue;
        unsigned spaces = ug_owner(marker, at)->spaces;
        if (!ug_specifier(tokens, &variables, "constexpr static") || !(spaces & UG_ON_HOST))
            ug_unfold_local(marker, &variables);
    }
}

/* The first token of a name with its qualifiers, or 0 for a member of an object. */
static int qualified_start(const struct ug_tokens *tokens, int at)
{
    while (ug_is(tokens, at - 1, "::")) {
        int scope = at - 2;
        for (int open = scope; ug_is(tokens, scope, ">") && !ug_is(tokens, open, "; {") && open > 0;
             open--)
            if (ug_angle_end(tokens, open) == scope)
                scope = open - 1;
        if (!ug_is_name(tokens, scope) || ug_is(tokens, scope, "return else"))
            return ug_is(tokens, scope, ") >") ? 0 : at - 1;
        at = scope;
    }
    return ug_is(tokens, at - 1, ". -> template typename") ? 0 : at;
}

/* `2 * pi * third` holds no literal that is a float, and would be rounded all the same. */
static void hide_named_constants(struct ug_marker *marker)
{
    struct ug_tokens *tokens = marker->tokens;
    for (int at = 1; at <= tokens->count; at++) {
        if (!ug_has_fact(tokens, at, UG_FLOAT_CONSTANT) || !ug_in_body(marker, at) ||
            ug_is(tokens, at + 1, "= [ ( { . -> :: ++ -- += -= *= /=") ||
            ug_repair_for(marker, UG_KEEP_LINE, at, at))
            continue;
        int first = qualified_start(tokens, at);
        bool follows_operator =
            ug_is(tokens, first - 1, "/ + -") ||
            (ug_is(tokens, first - 1, "*") && ug_ends_operand(tokens, first - 2) &&
             !ug_has_fact(tokens, first - 2, UG_TYPE_NAME));
        if (first && !ug_is(tokens, first - 1, "& ++ --") &&
            (follows_operator || ug_is(tokens, at + 1, ARITHMETIC)))
            ug_wrap(tokens, first, at, "__ulp_hide(", ")");
    }
}

static void warn_of_kept(struct ug_marker *marker)
{
    UG_EACH (repair, marker->repairs)
        if (repair->kind == UG_KEEP_FUNCTION)
            ug_finding_add(marker->arena, &marker->result->warnings, UG_CAUSE_ROUNDED_VALUE,
                           repair->place,
                           "the compiler does the arithmetic on constants in this function, so "
                           "that stays rounded at every precision");
}

bool ug_mark_device_code(struct ug_arena *arena, const char *text, const char *toolkit,
                         struct ug_repairs repairs, struct ug_marked *marked, struct ug_error *err)
{
    struct ug_marker *marker = UG_NEW(arena, struct ug_marker, 1);
    *marker = (struct ug_marker){arena, UG_NEW(arena, struct ug_tokens, 1), .repairs = repairs,
                                 .result = marked};
    *marked = (struct ug_marked){.marker = marker};
    ug_tokenize(marker->tokens, arena, text, toolkit);
    if (!marker->tokens->balanced)
        return ug_fail(err, UG_CAUSE_COMPILE, UG_NOWHERE,
                       "the brackets of the source do not match");
    struct ug_declarations declarations = ug_split(marker->tokens);
    UG_EACH (declaration, declarations)
        if (declaration->origin == UG_FROM_USER) {
            UG_PUSH(arena, marker->declarations, *declaration);
            learn_constants(marker->tokens, declaration);
        }
    find_device_code(marker);
    unfold_locals(marker);
    ug_hide_literals(marker);
    hide_named_constants(marker);
    warn_of_kept(marker);

    struct ug_writer out = {arena};
    ug_putf(&out, "# 1 \"" UG_DRIVER_FILE "\"\n%s\n", ug_hide_source);
    ug_put_tokens(&out, marker->tokens);
    marked->text = ug_written(&out);
    return true;
}

static bool is_edited(const struct ug_tokens *tokens, int first, int last)
{
    for (int at = first; at <= last; at++)
        if (ug_token(tokens, at)->before || ug_token(tokens, at)->instead)
            return true;
    return false;
}

static void keep_constant(struct ug_arena *arena, const struct ug_marker *marker, int name,
                          struct ug_repairs *repairs)
{
    if (ug_has_fact(marker->tokens, name, UG_UNFOLDED) && !ug_must_stay_constant(marker, name))
        UG_PUSH(arena, *repairs,
                (struct ug_repair){
                    UG_KEEP_CONSTANT, {""}, ug_strdup(arena, ug_spelling(marker->tokens, name))});
}

/* Each step undoes more than the one before: the constant that nvcc's note names, those that the
 * line names, the line, and its function. */
static void plan(struct ug_arena *arena, const struct ug_marker *marker,
                 const struct ug_diagnostic *error, struct ug_repairs *repairs)
{
    const struct ug_tokens *tokens = marker->tokens;
    size_t before = repairs->count;
    int first, last;
    ug_find_line(tokens, error->place, &first, &last);
    if (!first)
        return;
    for (int at = first; at <= last; at++)
        if (strstr(error->details, ug_format(marker->arena, "the value of variable \"%s\"",
                                             ug_spelling(tokens, at))))
            keep_constant(arena, marker, at, repairs);
    for (int at = repairs->count > before ? last + 1 : first; at <= last; at++)
        keep_constant(arena, marker, at, repairs);
    struct ug_place place = {ug_strdup(arena, error->place.file), error->place.line};
    const struct ug_declaration *owner = ug_owner(marker, ug_owner(marker, last) ? last : first);
    if (repairs->count > before || !owner)
        return;
    bool is_new =
        is_edited(tokens, first, last) && !ug_repair_for(marker, UG_KEEP_LINE, first, first);
    UG_PUSH(arena, *repairs, (struct ug_repair){is_new ? UG_KEEP_LINE : UG_KEEP_FUNCTION, place});
}

bool ug_plan_device_repairs(struct ug_arena *arena, const struct ug_marked *marked,
                            struct ug_diagnostics errors, struct ug_repairs *repairs)
{
    size_t before = repairs->count;
    UG_EACH (error, errors)
        plan(arena, marked->marker, error, repairs);
    return repairs->count > before;
}
