#include "gpu/unit/folded.h"

#include <stdlib.h>
#include <string.h>

#include "base/dictionary.h"
#include "gpu/unit/constant.h"

enum { DEEPEST = 64, MOST_FOLDED = 4096, MOST_ARGUMENTS = 2, LONGEST_SPECIFIERS = 32 };

struct folder {
    struct ug_tokens *tokens;
    struct ug_lifted *lifted;
    struct ug_dictionary listed; /* by value and type */
    int at, depth;
};

/* What a word stands for, by its latest declaration in any scope. */
struct name_meaning {
    enum ug_constant_type type; /* of a type's name */
    struct ug_folded value;
};

static const struct ug_folded unknown = {0};

static struct name_meaning *meaning_at(const struct folder *folder, int at)
{
    struct ug_word *word = ug_token(folder->tokens, at)->word;
    if (!word->value)
        word->value = UG_NEW(folder->tokens->arena, struct name_meaning, 1);
    return word->value;
}

/* The arithmetic type that the words in [first, last] name. */
static enum ug_constant_type type_in(const struct folder *folder, int first, int last)
{
    enum ug_constant_type type = UG_NO_CONSTANT;
    for (int at = first; at <= last; at++)
        if (ug_is(folder->tokens, at, "* [ (") && !ug_is(folder->tokens, at - 1, "__attribute__"))
            return UG_NO_CONSTANT;
        else if (ug_is_name(folder->tokens, at))
            type = UG_MAX(type, meaning_at(folder, at)->type);
        else
            at = ug_group_end(folder->tokens, at);
    return type;
}

static struct ug_folded listed(struct folder *folder, struct ug_folded value, int at)
{
    struct ug_arena *arena = folder->tokens->arena;
    double key[] = {value.rounded < 0 ? -value.rounded : value.rounded, value.type};
    if (value.type < UG_AS_FLOAT || folder->listed.count >= MOST_FOLDED ||
        ug_dictionary_get(&folder->listed, key, sizeof key))
        return value;
    const char *text = ug_meaning_of(arena, value);
    if (text) {
        *ug_dictionary_at(arena, &folder->listed, key, sizeof key) = 1;
        UG_PUSH(arena, folder->lifted->literals,
                (struct ug_literal){text, ug_token_place(folder->tokens, at), key[0]});
    }
    return value;
}

static struct ug_folded converted(struct folder *folder, struct ug_folded value,
                                  enum ug_constant_type type, int at)
{
    return type == value.type
               ? value
               : listed(folder, ug_fold_cast(folder->tokens->arena, value, type), at);
}

static struct ug_folded read_expression(struct folder *folder, size_t level);
static void read_statements(struct folder *folder, int last);

/* Reads the group that opens next. Returns how many expressions it is a list of, or else 0. */
static size_t read_group(struct folder *folder, struct ug_folded values[MOST_ARGUMENTS])
{
    int close = ug_group_end(folder->tokens, folder->at);
    size_t count = 0;
    if (++folder->depth < DEEPEST) {
        do {
            folder->at++;
            values[count++] = ug_is(folder->tokens, folder->at, "const constexpr")
                                  ? unknown
                                  : read_expression(folder, 0);
        } while (count < MOST_ARGUMENTS && ug_is(folder->tokens, folder->at, ","));
        count = folder->at == close ? count : 0;
        read_statements(folder, close - 1);
    }
    folder->depth--;
    folder->at = close + 1;
    return count;
}

/* named = name { "::" name } [ "<" type ">" ] [ group ]: a constant, a cast or a call */
static struct ug_folded read_named(struct folder *folder)
{
    const struct ug_tokens *tokens = folder->tokens;
    while (ug_is(tokens, folder->at + 1, "::") && ug_is_name(tokens, folder->at + 2))
        folder->at += 2;
    int name = folder->at++;
    enum ug_constant_type type = meaning_at(folder, name)->type;
    int close = ug_is(tokens, name, "static_cast") ? ug_angle_end(tokens, folder->at) : 0;
    if (close) {
        type = type_in(folder, folder->at + 1, close - 1);
        folder->at = close + 1;
    }
    if (!ug_is(tokens, folder->at, type ? "( {" : "("))
        return ug_is(tokens, name - 1, ". ->") ? unknown : meaning_at(folder, name)->value;
    struct ug_folded x[MOST_ARGUMENTS];
    size_t count = read_group(folder, x);
    if (count && ug_is(tokens, name, "real") && !type) /* Fortran's, whose kind is mostly double */
        return converted(folder, x[0], count == 1 ? UG_AS_FLOAT : UG_AS_DOUBLE, name);
    if (type)
        return count == 1 ? converted(folder, x[0], type, name) : unknown;
    return listed(folder, ug_fold(tokens->arena, ug_spelling(tokens, name), x, count), name);
}

static struct ug_folded read_unary(struct folder *folder);

/* operand = number | named | "(" type ")" unary | "(" expression ")" */
static struct ug_folded read_operand(struct folder *folder)
{
    const struct ug_tokens *tokens = folder->tokens;
    int at = folder->at, close = ug_group_end(tokens, at);
    if (ug_token(tokens, at)->kind == UG_TOKEN_NUMBER)
        return ug_fold_literal(tokens->arena, ug_spelling(tokens, folder->at++),
                               ug_is_float_literal(tokens, at));
    if (ug_is_name(tokens, at) && !ug_is(tokens, at, "return else case"))
        return read_named(folder);
    if (!ug_is(tokens, at, "("))
        return unknown;
    enum ug_constant_type type = close - at <= 4 ? type_in(folder, at + 1, close - 1) : 0;
    if (type && ug_is_name(tokens, close - 1)) {
        folder->at = close + 1;
        return converted(folder, read_unary(folder), type, at);
    }
    struct ug_folded x[MOST_ARGUMENTS];
    return read_group(folder, x) == 1 ? x[0] : unknown;
}

/* unary = ( "-" | "+" ) unary | operand [ power unary ] */
static struct ug_folded read_unary(struct folder *folder)
{
    struct ug_folded x[2] = {0};
    int at = folder->at;
    if (++folder->depth >= DEEPEST) {
        folder->at++;
    } else if (ug_is(folder->tokens, at, "- +")) {
        folder->at++;
        x[0] = read_unary(folder);
        x[0] = ug_is(folder->tokens, at, "-") ? ug_fold(folder->tokens->arena, "-", x, 1) : x[0];
    } else {
        x[0] = read_operand(folder);
        if (ug_is(folder->tokens, folder->at, UG_POWER)) {
            folder->at++;
            x[1] = read_unary(folder);
            x[0] = listed(folder, ug_fold(folder->tokens->arena, "**", x, 2), at);
        }
    }
    folder->depth--;
    return x[0];
}

/* expression = unary { operator unary }, by the levels of the operators */
static struct ug_folded read_expression(struct folder *folder, size_t level)
{
    static const char *const levels[] = {"<<", "+ -", "* / %"};
    if (level == UG_COUNT(levels))
        return read_unary(folder);
    struct ug_folded x[2] = {read_expression(folder, level + 1)};
    while (ug_is(folder->tokens, folder->at, levels[level])) {
        int at = folder->at++;
        x[1] = read_expression(folder, level + 1);
        x[0] = listed(folder, ug_fold(folder->tokens->arena, ug_spelling(folder->tokens, at), x, 2),
                      at);
    }
    return x[0];
}

/* declarators = name ( "=" expression | group ) { "," ... }, with the folder at the first name */
static void read_constants(struct folder *folder, enum ug_constant_type type)
{
    const struct ug_tokens *tokens = folder->tokens;
    while (ug_is_name(tokens, folder->at) && ug_is(tokens, folder->at + 1, "= { (")) {
        int name = folder->at++;
        struct ug_folded x[MOST_ARGUMENTS] = {0};
        if (ug_is(tokens, folder->at, "=")) {
            folder->at++;
            x[0] = read_expression(folder, 0);
        } else if (read_group(folder, x) != 1) {
            x[0] = unknown;
        }
        if (!ug_is(tokens, folder->at, ", ; }"))
            return;
        meaning_at(folder, name)->value = type ? converted(folder, x[0], type, name) : x[0];
        folder->at += ug_is(tokens, folder->at, ",");
    }
}

/* False unless a declaration of constants or of a type's name starts here. */
static bool read_declaration(struct folder *folder)
{
    const struct ug_tokens *tokens = folder->tokens;
    int first = folder->at, end = first;
    while (end - first < LONGEST_SPECIFIERS &&
           (ug_is_name(tokens, end) || ug_is(tokens, end, "::")))
        end = ug_is(tokens, end, "__attribute__") ? ug_group_end(tokens, end + 1) + 1 : end + 1;
    int name = end - 1;
    if (name < first)
        return false;
    if (ug_is(tokens, first, "typedef") && ug_is(tokens, end, ";")) {
        meaning_at(folder, name)->type = type_in(folder, first, name - 1);
    } else if (ug_is(tokens, first, "using") && ug_is(tokens, end, "=") &&
               ug_is(tokens, end + 2, ";")) {
        meaning_at(folder, name)->type = type_in(folder, end + 1, end + 1);
    } else if (ug_find(tokens, first, name, "enum") && ug_is(tokens, end, "{")) {
        folder->at = end + 1;
        read_constants(folder, UG_AS_INTEGER);
    } else if (ug_find(tokens, first, name - 1, "const constexpr") && ug_is(tokens, end, "= { (")) {
        folder->at = name;
        read_constants(folder, type_in(folder, first, name - 1));
    }
    return folder->at > first;
}

static void read_statements(struct folder *folder, int last)
{
    const struct ug_tokens *tokens = folder->tokens;
    for (int at; (at = folder->at) <= last; folder->at = UG_MAX(folder->at, at + 1)) {
        if (ug_token(tokens, at)->file->origin != UG_FROM_USER)
            continue;
        bool may_declare = ug_is(tokens, at - 1, "; { } : ( >") ||
                           ug_token(tokens, at - 1)->file != ug_token(tokens, at)->file;
        if (!may_declare || !read_declaration(folder))
            read_expression(folder, 0);
    }
}

void ug_list_folded(struct ug_tokens *tokens, struct ug_lifted *lifted)
{
    static const char *const names[] = {
        [UG_AS_INTEGER] = "int long short unsigned size_t int32_t int64_t uint32_t "
                          "uint64_t",
        [UG_AS_FLOAT] = "float",
        [UG_AS_DOUBLE] = "double"};
    struct folder folder = {tokens, lifted, .at = 1};
    for (size_t type = UG_AS_INTEGER; type < UG_COUNT(names); type++)
        for (char *rest = ug_strdup(tokens->arena, names[type]), *name;
             (name = strsep(&rest, " "));)
            ug_word(tokens, name)->value =
                ug_copy(tokens->arena, &(struct name_meaning){type}, sizeof(struct name_meaning));
    read_statements(&folder, tokens->count);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}
