#include "reference/ptx/lex.h"

#include <stdlib.h>
#include <string.h>

#include "base/type.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool in_word(char c)
{
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' ||
           c == '%' || c == '.';
}

static const char *skip_space(const char *at)
{
    for (;;) {
        if (*at && (unsigned char)*at <= ' ') {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            at = close ? close + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

struct ug_lexer ug_lex(const char *text)
{
    const char *start = skip_space(text), *end = start;
    if (in_word(*start)) {
        /* Modifiers such as .shared::cta hold a double colon, and .reg.b32 is two directives. */
        for (end++;
             *end == '.' ? *start != '.' : in_word(*end) || (end[0] == ':' && end[1] == ':');)
            end += *end == ':' ? 2 : 1;
    } else if (*start == '"') {
        for (end++; *end && *end != '"'; end++)
            end += end[0] == '\\' && end[1];
        end += *end != '\0';
    } else {
        end += *start != '\0';
    }
    return (struct ug_lexer){{start, (uint32_t)(end - start)}};
}

struct ug_lexeme ug_take(struct ug_lexer *lexer)
{
    struct ug_lexeme taken = lexer->token;
    *lexer = ug_lex(taken.text + taken.length);
    return taken;
}

bool ug_token_is(struct ug_lexeme token, const char *text)
{
    uint32_t same = 0;
    while (same < token.length && token.text[same] == text[same])
        same++;
    return same && same == token.length && text[same] == '\0';
}

bool ug_accept(struct ug_lexer *lexer, const char *text)
{
    if (!ug_token_is(lexer->token, text))
        return false;
    ug_take(lexer);
    return true;
}

void ug_skip_past(struct ug_lexer *lexer, const char *mark)
{
    while (!ug_at_end(lexer) && !ug_token_is(ug_take(lexer), mark))
        continue;
}

enum ug_number_kind ug_take_number(struct ug_lexer *lexer, uint64_t *bits)
{
    struct ug_lexer ahead = *lexer;
    bool negative = ug_accept(&ahead, "-");
    struct ug_lexeme token = ahead.token;
    if (!is_digit(token.text[0]))
        return UG_NOT_A_NUMBER;
    char prefix = token.text[0] == '0' ? (char)(token.text[1] | 0x20) : '\0';
    const char *end = token.text + token.length;
    enum ug_number_kind kind = UG_INTEGER_NUMBER;
    if (prefix == 'f' || prefix == 'd') {
        kind = prefix == 'f' ? UG_FLOAT_BITS : UG_DOUBLE_BITS;
        *bits = strtoull(token.text + 2, NULL, 16) ^ (uint64_t)negative
                                                         << (prefix == 'f' ? 31 : 63);
    } else if (memchr(token.text, '.', token.length)) {
        kind = UG_DOUBLE_BITS;
        char *after;
        *bits = ug_double_bits((negative ? -1 : 1) * strtod(token.text, &after));
        end = after > end ? after : end;
    } else {
        *bits = prefix == 'b' ? strtoull(token.text + 2, NULL, 2) : strtoull(token.text, NULL, 0);
        *bits = negative ? -*bits : *bits;
    }
    *lexer = ug_lex(end);
    return kind;
}

uint64_t ug_take_integer(struct ug_lexer *lexer)
{
    uint64_t bits = 0;
    ug_take_number(lexer, &bits);
    return bits;
}
