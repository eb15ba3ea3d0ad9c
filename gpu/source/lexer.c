/* gpu/source/lexer.c: splits text into tokens, and pairs the brackets. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "gpu/diagnostics.h"
#include "gpu/source/tokens.h"

struct lexer {
    struct ug_tokens *tokens;
    const char *at, *toolkit;
    const struct ug_source_file *file;
    int line;
    UG_LIST(struct ug_token) found;
    UG_LIST(int) open_brackets;
};

static struct ug_word *intern(struct ug_tokens *tokens, const char *text, size_t length)
{
    struct ug_word **chain = &tokens->words[XXH3_64bits(text, length) & tokens->word_mask];
    for (struct ug_word *word = *chain; word; word = word->next)
        if (strncmp(word->text, text, length) == 0 && !word->text[length])
            return word;
    struct ug_word *word = UG_NEW(tokens->arena, struct ug_word, 1);
    *word = (struct ug_word){ug_strndup(tokens->arena, text, length), .next = *chain};
    return *chain = word;
}

struct ug_word *ug_word(struct ug_tokens *tokens, const char *text)
{
    return intern(tokens, text, strlen(text));
}

void ug_teach(struct ug_tokens *tokens, const char *words, unsigned facts)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        intern(tokens, words, length)->facts |= facts;
        words += length + (words[length] == ' ');
    }
}

static bool is_name_letter(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static const char *quoted_end(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += 1 + (at[0] == '\\' && at[1]);
    return at + (*at == quote);
}

static const char *raw_string_end(const char *quote)
{
    size_t tag = strcspn(quote + 1, "( \n");
    for (const char *at = quote + 1 + tag; tag <= 16 && (at = strchr(at, ')')); at++)
        if (strncmp(at + 1, quote + 1, tag) == 0 && at[1 + tag] == '"')
            return at + tag + 2;
    return quote + strlen(quote);
}

static const char *number_end(const char *at)
{
    for (at++;; at++) {
        bool is_exponent_sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        if (!is_name_letter(*at) && *at != '.' && !is_exponent_sign &&
            !(*at == '\'' && is_name_letter(at[1])))
            return at;
    }
}

/* `>>` stays two tokens, because it may close two templates. */
static const char *mark_end(const char *at)
{
    static const char marks[][4] = {
        "<<<", "<<=", "...", "::", "->", "<<", "<=", ">=", "==", "!=", "&&",
        "||",  "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    for (size_t k = 0; k < UG_COUNT(marks); k++)
        if (*at == marks[k][0] && ug_starts_with(at, marks[k]))
            return at + strlen(marks[k]);
    return at + 1;
}

static const char *token_end(const char *start, enum ug_token_kind *kind)
{
    *kind = UG_TOKEN_NUMBER;
    if (isdigit((unsigned char)start[*start == '.']))
        return number_end(start);
    const char *at = start;
    while (is_name_letter(*at))
        at++;
    size_t length = (size_t)(at - start);
    *kind = UG_TOKEN_QUOTED;
    if ((*at == '"' || *at == '\'') && length <= 3 && strspn(start, "u8ULR") == length)
        return length && at[-1] == 'R' && *at == '"' ? raw_string_end(at) : quoted_end(at);
    *kind = length ? UG_TOKEN_NAME : UG_TOKEN_MARK;
    return length ? at : mark_end(at);
}

static void advance(struct lexer *lexer, const char *to)
{
    for (; lexer->at < to; lexer->at++)
        lexer->line += *lexer->at == '\n';
}

static const char *unquoted(struct ug_arena *arena, const char *quote, const char *end)
{
    struct ug_writer path = {arena};
    for (const char *at = quote + 1; at < end - 1; at++) {
        at += *at == '\\';
        ug_put_bytes(&path, at, 1);
    }
    return ug_written(&path);
}

/* A file's origin is settled when it is first met: later markers call a user's line "system"
 * wherever it expands a system macro. */
static const struct ug_source_file *enter_file(struct lexer *lexer, const char *quote,
                                               const char *line_end)
{
    struct ug_tokens *tokens = lexer->tokens;
    const char *flags = quoted_end(quote);
    struct ug_word *key = intern(tokens, quote - 1, (size_t)(flags - quote) + 1);
    if (key->value)
        return key->value;
    struct ug_source_file *file = key->value = UG_NEW(tokens->arena, struct ug_source_file, 1);
    file->path = unquoted(tokens->arena, quote, flags);
    file->is_c =
        ug_ends_with(file->path, ".c") || (lexer->file->is_c && ug_starts_with(flags, " 1"));
    if (strcmp(file->path, UG_DRIVER_FILE) == 0)
        file->origin = UG_FROM_DRIVER;
    else if (lexer->toolkit && ug_starts_with(file->path, lexer->toolkit))
        file->origin = UG_FROM_TOOLKIT;
    else if (flags < line_end && memchr(flags, '3', (size_t)(line_end - flags)))
        file->origin = UG_FROM_SYSTEM;
    UG_PUSH(tokens->arena, tokens->files, file);
    return file;
}

static void read_directive(struct lexer *lexer)
{
    const char *start = lexer->at, *end = strchrnul(start, '\n');
    while (*end && (end[-1] == '\\' || (end[-1] == '\r' && end[-2] == '\\')))
        end = strchrnul(end + 1, '\n');
    const char *comment = memmem(start, (size_t)(end - start), "/*", 2);
    const char *closing =
        comment && !memchr(start, '"', (size_t)(comment - start)) ? strstr(comment, "*/") : NULL;
    advance(lexer, closing && closing > end ? closing + 2 : end);
    if (start[1] != ' ' || !isdigit((unsigned char)start[2]))
        return;
    char *rest;
    long line = strtol(start + 2, &rest, 10);
    lexer->line = (int)UG_MIN(line, 1L << 30) - 1;
    if (ug_starts_with(rest, " \""))
        lexer->file = enter_file(lexer, rest + 1, end);
}

static void pair_bracket(struct lexer *lexer, char mark)
{
    int here = (int)lexer->found.count - 1;
    if (strchr("([{", mark)) {
        UG_PUSH(lexer->tokens->arena, lexer->open_brackets, here);
    } else if (strchr(")]}", mark)) {
        int open = lexer->open_brackets.count
                       ? lexer->open_brackets.items[--lexer->open_brackets.count]
                       : here;
        lexer->found.items[open].partner = here;
        lexer->found.items[here].partner = open;
        char opening = mark == ')' ? '(' : mark == ']' ? '[' : '{';
        lexer->tokens->balanced &= lexer->found.items[open].word->text[0] == opening;
    }
}

static void read_token(struct lexer *lexer)
{
    struct ug_tokens *tokens = lexer->tokens;
    struct ug_token token = {.file = lexer->file,
                             .offset = (int)(lexer->at - tokens->text),
                             .line = lexer->line,
                             .partner = (int)lexer->found.count};
    const char *end = token_end(lexer->at, &token.kind);
    token.word = intern(tokens, lexer->at, (size_t)(end - lexer->at));
    UG_PUSH(tokens->arena, lexer->found, token);
    pair_bracket(lexer, *lexer->at);
    advance(lexer, end);
}

void ug_tokenize(struct ug_tokens *tokens, struct ug_arena *arena, const char *text,
                 const char *toolkit)
{
    static const struct ug_source_file unnamed = {""};
    size_t chains = 256, length = strlen(text);
    while (chains < length / 16)
        chains *= 2;
    *tokens = (struct ug_tokens){arena, text, .balanced = true, .word_mask = chains - 1,
                                 .words = UG_NEW(arena, struct ug_word *, chains)};
    struct lexer lexer = {tokens, text, toolkit, &unnamed, 1};
    UG_PUSH(arena, lexer.found, (struct ug_token){ug_word(tokens, ""), &unnamed});
    advance(&lexer, text + (ug_starts_with(text, "\xef\xbb\xbf") ? 3 : 0));
    while (*lexer.at) {
        const char *at = lexer.at;
        if (isspace((unsigned char)*at)) {
            advance(&lexer, at + 1);
        } else if (*at == '#') {
            read_directive(&lexer);
        } else if (at[0] == '/' && at[1] == '/') {
            advance(&lexer, strchrnul(at, '\n'));
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            advance(&lexer, end ? end + 2 : text + length);
        } else {
            read_token(&lexer);
        }
    }
    tokens->items = lexer.found.items;
    tokens->count = (int)lexer.found.count - 1;
    tokens->balanced &= lexer.open_brackets.count == 0;
}
