/* gpu/mark/constants.c: named constants and static variables get their values from running code.
 *
 * Left alone, `const float third = 1.0f / 3` is rounded by the compiler, and the device cannot
 * have a `std::vector` at file scope at all. */
#include <string.h>

#include "gpu/mark/locals.h"
#include "gpu/mark/passes.h"

/* A longer initialiser is a table of data, which is slow to compile as code. */
enum { LONGEST_GLOBAL_INITIALISER = 4000 };

#define LIKE "__ulp_like_"

/* Where a constant is needed outside functions, a late global's unchanged twin stands in. */
static void refer_to_twins(struct ug_tokens *tokens, int first, int last)
{
    for (int at = first; at <= last; at++)
        if (ug_has_fact(tokens, at, UG_LATE_GLOBAL) && !ug_is(tokens, at - 1, ". ->"))
            ug_replace(tokens, at, ug_format(tokens->arena, LIKE "%s", ug_spelling(tokens, at)));
}

/* A host copy of the declaration under other names, which gives each variable's exact type. */
static const char *make_twin(struct ug_tokens *tokens, const struct ug_declaration *variables)
{
    int first = variables->start, last = variables->last;
    size_t size = (size_t)(last - first + 1) * sizeof(struct ug_token);
    const struct ug_token *saved = ug_copy(tokens->arena, ug_token(tokens, first), size);
    refer_to_twins(tokens, first, last);
    for (int at = first; at < variables->name; at++) {
        if (ug_is(tokens, at, "__attribute__") &&
            ug_find(tokens, at, ug_group_end(tokens, at + 1), "device constant"))
            ug_erase(tokens, at, ug_group_end(tokens, at + 1));
        else if (ug_is(tokens, at, "constexpr") &&
                 ug_mentions(tokens, variables->name + 1, last, UG_IS_RENAMED))
            ug_replace(tokens, at, ug_specifier(tokens, variables, "const") ? "" : "const");
    }
    const char *twin = ug_excerpt(tokens, first, last);
    memcpy(ug_token(tokens, first), saved, size);
    return twin;
}

/* Leaves the initialiser where it is, as that of the only member of a struct, and constructs that
 * struct on top of the variable. The variable is `extern`, so its value is unknown to nvcc. */
static void initialise_late(struct ug_marker *marker, const struct ug_declaration *variables,
                            const struct ug_declarator *declarator, int from,
                            struct ug_writer *calls)
{
    struct ug_tokens *tokens = marker->tokens;
    int id = declarator->name, initialiser = declarator->initialiser;
    const char *name = ug_current_name(tokens, id), *twin = ug_spelling(tokens, id);
    UG_ADD(marker->arena, &marker->result->late_variables, name, twin);
    bool has_arguments = ug_is(tokens, initialiser, "(");
    struct ug_writer before = {marker->arena}, after = {marker->arena};
    ug_putf(&before,
            "extern __attribute__((%s)) decltype(" LIKE
            "%s) %s; struct __ulp_value_%d { decltype(" LIKE "%s) __ulp_held",
            variables->spaces & UG_IN_CONSTANT ? "constant" : "device", twin, name, id, twin);
    if (has_arguments)
        ug_putf(&before, "; " UG_HOST_AND_DEVICE "__ulp_value_%d() : __ulp_held", id);
    ug_putf(&after, "%s }; extern \"C\" " UG_HOST_AND_DEVICE "void __ulp_start_%d() { ",
            has_arguments ? "{}" : ";", id);
    if (variables->spaces & (UG_ON_DEVICE | UG_IN_CONSTANT))
        ug_putf(&after,
                "__ulp_value_%d __ulp_new; cudaMemcpyToSymbol(%s, &__ulp_new, sizeof __ulp_new); }",
                id, name);
    else
        ug_putf(&after, "::new (__ulp_place{&%s}) __ulp_value_%d; }", name, id);
    ug_erase(tokens, from, (initialiser ? initialiser : declarator->end) - 1);
    ug_replace(tokens, id, before.text);
    ug_replace(tokens, declarator->end, after.text);
    ug_putf(&marker->tail, "extern \"C\" " UG_HOST_AND_DEVICE "void __ulp_start_%d();", id);
    ug_putf(calls, "__ulp_start_%d();", id);
}

static void make_late(struct ug_marker *marker, struct ug_item *item, struct ug_writer *calls)
{
    struct ug_tokens *tokens = marker->tokens;
    const struct ug_declaration *variables = &item->declaration;
    item->is_late = true;
    UG_EACH (declarator, variables->declarators)
        ug_token(tokens, declarator->name)->word->facts |= UG_UNFOLDED | UG_LATE_GLOBAL;
    const char *twin = make_twin(tokens, variables);
    int from = variables->start;
    UG_EACH (declarator, variables->declarators) {
        initialise_late(marker, variables, declarator, from, calls);
        from = declarator->end + 1;
    }
    ug_wrap(tokens, variables->start, variables->start, twin, NULL);
    for (struct ug_item *member = item;
         member > marker->items.items && (--member)->declaration.first > variables->start;)
        member->is_gone = true;
}

/* A class's constant, or a variable template, cannot live on the device. It becomes a function. */
static bool make_function(struct ug_marker *marker, struct ug_item *item)
{
    struct ug_tokens *tokens = marker->tokens;
    const struct ug_declaration *variables = &item->declaration;
    const struct ug_declarator *only = variables->declarators.items;
    if (variables->declarators.count != 1 || !ug_is(tokens, only->name + 1, "=") ||
        !ug_specifier(tokens, variables, "constexpr"))
        return false;
    item->is_late = true;
    ug_token(tokens, only->name)->word->facts |=
        UG_MADE_FUNCTION | (variables->in_class ? 0 : UG_VARIABLE_TEMPLATE);
    ug_wrap(tokens, variables->start, variables->start, UG_HOST_AND_DEVICE, NULL);
    ug_replace(tokens, only->initialiser, "{ return");
    ug_replace(tokens, only->end, "; }");
    return true;
}

/* The class's own declaration of the static member that `definition` defines, if it is bare. */
static struct ug_item *member_declaration(const struct ug_marker *marker,
                                          const struct ug_declaration *definition)
{
    for (const struct ug_meaning *other = ug_token(marker->tokens, definition->name)->word->value;
         other; other = other->next) {
        const struct ug_declaration *member = &other->item->declaration;
        if (member->in_class && !other->item->is_late && member->declarators.count == 1 &&
            !member->declarators.items[0].initialiser &&
            ug_specifier(marker->tokens, member, "static"))
            return other->item;
    }
    return NULL;
}

/* `T C::x = v;` becomes a function that constructs the value once and returns a reference to it. */
static bool make_accessor(struct ug_marker *marker, struct ug_item *item)
{
    struct ug_tokens *tokens = marker->tokens;
    const struct ug_declaration *definition = &item->declaration;
    const struct ug_declarator *only = definition->declarators.items;
    struct ug_item *member = definition->in_class ? NULL : member_declaration(marker, definition);
    int name = definition->name, first = name;
    while (ug_is(tokens, first - 1, "::") && ug_is_name(tokens, first - 2))
        first -= 2;
    if (!member || first == name || definition->declarators.count != 1 ||
        ug_is(tokens, only->initialiser, "("))
        return false;
    item->is_late = member->is_late = true;
    ug_token(tokens, name)->word->facts |= UG_MADE_FUNCTION;
    ug_wrap(tokens, member->declaration.start, member->declaration.start, UG_HOST_AND_DEVICE, NULL);
    ug_wrap(tokens, member->declaration.name, member->declaration.name, "(&", ")");
    ug_wrap(tokens, definition->start, definition->start, UG_HOST_AND_DEVICE, NULL);
    ug_wrap(tokens, first, name, "(&", ")");
    int value = only->initialiser ? only->initialiser : only->end;
    ug_wrap(tokens, value, value,
            ug_format(marker->arena, "{ struct __ulp_value { __typeof__(%s()) __ulp_held",
                      ug_current_name(tokens, name)),
            NULL);
    ug_replace(
        tokens, only->end,
        "; }; alignas(16) static char __ulp_bytes[sizeof(__ulp_value)]; static bool __ulp_made; "
        "if (!__ulp_made) __ulp_made = true, ::new (__ulp_place{__ulp_bytes}) __ulp_value; return "
        "((__ulp_value *)__ulp_bytes)->__ulp_held; }");
    return true;
}

/* Outside its class, a member can only be named after `::`, `.` or `->`. */
static bool names_made_function(const struct ug_marker *marker, int at)
{
    const struct ug_tokens *tokens = marker->tokens;
    const struct ug_item *owner = ug_owner(marker, at);
    if (!owner || !ug_has_fact(tokens, at, UG_MADE_FUNCTION))
        return false;
    return ug_has_fact(tokens, at, UG_VARIABLE_TEMPLATE) || ug_is_member(tokens, at) ||
           owner->declaration.in_class || ug_is(tokens, owner->declaration.name - 1, ":: ~");
}

static void unfold_outside_functions(struct ug_marker *marker, struct ug_item *item,
                                     struct ug_writer *calls)
{
    struct ug_tokens *tokens = marker->tokens;
    const struct ug_declaration *variables = &item->declaration;
    bool is_member = variables->in_class || ug_is_member(tokens, variables->name);
    if (variables->in_class && !ug_specifier(tokens, variables, "static"))
        return;
    bool rounds = item->is_reached && ug_may_round(tokens, variables);
    bool can_change = item->is_reached && variables->kind == UG_DECLARES_VARIABLES &&
                      !ug_any_must_stay(marker, variables) &&
                      !(variables->spaces & UG_IN_OTHER_SPACE) &&
                      ug_is(tokens, variables->last, ";");
    if (is_member || variables->is_template) {
        if (can_change && ((rounds && make_function(marker, item)) || make_accessor(marker, item)))
            return;
    } else if (can_change &&
               ((rounds && variables->last - variables->start < LONGEST_GLOBAL_INITIALISER) ||
                ug_repair_for(marker, UG_INITIALISE_LATE, variables->start, variables->last))) {
        make_late(marker, item, calls);
        return;
    }
    if (rounds)
        ug_warn_if_rounded(marker, variables);
    UG_EACH (declarator, variables->declarators)
        refer_to_twins(tokens, declarator->name + 1, declarator->end);
}

/* `static T x = v;` becomes raw storage, constructed the first time that control passes here. */
static bool guard_static(struct ug_marker *marker, const struct ug_declaration *variables)
{
    struct ug_tokens *tokens = marker->tokens;
    const struct ug_declarator *only = variables->declarators.items;
    int id = only->name, initialiser = only->initialiser ? only->initialiser : only->end;
    if (variables->declarators.count != 1 || ug_specifier(tokens, variables, "auto") ||
        ug_is(tokens, id + 1, "["))
        return false;
    const char *name = ug_current_name(tokens, id);
    bool needs_parentheses =
        ug_is(tokens, initialiser, "=") && !ug_is(tokens, initialiser + 1, "{");
    ug_replace(tokens, ug_specifier(tokens, variables, "static"), "typedef");
    ug_replace(tokens, id, ug_format(marker->arena, "__ulp_type_%d", id));
    ug_wrap(tokens, initialiser - 1, initialiser - 1, NULL,
            ug_format(marker->arena,
                      "; alignas(16) static char __ulp_bytes_%1$d[sizeof(__ulp_type_%1$d)]; static "
                      "bool __ulp_made_%1$d; "
                      "auto &%2$s = *(__ulp_type_%1$d *)__ulp_bytes_%1$d; if (!__ulp_made_%1$d) "
                      "__ulp_made_%1$d = true, "
                      "::new (__ulp_place{__ulp_bytes_%1$d}) __ulp_type_%1$d",
                      id, name));
    if (ug_is(tokens, initialiser, "="))
        ug_replace(tokens, initialiser, needs_parentheses ? "(" : "");
    if (needs_parentheses)
        ug_replace(tokens, only->end, ");");
    return true;
}

void ug_unfold_constants(struct ug_marker *marker)
{
    struct ug_tokens *tokens = marker->tokens;
    struct ug_writer calls = {marker->arena};
    UG_EACH (item, marker->items)
        if (item->declaration.origin == UG_FROM_USER &&
            item->declaration.kind != UG_DECLARES_FUNCTION && !item->declaration.in_function)
            unfold_outside_functions(marker, item, &calls);
    ug_putf(&marker->tail, "extern \"C\" " UG_HOST_AND_DEVICE "void __ulp_start() { %s }",
            ug_written(&calls));

    for (int at = 1; at <= tokens->count; at++) {
        if (names_made_function(marker, at)) {
            int close = ug_angle_end(tokens, at + 1);
            ug_wrap(tokens, at, close ? close : at, NULL, "()");
        } else if (ug_in_body(marker, at) && ug_starts_local_constant(tokens, at)) {
            struct ug_declaration variables = ug_read_local(tokens, at);
            if (variables.kind == UG_DECLARES_VARIABLES &&
                !(ug_specifier(tokens, &variables, "static") &&
                  ug_repair_for(marker, UG_INITIALISE_LATE, variables.start, variables.last) &&
                  guard_static(marker, &variables)))
                ug_unfold_local(marker, &variables);
        }
    }
}
