/* reference/ptx/lex.h: PTX text as tokens. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* A word (an opcode with its modifiers, a directive, a name or a number), a quoted string, or one
 * punctuation mark. Empty at the end of the text. */
struct ug_lexeme {
    const char *text;
    uint32_t length;
};

struct ug_lexer {
    struct ug_lexeme token; /* the next one */
};

struct ug_lexer ug_lex(const char *text);
/* Returns the next token and moves past it. */
struct ug_lexeme ug_take(struct ug_lexer *lexer);
bool ug_token_is(struct ug_lexeme token, const char *text);
/* Moves past the next token if it is `text`. */
bool ug_accept(struct ug_lexer *lexer, const char *text);
/* Moves past the next `mark`, or to the end. */
void ug_skip_past(struct ug_lexer *lexer, const char *mark);

static inline bool ug_at_end(const struct ug_lexer *lexer)
{
    return lexer->token.length == 0;
}

enum ug_number_kind { UG_NOT_A_NUMBER, UG_INTEGER_NUMBER, UG_FLOAT_BITS, UG_DOUBLE_BITS };

/* Takes a number with its sign, if one comes next. */
enum ug_number_kind ug_take_number(struct ug_lexer *lexer, uint64_t *bits);
/* The same, or 0. */
uint64_t ug_take_integer(struct ug_lexer *lexer);
