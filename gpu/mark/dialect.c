/* gpu/mark/dialect.c: C's own rules, and C++'s exceptions, in terms that device code allows. */
#include "gpu/mark/marker.h"

static const char cxx_keywords[] =
    "class new delete this template typename namespace using try catch throw "
    "private public protected friend virtual operator export mutable explicit";

static void rewrite_exception(struct ug_marker *marker, int at)
{
    struct ug_tokens *tokens = marker->tokens;
    if (ug_is(tokens, at, "throw")) {
        ug_erase(tokens, at, ug_skip_to(tokens, at, "; :") - 1);
        ug_replace(tokens, at, "__ulp_unsupported(\"the code throws an exception here\")");
    } else if (ug_is(tokens, at, "try")) {
        ug_replace(tokens, at, "");
    } else if (ug_is(tokens, at, "catch")) {
        int last = ug_group_end(tokens, ug_group_end(tokens, at + 1) + 1);
        ug_erase(tokens, at, last);
        for (int inner = at; inner <= UG_MIN(last, tokens->count); inner++)
            marker->owners[inner] = NULL;
    }
    if (ug_is(tokens, at, "throw"))
        for (int inner = ug_skip_to(tokens, at, "; :") - 1; inner > at; inner--)
            marker->owners[inner] = NULL;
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

static void rewrite_c_word(struct ug_marker *marker, int at)
{
    struct ug_tokens *tokens = marker->tokens;
    const char *word = ug_spelling(tokens, at);
    if (ug_is(tokens, at, cxx_keywords) && ug_token(tokens, at)->file->is_c)
        ug_replace(tokens, at, ug_format(marker->arena, "%s_", word));
    else if (ug_is(tokens, at, "restrict register _Noreturn") ||
             (ug_is(tokens, at, "static") && ug_is(tokens, at - 1, "[")))
        ug_replace(tokens, at, "");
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

void ug_adapt_dialect(struct ug_marker *marker)
{
    struct ug_tokens *tokens = marker->tokens;
    UG_LIST(int) open = {0};
    learn_void_pointers(tokens);
    for (int at = 1; at <= tokens->count; at++) {
        if (ug_group_end(tokens, at) > at)
            UG_PUSH(marker->arena, open, at);
        else if (ug_group_start(tokens, at) < at && open.count)
            open.count--;
        if (ug_written_in_c(marker, at))
            rewrite_c_word(marker, at);
        if (!ug_in_body(marker, at))
            continue;
        if (ug_written_in_c(marker, at) && open.count)
            loosen_pointer(tokens, at, open.items[open.count - 1]);
        if (!ug_token(tokens, at)->file->is_c)
            rewrite_exception(marker, at);
    }
}
