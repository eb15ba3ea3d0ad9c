/* gpu/unit/numbers.c: the numbers that the user's C, C++ and CUDA spell. */
#include <string.h>

#include "gpu/diagnostics.h"
#include "gpu/unit/folded.h"
#include "gpu/unit/source.h"

static void add_file(struct ug_arena *arena, const char *path, struct ug_lifted *lifted)
{
    UG_EACH (known, lifted->user_files)
        if (strcmp(*known, path) == 0)
            return;
    UG_PUSH(arena, lifted->user_files, path);
}

/* `path` is NULL where the text says which files it comes from. */
static void add_numbers(const struct ug_tokens *tokens, const char *path, struct ug_lifted *lifted)
{
    const struct ug_source_file *file = NULL;
    for (int at = 1; at <= tokens->count; at++) {
        const struct ug_token *token = ug_token(tokens, at);
        if (token->file->origin != UG_FROM_USER)
            continue;
        struct ug_place place = {path ? path : token->file->path, token->line};
        if (token->file != file)
            add_file(tokens->arena, place.file, lifted);
        file = token->file;
        if (token->kind == UG_TOKEN_NUMBER)
            UG_PUSH(tokens->arena, lifted->literals, (struct ug_literal){token->word->text, place});
    }
}

void ug_list_numbers(struct ug_arena *arena, const struct ug_toolchain *tools, const char *text,
                     struct ug_lifted *lifted)
{
    struct ug_tokens tokens;
    ug_tokenize(&tokens, arena, text, tools->home);
    add_numbers(&tokens, NULL, lifted);
    ug_list_folded(&tokens, lifted);
}

void ug_list_raw_numbers(struct ug_arena *arena, const char *path, const char *text,
                         struct ug_lifted *lifted)
{
    char *copy = ug_strdup(arena, text);
    for (char *at = copy; (at = strstr(at, "#define"));) /* the lexer skips directives */
        *at = ' ';
    struct ug_tokens tokens;
    ug_tokenize(&tokens, arena, copy, NULL);
    add_numbers(&tokens, path, lifted);
}
