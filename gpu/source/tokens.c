/* gpu/source/tokens.c: questions about tokens, and edits to them. */
#include "gpu/source/tokens.h"

#include <string.h>

enum { LONGEST_TEMPLATE_ARGUMENTS = 1000 };

struct ug_place ug_token_place(const struct ug_tokens *tokens, int at)
{
    return (struct ug_place){ug_token(tokens, at)->file->path, ug_token(tokens, at)->line};
}

void ug_find_line(const struct ug_tokens *tokens, struct ug_place place, int *first, int *last)
{
    *first = *last = 0;
    for (int at = 1; place.file && at <= tokens->count; at++)
        if (ug_token(tokens, at)->line == place.line &&
            strcmp(ug_token(tokens, at)->file->path, place.file) == 0) {
            *first = *first ? *first : at;
            *last = at;
        }
}

bool ug_is_float_literal(const struct ug_tokens *tokens, int at)
{
    const char *text = ug_spelling(tokens, at);
    if (ug_token(tokens, at)->kind != UG_TOKEN_NUMBER)
        return false;
    bool is_hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const char *exponent = is_hex ? strpbrk(text, "pP") : text;
    if (!exponent || !strpbrk(exponent, is_hex ? "pP" : ".eE"))
        return false;
    const char *suffix = exponent + strspn(exponent, "0123456789.eEpP+-'");
    return !*suffix || ug_listed(suffix, "f F l L");
}

bool ug_is_member(const struct ug_tokens *tokens, int at)
{
    return ug_is(tokens, at - 1, ". -> ::");
}

bool ug_ends_operand(const struct ug_tokens *tokens, int at)
{
    if (ug_is(tokens, at, ")")) { /* unless it ends a condition or a cast */
        return !ug_is(tokens, ug_group_start(tokens, at) - 1, "if for while") &&
               !ug_is(tokens, at - 1, "* float double int long unsigned");
    }
    enum ug_token_kind kind = ug_token(tokens, at)->kind;
    return kind == UG_TOKEN_MARK
               ? ug_is(tokens, at, "]")
               : kind != UG_TOKEN_NONE && !ug_is(tokens, at, "return else do case");
}

int ug_find(const struct ug_tokens *tokens, int first, int last, const char *words)
{
    for (int at = first; at <= last; at++)
        if (ug_is(tokens, at, words))
            return at;
    return 0;
}

int ug_skip_to(const struct ug_tokens *tokens, int at, const char *words)
{
    while (at <= tokens->count && !ug_is(tokens, at, words) && !ug_is(tokens, at, ") ] }"))
        at = ug_group_end(tokens, at) + 1;
    return at;
}

static bool is_spaced(const struct ug_tokens *tokens, int at)
{
    const char *mark = tokens->text + ug_token(tokens, at)->offset;
    return mark[-1] == ' ' && mark[1] == ' ';
}

int ug_angle_end(const struct ug_tokens *tokens, int at)
{
    if (!ug_is(tokens, at, "<") || !ug_is_name(tokens, at - 1))
        return 0;
    int depth = 1;
    for (int steps = 0; steps < LONGEST_TEMPLATE_ARGUMENTS; steps++) {
        at = ug_group_end(tokens, at) + 1;
        if (at > tokens->count || ug_is(tokens, at, "; ) ] }"))
            return 0;
        /* Within arguments, headers write a comparison as `a < b` and a template as `a<b>`. */
        if (ug_is(tokens, at, "<") && ug_is_name(tokens, at - 1))
            depth += ug_is(tokens, at - 1, "template") || !is_spaced(tokens, at);
        else if (ug_is(tokens, at, ">") && --depth == 0)
            return at;
    }
    return 0;
}

static const char *joined(struct ug_arena *arena, const char *left, const char *right)
{
    return left && right ? ug_format(arena, "%s%s", left, right) : left ? left : right;
}

void ug_wrap(struct ug_tokens *tokens, int first, int last, const char *before, const char *after)
{
    struct ug_token *start = ug_token(tokens, first), *end = ug_token(tokens, last);
    if (start->kind == UG_TOKEN_NONE || end->kind == UG_TOKEN_NONE)
        return;
    start->before = joined(tokens->arena, start->before, before);
    end->after = joined(tokens->arena, after, end->after);
}

void ug_replace(struct ug_tokens *tokens, int at, const char *text)
{
    if (ug_token(tokens, at)->kind != UG_TOKEN_NONE)
        ug_token(tokens, at)->instead = text;
}

void ug_erase(struct ug_tokens *tokens, int first, int last)
{
    for (int at = first; at <= last; at++) {
        ug_token(tokens, at)->before = ug_token(tokens, at)->after = NULL;
        ug_replace(tokens, at, "");
    }
}

static int end_offset(const struct ug_tokens *tokens, int at)
{
    return ug_token(tokens, at)->offset + (int)strlen(ug_spelling(tokens, at));
}

/* Blanks keep an edit from fusing with its neighbours. */
static void put_token(struct ug_writer *out, const struct ug_token *token)
{
    if (!token->before && !token->instead && !token->after)
        ug_put(out, token->word->text);
    else
        ug_putf(out, " %s%s%s ", token->before ? token->before : "",
                token->instead ? token->instead : token->word->text,
                token->after ? token->after : "");
}

const char *ug_excerpt(const struct ug_tokens *tokens, int first, int last)
{
    struct ug_writer out = {tokens->arena};
    for (int at = first; at <= last; at++) {
        if (at > first && ug_token(tokens, at)->offset > end_offset(tokens, at - 1))
            ug_put(&out, " ");
        put_token(&out, ug_token(tokens, at));
    }
    return ug_written(&out);
}

void ug_put_tokens(struct ug_writer *out, const struct ug_tokens *tokens)
{
    int written = 0;
    for (int at = 1; at <= tokens->count; at++) {
        const struct ug_token *token = ug_token(tokens, at);
        if (!token->before && !token->instead && !token->after)
            continue;
        ug_put_bytes(out, tokens->text + written, (size_t)(token->offset - written));
        put_token(out, token);
        written = end_offset(tokens, at);
    }
    ug_put(out, tokens->text + written);
}
