#include "gpu/sweep/widen.h"

#include <string.h>

#include "gpu/source/declarations.h"

enum { REACHED = UG_FIRST_FREE_FACT, LIBRARY_FUNCTION = REACHED << 1, OWN_NAME = REACHED << 2 };

/* Those that are not spelt as the double function and an f. */
static const struct {
    const char *words, *wide;
} renames[] = {
    {"float", "double"},
    {"float2", "double2"},
    {"float3", "double3"},
    {"float4", "double4"},
    {"make_float2", "make_double2"},
    {"make_float3", "make_double3"},
    {"make_float4", "make_double4"},
    {"__fadd_rn __fadd_rz __fadd_ru __fadd_rd", "__dadd_rn"},
    {"__fsub_rn __fsub_rz __fsub_ru __fsub_rd", "__dsub_rn"},
    {"__fmul_rn __fmul_rz __fmul_ru __fmul_rd", "__dmul_rn"},
    {"__fdiv_rn __fdiv_rz __fdiv_ru __fdiv_rd __fdividef fdividef", "__ddiv_rn"},
    {"__frcp_rn __frcp_rz __frcp_ru __frcp_rd", "__drcp_rn"},
    {"__fsqrt_rn __fsqrt_rz __fsqrt_ru __fsqrt_rd", "__dsqrt_rn"},
    {"__fmaf_rn __fmaf_rz __fmaf_ru __fmaf_rd", "fma"},
    {"__frsqrt_rn", "rsqrt"},
};

/* NULL if the token stays as it is. */
static const char *widened(struct ug_tokens *tokens, int at)
{
    const char *text = ug_spelling(tokens, at);
    for (size_t k = 0; k < UG_COUNT(renames); k++)
        if (ug_is(tokens, at, renames[k].words))
            return renames[k].wide;
    size_t length = strlen(text);
    if (ug_is_float_literal(tokens, at) && strchr("fF", text[length - 1]))
        return ug_strndup(tokens->arena, text, length - 1);
    if (!ug_has_fact(tokens, at, LIBRARY_FUNCTION) || ug_has_fact(tokens, at, OWN_NAME) ||
        text[length - 1] != 'f' || !ug_is(tokens, at + 1, "("))
        return NULL;
    size_t start = strspn(text, "_");
    const char *name = ug_strndup(tokens->arena, text + start, length - start - 1);
    return ug_word(tokens, name)->facts & LIBRARY_FUNCTION ? name : NULL;
}

static bool is_own(const struct ug_declaration *declaration)
{
    return declaration->origin == UG_FROM_USER && !declaration->in_class &&
           !declaration->in_function && !(declaration->spaces & UG_IS_KERNEL);
}

static bool is_reached(const struct ug_tokens *tokens, const struct ug_declaration *declaration)
{
    UG_EACH (declarator, declaration->declarators)
        if (ug_has_fact(tokens, declarator->name, REACHED))
            return true;
    /* An operator is never named: it comes with the types that it takes. */
    if (declaration->is_operator) {
        for (int at = declaration->parameters; at < ug_group_end(tokens, declaration->parameters);
             at++)
            if (ug_has_fact(tokens, at, REACHED) && ug_has_fact(tokens, at, UG_TYPE_NAME) &&
                !ug_is(tokens, at, "const float double int"))
                return true;
        return false;
    }
    bool declares_type = ug_is(tokens, declaration->start, "struct class union using");
    return ug_has_fact(tokens, declares_type ? declaration->start + 1 : declaration->name, REACHED);
}

static bool *find_reached(struct ug_tokens *tokens, struct ug_declarations all, const char *root)
{
    bool *reached = UG_NEW(tokens->arena, bool, all.count);
    ug_teach(tokens, root, REACHED);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t k = all.count; k-- > 0;) {
            const struct ug_declaration *declaration = &all.items[k];
            if (reached[k] || !is_own(declaration) || !is_reached(tokens, declaration))
                continue;
            grew = reached[k] = true;
            for (int at = declaration->first; at <= declaration->last; at++)
                if (ug_is_name(tokens, at))
                    ug_token(tokens, at)->word->facts |= REACHED;
        }
    }
    return reached;
}

static void put_copy(struct ug_writer *out, struct ug_tokens *tokens,
                     const struct ug_declaration *declaration)
{
    for (int at = declaration->first; at <= declaration->last; at++) {
        ug_replace(tokens, at, widened(tokens, at));
        /* C linkage would give the copy its model's symbol. */
        if (ug_is(tokens, at, "extern") && ug_token(tokens, at + 1)->kind == UG_TOKEN_QUOTED) {
            ug_erase(tokens, at, at + 1);
            at++;
        }
    }
    const char *text = ug_excerpt(tokens, declaration->first, declaration->last);
    int scope = (int)strlen(declaration->scope) - (int)strlen("::");
    if (scope > 0)
        ug_putf(out, "namespace %.*s { %s }\n", scope, declaration->scope, text);
    else
        ug_putf(out, "%s\n", text);
}

const char *ug_widen(struct ug_arena *arena, const char *preprocessed, const char *toolkit,
                     const char *root)
{
    struct ug_tokens tokens;
    ug_tokenize(&tokens, arena, preprocessed, toolkit);
    struct ug_declarations all = ug_split(&tokens);
    UG_EACH (declaration, all)
        if (declaration->kind == UG_DECLARES_FUNCTION && declaration->name)
            ug_token(&tokens, declaration->name)->word->facts |=
                declaration->origin == UG_FROM_USER ? OWN_NAME : LIBRARY_FUNCTION;
    const bool *reached = find_reached(&tokens, all, root);
    struct ug_writer out = {arena};
    for (size_t k = 0; k < all.count; k++)
        if (reached[k])
            put_copy(&out, &tokens, &all.items[k]);
    return ug_written(&out);
}
