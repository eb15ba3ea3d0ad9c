/* gpu/mark/dialect.c: C's own rules, and C++'s exceptions, in terms that device code allows. */
#include "gpu/mark/passes.h"

static const char cxx_keywords[] =
    "class new delete this template typename namespace using try catch throw "
    "private public protected friend virtual operator export mutable explicit";

static void discard(struct ug_marker *marker, int first, int last)
{
    ug_erase(marker->tokens, first, last);
    for (int at = first; at <= UG_MIN(last, marker->tokens->count); at++)
        marker->owners[at] = NULL;
}

/* Code that throws nothing runs as written; a `throw` stops the run. */
static void rewrite_exception(struct ug_marker *marker, int at)
{
    struct ug_tokens *tokens = marker->tokens;
    if (ug_is(tokens, at, "throw")) {
        discard(marker, at, ug_skip_to(tokens, at, "; :") - 1);
        ug_replace(
            tokens, at,
            "__ulp_unsupported(\"an exception is thrown here, and lifted code cannot catch one; "
            "choose inputs that do not throw\")");
    } else if (ug_is(tokens, at, "try")) {
        discard(marker, at, at);
    } else if (ug_is(tokens, at, "catch")) {
        discard(marker, at, ug_group_end(tokens, ug_group_end(tokens, at + 1) + 1));
    }
}

/* Every name that is declared as a `void *`, or as a function that returns one. */
static void learn_void_pointers(struct ug_tokens *tokens)
{
    for (int at = 1; at <= tokens->count; at++) {
        if (!ug_is(tokens, at, "void"))
            continue;
        int name = at + 1 + ug_is(tokens, at + 1, "const");
        if (!ug_is(tokens, name, "*"))
            continue;
        while (ug_is(tokens, name, "* const restrict __restrict __restrict__"))
            name++;
        if (ug_is_name(tokens, name))
            ug_token(tokens, name)->word->facts |= UG_VOID_POINTER;
    }
}

/* Whether the expression in [first, last] may have the type `void *`. */
static bool may_be_void_pointer(const struct ug_tokens *tokens, int first, int last)
{
    if (ug_is(tokens, first, "(") &&
        ug_is(tokens, first + 1 + ug_is(tokens, first + 1, "const"), "void"))
        return ug_group_end(tokens, first) < last &&
               ug_is(tokens, ug_group_end(tokens, first) - 1, "*");
    int name = ug_is(tokens, last, ") ]") ? ug_group_start(tokens, last) - 1 : last;
    bool is_declaration = ug_is(tokens, first, "void") || ug_is(tokens, first + 1, "void");
    return name >= first && !is_declaration && ug_has_fact(tokens, name, UG_VOID_POINTER) &&
           (name == first || ug_is_member(tokens, name)) && ug_is_name(tokens, first);
}

/* C converts `void *` to any pointer when it assigns, returns or passes one. */
static void loosen_pointer(struct ug_tokens *tokens, int at, int open)
{
    bool in_call = ug_is(tokens, open, "(") && ug_has_fact(tokens, open - 1, UG_USER_FUNCTION);
    if (!ug_is(tokens, at, "= return") &&
        !((in_call || ug_is(tokens, open, "{")) && (at == open || ug_is(tokens, at, ","))))
        return;
    int last = ug_skip_to(tokens, at + 1, ", ; =") - 1;
    bool is_tested =
        ug_is(tokens, last + 1, "=") || (ug_is(tokens, at, "{") && ug_is(tokens, last + 1, ";"));
    if (!is_tested && may_be_void_pointer(tokens, at + 1, last))
        ug_wrap(tokens, at + 1, last, "__ulp_loosen(", ")");
}

/* C's enums are integers, and mix freely with others. */
static void weaken_enum(struct ug_tokens *tokens, int at)
{
    int brace = at + 1 + ug_is_name(tokens, at + 1), start = at;
    int last = ug_is(tokens, brace, "{") ? ug_group_end(tokens, brace) : brace - 1;
    while (ug_is(tokens, start - 1, "typedef static const extern"))
        start--;
    const char *constants =
        last >= brace ? ug_format(tokens->arena, "enum %s;", ug_excerpt(tokens, brace, last))
                      : NULL;
    ug_erase(tokens, at, last);
    ug_replace(tokens, at, ug_is(tokens, last + 1, ";") ? "" : "int");
    ug_wrap(tokens, start, start, constants, NULL);
}

/* C lets `int count;` stand several times, for one variable. */
static bool repeats_definition(const struct ug_marker *marker, const struct ug_item *item)
{
    const struct ug_tokens *tokens = marker->tokens;
    if (item->declaration.kind != UG_DECLARES_VARIABLES || item->declaration.in_class ||
        ug_specifier(tokens, &item->declaration, "extern static"))
        return false;
    UG_EACH (declarator, item->declaration.declarators)
        if (declarator->initialiser)
            return false;
    for (const struct ug_meaning *other = ug_token(tokens, item->declaration.name)->word->value;
         other; other = other->next) {
        const struct ug_declaration *rival = &other->item->declaration;
        if (other->item != item && rival->kind == UG_DECLARES_VARIABLES && !rival->in_class &&
            !ug_specifier(tokens, rival, "extern") &&
            (other->item < item || rival->declarators.items[0].initialiser))
            return true;
    }
    return false;
}

static void rewrite_c_word(struct ug_marker *marker, int at)
{
    struct ug_tokens *tokens = marker->tokens;
    const char *word = ug_spelling(tokens, at);
    if (ug_is(tokens, at, cxx_keywords) && ug_token(tokens, at)->file->is_c)
        ug_replace(tokens, at, ug_format(marker->arena, "%s_", word));
    else if (ug_is(tokens, at, "restrict register _Noreturn") ||
             (ug_is(tokens, at, "static") && ug_is(tokens, at - 1, "[")))
        ug_replace(tokens, at, "");
    else if (ug_is(tokens, at, "enum") && marker->is_c)
        weaken_enum(tokens, at);
    else if (ug_is(tokens, at, "_Bool"))
        ug_replace(tokens, at, "bool");
    else if (ug_is(tokens, at, "_Static_assert"))
        ug_replace(tokens, at, "static_assert");
    else if (ug_is(tokens, at, "_Alignas"))
        ug_replace(tokens, at, "alignas");
    else if (ug_is(tokens, at, "abs") && ug_is(tokens, at + 1, "(") && ug_in_body(marker, at) &&
             !ug_has_fact(tokens, at, UG_USER_FUNCTION) && !ug_is_member(tokens, at))
        ug_replace(tokens, at, "__ulp_integer_abs");
}

/* The declaration of a parameter among those between an old-style function's `)` and its body. */
static const char *old_style_parameter(struct ug_tokens *tokens,
                                       const struct ug_declaration *function, int name)
{
    for (int at = ug_group_end(tokens, function->parameters) + 1; at < function->body;) {
        struct ug_declaration variables = ug_read_local(tokens, at);
        int type_end = ug_find(tokens, at, variables.name, "* (");
        int first = type_end ? type_end : variables.name;
        const char *type = ug_excerpt(tokens, at, first - 1);
        UG_EACH (declarator, variables.declarators) {
            if (ug_token(tokens, declarator->name)->word == ug_token(tokens, name)->word)
                return ug_format(tokens->arena, "%s %s", type,
                                 ug_excerpt(tokens, first, declarator->end - 1));
            first = declarator->end + 1;
        }
        at = variables.last + 1;
    }
    return ug_format(tokens->arena, "int %s", ug_current_name(tokens, name));
}

/* Gives a definition in the style of before 1989 its types, and `f();` the parameters of `f`. */
static void modernise(struct ug_marker *marker, const struct ug_declaration *function)
{
    struct ug_tokens *tokens = marker->tokens;
    int open = function->parameters, close = ug_group_end(tokens, open);
    if (function->name == function->start + ug_is(tokens, function->start, "static"))
        ug_replace(tokens, function->name,
                   ug_format(marker->arena, "int %s", ug_current_name(tokens, function->name)));
    if (ug_is(tokens, function->body - 1, ";") ||
        (ug_is_name(tokens, open + 1) && ug_is(tokens, open + 2, ", )") &&
         !ug_has_fact(tokens, open + 1, UG_TYPE_NAME))) {
        for (int name = open + 1; name < close; name += 2)
            ug_replace(tokens, name, old_style_parameter(tokens, function, name));
        ug_erase(tokens, close + 1, function->body - 1);
    }
    for (const struct ug_meaning *other = ug_token(tokens, function->name)->word->value; other;
         other = other->next) {
        const struct ug_declaration *prototype = &other->item->declaration;
        if (prototype->parameters && !prototype->body &&
            ug_is(tokens, prototype->parameters + 1, ")"))
            ug_replace(tokens, prototype->parameters + 1, ug_excerpt(tokens, open + 1, close));
    }
}

/* The device has no such type, and nvcc would keep its size while changing its format. */
static void shorten_long_double(struct ug_marker *marker, int at, bool *has_warned)
{
    struct ug_tokens *tokens = marker->tokens;
    if (!ug_is(tokens, at, "long") || !ug_is(tokens, at + 1, "double") ||
        ug_token(tokens, at)->file->origin != UG_FROM_USER)
        return;
    ug_replace(tokens, at, "");
    if (!ug_owner(marker, at))
        return;
    if (!*has_warned)
        ug_warn(
            marker, UG_CAUSE_COVERAGE, at,
            "`long double` is read as `double`; the reference raises both to the same precision",
            "only code that relies on the exact width of `long double` is misread");
    *has_warned = true;
}

/* A defaulted virtual destructor cannot be marked, and would be missing from the device's table. */
static void spell_out_destructor(struct ug_tokens *tokens, struct ug_declaration *function)
{
    if (!function->is_defaulted || !ug_is(tokens, function->name - 1, "~") ||
        !ug_is(tokens, function->last - 1, "default") ||
        !ug_find(tokens, function->start, function->last, "virtual override"))
        return;
    ug_erase(tokens, function->last - 2, function->last);
    ug_replace(tokens, function->last, "{}");
    function->is_defaulted = false;
}

void ug_adapt_dialect(struct ug_marker *marker)
{
    struct ug_tokens *tokens = marker->tokens;
    UG_LIST(int) open = {0};
    bool has_warned = false;
    learn_void_pointers(tokens);
    for (int at = 1; at <= tokens->count; at++) {
        if (ug_group_end(tokens, at) > at)
            UG_PUSH(marker->arena, open, at);
        else if (ug_group_start(tokens, at) < at && open.count)
            open.count--;
        if (ug_written_in_c(marker, at))
            rewrite_c_word(marker, at);
        shorten_long_double(marker, at, &has_warned);
        if (!ug_in_body(marker, at))
            continue;
        if (ug_written_in_c(marker, at) && open.count)
            loosen_pointer(tokens, at, open.items[open.count - 1]);
        if (!ug_token(tokens, at)->file->is_c)
            rewrite_exception(marker, at);
    }
    UG_EACH (item, marker->items) {
        const struct ug_declaration *declaration = &item->declaration;
        spell_out_destructor(tokens, &item->declaration);
        for (int at = declaration->body;
             at && declaration->origin == UG_FROM_TOOLKIT && at < declaration->last; at++)
            rewrite_exception(marker, at);
        if (declaration->origin != UG_FROM_USER || !ug_token(tokens, declaration->name)->file->is_c)
            continue;
        if (declaration->body)
            modernise(marker, declaration);
        else if (repeats_definition(marker, item))
            ug_replace(
                tokens, declaration->start,
                ug_format(marker->arena, "extern %s", ug_current_name(tokens, declaration->start)));
    }
}
