#include "gpu/mark/literals.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_EXACT_IN_FLOAT = 1 << 24, LONGEST_DIVISOR = 64 };

static bool is_large_integer(const struct ug_tokens *tokens, int at)
{
    const char *text = ug_spelling(tokens, at);
    return ug_token(tokens, at)->kind == UG_TOKEN_NUMBER && text[0] != '0' &&
           strtoull(text, NULL, 10) > LARGEST_EXACT_IN_FLOAT &&
           !text[strspn(text, "0123456789uUlL")];
}

static bool is_cast(const struct ug_tokens *tokens, int open)
{
    int close = ug_group_end(tokens, open);
    enum ug_token_kind next = ug_token(tokens, close + 1)->kind;
    return ug_is(tokens, open, "(") &&
           (next == UG_TOKEN_NAME || next == UG_TOKEN_NUMBER || ug_is(tokens, close + 1, "(") ||
            ug_has_fact(tokens, close - 1, UG_TYPE_NAME));
}

/* The last token of the operand that starts at `at`, or 0 if it is plainly not a constant. */
static int operand_end(const struct ug_tokens *tokens, int at)
{
    while (ug_is(tokens, at, "- +") || is_cast(tokens, at))
        at = ug_group_end(tokens, at) + 1;
    if (!ug_is_name(tokens, at) && ug_token(tokens, at)->kind != UG_TOKEN_NUMBER &&
        !ug_is(tokens, at, "("))
        return 0;
    if (ug_is(tokens, at, "sizeof alignof"))
        return 0;
    for (at = ug_group_end(tokens, at);;) {
        int close = ug_angle_end(tokens, at + 1);
        if (close && ug_is(tokens, close + 1, "( { ::"))
            at = close;
        else if (ug_is(tokens, at + 1, "::"))
            at += 2;
        else if (ug_is(tokens, at + 1, "( {"))
            at = ug_group_end(tokens, at + 1);
        else
            return ug_is(tokens, at + 1, "[ . -> ++ -- <") && !ug_is(tokens, at + 1, "<") ? 0
                   : close && !ug_is_name(tokens, close + 1)                              ? 0
                                                                                          : at;
    }
}

/* `(float)1 / N` holds no float literal, and would be rounded by the compiler all the same. */
static void hide_divisor(struct ug_tokens *tokens, int slash)
{
    int last = operand_end(tokens, slash + 1);
    if (!last || last - slash > LONGEST_DIVISOR || ug_is(tokens, slash - 1, "operator ]") ||
        ug_is_float_literal(tokens, slash - 1))
        return;
    for (int at = slash + 1; at <= last; at++)
        if (ug_is_float_literal(tokens, at) || ug_is(tokens, at, "[ . ->"))
            return;
    ug_wrap(tokens, slash + 1, last, "__ulp_hide(", ")");
}

void ug_hide_literals(struct ug_marker *marker)
{
    struct ug_tokens *tokens = marker->tokens;
    for (int at = 1; at <= tokens->count; at++) {
        if (!ug_owner(marker, at))
            continue;
        bool is_number = ug_is_float_literal(tokens, at) || is_large_integer(tokens, at);
        if ((!is_number && !ug_is(tokens, at, "/")) || ug_token(tokens, at)->instead ||
            ug_repair_for(marker, UG_KEEP_LINE, at, at))
            continue;
        if (is_number)
            ug_wrap(tokens, at, at, "__ulp_hide(", ")");
        else
            hide_divisor(tokens, at);
    }
}
