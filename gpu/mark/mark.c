/* gpu/mark/mark.c: finds what the `run` block reaches, and gives it to the device. */
#include <string.h>

#include "gpu/mark/literals.h"
#include "gpu/mark/mark.h"

typedef UG_LIST(struct ug_item *) worklist;

static void add_meaning(struct ug_marker *marker, int name, struct ug_item *item)
{
    struct ug_word *word = ug_token(marker->tokens, name)->word;
    struct ug_meaning meaning = {item, word->value};
    word->value = ug_copy(marker->arena, &meaning, sizeof meaning);
}

static void index_names(struct ug_marker *marker)
{
    UG_EACH (item, marker->items) {
        const struct ug_declaration *declaration = &item->declaration;
        struct ug_word *name = ug_token(marker->tokens, declaration->name)->word;
        bool is_function = declaration->kind == UG_DECLARES_FUNCTION;
        if (declaration->origin == UG_FROM_USER) {
            if (is_function)
                add_meaning(marker, declaration->name, item);
            name->facts |= is_function && declaration->body ? UG_USER_FUNCTION : 0;
            UG_EACH (declarator, declaration->declarators)
                add_meaning(marker, declarator->name, item);
        } else if (is_function && !declaration->in_class) {
            name->facts |= UG_LIBRARY_FUNCTION;
            if (declaration->origin == UG_FROM_TOOLKIT && declaration->spaces & UG_ON_DEVICE)
                name->facts |= UG_DEVICE_FUNCTION;
        }
    }
}

/* What can run without being named: members, operators, and overloads that a library may pick. */
static bool is_root(const struct ug_marker *marker, const struct ug_declaration *declaration)
{
    if (ug_is(marker->tokens, declaration->name, "__ulp_run"))
        return true;
    if (declaration->origin != UG_FROM_USER || declaration->in_function)
        return false;
    int name = declaration->name;
    return declaration->kind == UG_DECLARES_OTHER || declaration->in_class ||
           declaration->is_operator || ug_is(marker->tokens, name - 1, ":: ~") ||
           (declaration->body && ug_has_fact(marker->tokens, name, UG_LIBRARY_FUNCTION));
}

static void reach(struct ug_marker *marker, struct ug_item *item, worklist *work)
{
    if (!item->is_reached)
        UG_PUSH(marker->arena, *work, item);
    item->is_reached = true;
}

/* A global object may matter for what its constructor does, but only named ones are followed. */
static void find_reached(struct ug_marker *marker)
{
    worklist work = {0};
    UG_EACH (item, marker->items)
        if (is_root(marker, &item->declaration))
            reach(marker, item, &work);
    while (work.count) {
        const struct ug_declaration *declaration = &work.items[--work.count]->declaration;
        for (int at = declaration->first; at <= declaration->last; at++) {
            struct ug_word *word = ug_token(marker->tokens, at)->word;
            if (word->facts & UG_REACHED || !ug_is_name(marker->tokens, at))
                continue;
            word->facts |= UG_REACHED;
            for (struct ug_meaning *meaning = word->value; meaning; meaning = meaning->next)
                if (!meaning->item->declaration.in_function)
                    reach(marker, meaning->item, &work);
        }
    }
}

/* Inner items come first in the list, so going backwards leaves each token to the innermost. */
static void find_owners(struct ug_marker *marker)
{
    marker->owners = UG_NEW(marker->arena, struct ug_item *, marker->tokens->count + 2);
    for (size_t k = marker->items.count; k-- > 0;) {
        struct ug_item *item = &marker->items.items[k];
        if (item->declaration.in_function)
            item->is_reached = ug_owner(marker, item->declaration.start) != NULL;
        for (int at = item->declaration.first;
             item->is_reached && at <= UG_MIN(item->declaration.last, marker->tokens->count); at++)
            marker->owners[at] = item;
    }
}

static void settle_users_function(struct ug_marker *marker, struct ug_item *item)
{
    struct ug_tokens *tokens = marker->tokens;
    const struct ug_declaration *function = &item->declaration;
    int where;
    const char *refusal = item->is_reached ? ug_refusal_of(marker, function, &where) : NULL;
    if (refusal) {
        struct ug_writer call = {marker->arena};
        ug_put(&call, " __ulp_unsupported(");
        ug_put_quoted(&call, refusal);
        ug_put(&call, "); }");
        ug_erase(tokens, function->body, function->last);
        ug_replace(tokens, function->body, "{");
        ug_wrap(tokens, function->body, UG_MIN(UG_MAX(where, function->body), function->last), NULL,
                call.text);
    } else if (!item->is_reached && !function->in_function &&
               !ug_specifier(tokens, function, "constexpr auto") &&
               ug_is(tokens, function->body - 1, ") ; noexcept")) {
        ug_erase(tokens, function->body, function->last); /* less to compile, and to go wrong */
        ug_replace(tokens, function->body, ";");
    }
}

/* Thrust, CUB, NVTX and the like have folders of their own among the toolkit's headers. */
static bool is_bundled_library(const char *path)
{
    const char *folder = strrchr(path, '/');
    while (folder && folder > path && *--folder != '/')
        continue;
    return folder && !ug_starts_with(folder, "/include/") && !ug_starts_with(folder, "/crt/");
}

static bool can_go_to_device(const struct ug_marker *marker, const struct ug_declaration *function)
{
    struct ug_tokens *tokens = marker->tokens;
    if (ug_repair_for(marker, UG_LEAVE_ON_HOST, function->first, function->last))
        return false;
    /* These say themselves what runs where, but an override must follow std::exception's marks. */
    if (function->origin == UG_FROM_TOOLKIT &&
        is_bundled_library(ug_token(tokens, function->name)->file->path))
        return ug_is(tokens, function->name, "what") || (ug_is(tokens, function->name - 1, "~") &&
                                                         ug_specifier(tokens, function, "virtual"));
    if (function->origin != UG_FROM_SYSTEM)
        return true;
    if (ug_ends_with(ug_token(tokens, function->name)->file->path, "intrin.h") ||
        ug_find(tokens, function->start, function->last,
                "_Float128 __float128 _Float64x __cfloat128 _Complex"))
        return false;
    if (function->body || function->in_class || function->is_operator)
        return true;
    /* The C library declares `__exp` beside `exp`. */
    const char *name = ug_spelling(tokens, function->name);
    return !ug_has_fact(tokens, function->name, UG_DEVICE_FUNCTION) &&
           !(ug_starts_with(name, "__") && ug_word(tokens, name + 2)->facts & UG_DEVICE_FUNCTION);
}

static bool needs_device_copy(const struct ug_marker *marker, const struct ug_item *item)
{
    const struct ug_tokens *tokens = marker->tokens;
    const struct ug_declaration *variables = &item->declaration;
    if (variables->in_class || variables->is_template || item->is_late ||
        ug_is_member(tokens, variables->name))
        return false;
    if (variables->origin != UG_FROM_USER)
        return variables->origin == UG_FROM_SYSTEM &&
               (ug_is(tokens, variables->start, "extern") ||
                ug_is(tokens, variables->name, "piecewise_construct nullopt ignore"));
    return true;
}

static void assign_space(struct ug_marker *marker, const struct ug_item *item)
{
    const struct ug_declaration *declaration = &item->declaration;
    if (declaration->origin == UG_FROM_DRIVER || declaration->spaces & ~UG_ON_HOST ||
        item->is_gone || declaration->is_defaulted ||
        (declaration->origin == UG_FROM_USER && !item->is_reached))
        return;
    const char *space = NULL;
    if (declaration->kind == UG_DECLARES_FUNCTION && can_go_to_device(marker, declaration))
        space = declaration->spaces ? UG_DEVICE : UG_HOST_AND_DEVICE;
    else if (declaration->kind == UG_DECLARES_VARIABLES && needs_device_copy(marker, item))
        space = UG_DEVICE;
    if (space)
        ug_wrap(marker->tokens, declaration->start, declaration->start, space, NULL);
}

bool ug_mark_source(struct ug_arena *arena, const char *text, const char *toolkit, bool is_c,
                    struct ug_repairs repairs, struct ug_marked *marked, struct ug_error *err)
{
    struct ug_marker *marker = UG_NEW(arena, struct ug_marker, 1);
    *marker = (struct ug_marker){arena,           UG_NEW(arena, struct ug_tokens, 1),
                                 .is_c = is_c,    .repairs = repairs,
                                 .head = {arena}, .tail = {arena},
                                 .result = marked};
    *marked = (struct ug_marked){.marker = marker};
    ug_tokenize(marker->tokens, arena, text, toolkit);
    if (!marker->tokens->balanced)
        return ug_fail(err, UG_CAUSE_COMPILE, UG_NOWHERE,
                       "the brackets of the source do not match");
    struct ug_declarations declarations = ug_split(marker->tokens);
    UG_EACH (declaration, declarations)
        UG_PUSH(arena, marker->items, (struct ug_item){*declaration});
    index_names(marker);
    find_reached(marker);
    find_owners(marker);

    ug_rename_library(marker);
    ug_adapt_dialect(marker);
    ug_flatten_arrays(marker);
    ug_unfold_constants(marker);
    ug_hide_literals(marker);
    UG_EACH (item, marker->items)
        assign_space(marker, item);
    UG_EACH (item, marker->items)
        if (item->declaration.origin == UG_FROM_USER && item->declaration.body)
            settle_users_function(marker, item);

    struct ug_writer out = {arena};
    ug_putf(&out, "# 1 \"" UG_DRIVER_FILE "\"\n%s\n", ug_written(&marker->head));
    ug_put_tokens(&out, marker->tokens);
    ug_putf(&out, "\n# 1 \"" UG_DRIVER_FILE "\"\n%s\n", ug_written(&marker->tail));
    marked->text = ug_written(&out);
    return true;
}
