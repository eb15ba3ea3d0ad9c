/* gpu/source/tokens.h: C, C++ or CUDA text as tokens, which can be edited and written out again.
 *
 * Tokens are named by index, from 1. Any index outside the text reads as an empty token, so that
 * looking ahead or behind needs no check. Edits never move a token to another line. */
#pragma once
#include "base/finding.h"
#include "base/text.h"

enum ug_token_kind {
    UG_TOKEN_NONE,
    UG_TOKEN_NAME,
    UG_TOKEN_NUMBER,
    UG_TOKEN_QUOTED,
    UG_TOKEN_MARK
};
enum ug_origin { UG_FROM_USER, UG_FROM_SYSTEM, UG_FROM_TOOLKIT, UG_FROM_DRIVER };

/* One for each spelling. */
struct ug_word {
    const char *text;
    unsigned facts; /* bits that the reader of the tokens defines */
    void *value;    /* likewise */
    struct ug_word *next;
};

struct ug_source_file {
    const char *path;
    enum ug_origin origin;
    bool is_c; /* a .c file, or a header first included by one */
};

struct ug_token {
    struct ug_word *word;
    const struct ug_source_file *file;
    const char *before, *instead, *after; /* edits; NULL for none */
    int offset, line;
    int partner; /* the matching bracket; the token itself if there is none */
    enum ug_token_kind kind;
};

struct ug_tokens {
    struct ug_arena *arena;
    const char *text;
    struct ug_token *items; /* [0] is the empty token */
    int count;
    bool balanced; /* every bracket has its partner */
    UG_LIST(struct ug_source_file *) files;
    struct ug_word **words;
    size_t word_mask;
};

/* Skips comments and directives, but follows line markers. `text` must be under 2 GiB. `toolkit`
 * is how the paths of CUDA's headers begin, or NULL. */
void ug_tokenize(struct ug_tokens *tokens, struct ug_arena *arena, const char *text,
                 const char *toolkit);

struct ug_word *ug_word(struct ug_tokens *tokens, const char *text);
/* Gives the facts to each of the blank-separated `words`. */
void ug_teach(struct ug_tokens *tokens, const char *words, unsigned facts);

static inline struct ug_token *ug_token(const struct ug_tokens *tokens, int at)
{
    return &tokens->items[at > 0 && at <= tokens->count ? at : 0];
}

static inline const char *ug_spelling(const struct ug_tokens *tokens, int at)
{
    return ug_token(tokens, at)->word->text;
}

/* The spelling, or what has replaced it. */
static inline const char *ug_current_name(const struct ug_tokens *tokens, int at)
{
    const struct ug_token *token = ug_token(tokens, at);
    return token->instead ? token->instead : token->word->text;
}

/* Whether the token is one of the blank-separated `words`. */
static inline bool ug_is(const struct ug_tokens *tokens, int at, const char *words)
{
    return ug_listed(ug_spelling(tokens, at), words);
}

static inline bool ug_is_name(const struct ug_tokens *tokens, int at)
{
    return ug_token(tokens, at)->kind == UG_TOKEN_NAME;
}

static inline bool ug_has_fact(const struct ug_tokens *tokens, int at, unsigned facts)
{
    return ug_token(tokens, at)->word->facts & facts;
}

/* The end of the bracketed group that opens at `at`, or `at` itself. */
static inline int ug_group_end(const struct ug_tokens *tokens, int at)
{
    return UG_MAX(at, ug_token(tokens, at)->partner);
}

/* The start of the bracketed group that closes at `at`, or `at` itself. */
static inline int ug_group_start(const struct ug_tokens *tokens, int at)
{
    int partner = ug_token(tokens, at)->partner;
    return partner ? UG_MIN(at, partner) : at;
}

struct ug_place ug_token_place(const struct ug_tokens *tokens, int at);
/* The first and last tokens on a line; both 0 if it has none. */
void ug_find_line(const struct ug_tokens *tokens, struct ug_place place, int *first, int *last);
bool ug_is_float_literal(const struct ug_tokens *tokens, int at);
/* Whether the name at `at` follows `.`, `->` or `::`. */
bool ug_is_member(const struct ug_tokens *tokens, int at);
/* Whether an expression ends at `at`, so that a `*` or `&` after it is binary. */
bool ug_ends_operand(const struct ug_tokens *tokens, int at);
/* The first of `words` in [first, last], or 0. */
int ug_find(const struct ug_tokens *tokens, int first, int last, const char *words);
/* From `at` on, outside brackets, the first of `words`; else the enclosing group's end. */
int ug_skip_to(const struct ug_tokens *tokens, int at, const char *words);
/* The `>` that closes the template arguments which open at `at`, or 0 if it is a comparison. */
int ug_angle_end(const struct ug_tokens *tokens, int at);

/* A later wrap goes inside an earlier one. Either text may be NULL. */
void ug_wrap(struct ug_tokens *tokens, int first, int last, const char *before, const char *after);
void ug_replace(struct ug_tokens *tokens, int at, const char *text);
/* Removes the tokens and their edits. */
void ug_erase(struct ug_tokens *tokens, int first, int last);
/* The edited tokens of [first, last], on one line. */
const char *ug_excerpt(const struct ug_tokens *tokens, int first, int last);
/* The whole edited text. */
void ug_put_tokens(struct ug_writer *out, const struct ug_tokens *tokens);
