#include "gpu/source/declarations.h"

#include <string.h>

enum { DEEPEST_SCOPE = 64 };

#define ATTRIBUTE "__attribute__ __attribute"
#define NOT_A_NAME                                                                                 \
    ATTRIBUTE " decltype __decltype alignas _Alignas noexcept __typeof__ typeof __typeof __asm__ " \
              "asm __asm sizeof throw explicit __underlying_type alignof __alignof__ requires "    \
              "__launch_bounds__ __align__"

struct scope {
    struct ug_tokens *tokens;
    struct ug_declarations *found; /* NULL while reading one local statement */
    const char *name;
    bool in_class, in_function;
    int depth;
};

/* The state of reading one declaration. */
struct reader {
    struct scope scope;
    struct ug_declaration result;
    struct ug_declarator declarator;
    int class_key, class_end;
    bool is_typedef, in_member_initialisers, name_is_final;
};

static void split_scope(struct scope scope, int at);

static void split_class(struct scope scope, int brace)
{
    scope.in_class = true;
    scope.depth++;
    split_scope(scope, brace + 1);
}

static void split_local_classes(struct scope scope, int body)
{
    const struct ug_tokens *tokens = scope.tokens;
    scope.in_function = true;
    for (int at = body; at < ug_group_end(tokens, body); at++) {
        if (!ug_is(tokens, at, "struct class") || ug_is(tokens, at - 1, "enum"))
            continue;
        int brace = at + 1 + ug_is_name(tokens, at + 1);
        if (ug_is(tokens, brace, ":"))
            brace = ug_skip_to(tokens, brace, "{ ;");
        if (ug_is(tokens, brace, "{"))
            split_class(scope, brace);
        at = ug_group_end(tokens, brace);
    }
}

static unsigned spaces_in(const struct ug_tokens *tokens, int open)
{
    int end = ug_group_end(tokens, open);
    return (ug_find(tokens, open, end, "host") ? UG_ON_HOST : 0) |
           (ug_find(tokens, open, end, "device") ? UG_ON_DEVICE : 0) |
           (ug_find(tokens, open, end, "constant") ? UG_IN_CONSTANT : 0) |
           (ug_find(tokens, open, end, "global") ? UG_IS_KERNEL : 0) |
           (ug_find(tokens, open, end, "shared managed") ? UG_IN_OTHER_SPACE : 0);
}

/* Whether the parentheses at `open` hold a constructor's arguments rather than parameters. */
static bool holds_arguments(const struct reader *reader, int open)
{
    const struct ug_tokens *tokens = reader->scope.tokens;
    if (!reader->scope.found)
        return !ug_is(tokens, open + 1, ")") && !ug_has_fact(tokens, open + 1, UG_TYPE_NAME);
    if (reader->scope.in_class || ug_token(tokens, open)->file->origin != UG_FROM_USER)
        return ug_token(tokens, open + 1)->kind == UG_TOKEN_NUMBER;
    if (!ug_is_name(tokens, open + 1))
        return !ug_is(tokens, open + 1, ") ... :: [");
    int name = open + 1;
    while (ug_is(tokens, name + 1, "::"))
        name += 2;
    return (ug_has_fact(tokens, name, UG_VARIABLE_NAME) &&
            !ug_has_fact(tokens, name, UG_TYPE_NAME) &&
            !ug_is(tokens, ug_group_end(tokens, open) + 1, "{") &&
            !ug_is_name(tokens, ug_group_end(tokens, open) + 1)) ||
           (ug_is(tokens, name + 1, "(") && ug_token(tokens, name + 2)->kind == UG_TOKEN_NUMBER);
}

/* `(*name)(...)`, `(&name)[3]`, or a function `(*name(...))(...)` that returns such a thing. */
static void read_nested_declarator(struct reader *reader, int open)
{
    const struct ug_tokens *tokens = reader->scope.tokens;
    int name = open + 1;
    while (ug_is(tokens, name, "* & const volatile __restrict__ __restrict"))
        name++;
    reader->declarator.name = name;
    reader->name_is_final = true;
    if (ug_is(tokens, name + 1, "("))
        reader->result.parameters = name + 1;
}

static void read_parentheses(struct reader *reader, int open)
{
    const struct ug_tokens *tokens = reader->scope.tokens;
    if (ug_is(tokens, open - 1, ATTRIBUTE))
        reader->result.spaces |= spaces_in(tokens, open);
    if (ug_is(tokens, open - 1, NOT_A_NAME) || reader->declarator.initialiser ||
        reader->result.parameters || reader->name_is_final)
        return;
    if (ug_is(tokens, open + 1, "* &") && ug_is(tokens, ug_group_end(tokens, open) + 1, "( ["))
        read_nested_declarator(reader, open);
    else if (ug_is_name(tokens, open + 1) && ug_is(tokens, open + 2, ")") &&
             ug_is(tokens, open + 3, "("))
        reader->declarator.name = open + 1; /* `(max)(a, b)`, which hides from a macro */
    else if (holds_arguments(reader, open))
        reader->declarator.initialiser = open;
    else
        reader->result.parameters = open;
}

static int read_operator(struct reader *reader, int at)
{
    const struct ug_tokens *tokens = reader->scope.tokens;
    int open = ug_skip_to(tokens, at + (ug_is(tokens, at + 1, "(") ? 3 : 1), "( ;");
    if (!ug_is(tokens, open, "("))
        return open - 1;
    reader->result.is_operator = true;
    reader->declarator.name = at;
    reader->result.parameters = open;
    return ug_group_end(tokens, open);
}

static void end_declarator(struct reader *reader, int at)
{
    const struct ug_tokens *tokens = reader->scope.tokens;
    struct ug_declarator declarator = reader->declarator;
    declarator.end = at;
    bool only_names_class = reader->class_key && !reader->class_end &&
                            ug_is(tokens, declarator.name - 1, "struct class union enum ::");
    if (declarator.name && !only_names_class)
        UG_PUSH(tokens->arena, reader->result.declarators, declarator);
    reader->declarator = (struct ug_declarator){0};
    reader->name_is_final = false;
}

/* Returns the last token of the initialiser that starts at `at`. */
static int skip_initialiser(const struct ug_tokens *tokens, int at)
{
    for (;; at++) {
        at = ug_skip_to(tokens, at, ", ; <");
        if (!ug_is(tokens, at, "<"))
            return at - 1;
        int close = ug_angle_end(tokens, at);
        if (close && !ug_is_name(tokens, close + 1) &&
            !ug_is(tokens, ug_skip_to(tokens, at, "= >"), "="))
            at = close;
    }
}

static void read_class_body(struct reader *reader, int brace)
{
    struct ug_tokens *tokens = reader->scope.tokens;
    if (ug_is_name(tokens, reader->class_key + 1))
        ug_token(tokens, reader->class_key + 1)->word->facts |= UG_TYPE_NAME;
    if (reader->scope.found && !ug_is(tokens, reader->class_key, "enum"))
        split_class(reader->scope, brace);
    reader->class_end = ug_group_end(tokens, brace);
    reader->declarator.name = 0;
    reader->name_is_final = false;
}

static bool opens_class(const struct reader *reader, int brace)
{
    const struct ug_tokens *tokens = reader->scope.tokens;
    int name = reader->declarator.name;
    /* Not in `struct point origin{0, 0}`. */
    return reader->class_key && !reader->class_end &&
           (reader->name_is_final || !name || name != brace - 1 || !ug_is_name(tokens, name - 1) ||
            ug_is(tokens, name - 1, "struct class union enum"));
}

/* Reads what starts at `at`, before any parameters, and returns its last token. */
static int read_head_part(struct reader *reader, int at)
{
    const struct ug_tokens *tokens = reader->scope.tokens;
    struct ug_declarator *declarator = &reader->declarator;
    if (ug_is(tokens, at, "operator"))
        return read_operator(reader, at);
    if (ug_is(tokens, at, "<"))
        return UG_MAX(at, ug_angle_end(tokens, at));
    if (ug_is(tokens, at, "=")) {
        declarator->initialiser = at;
        return skip_initialiser(tokens, at + 1);
    }
    if (ug_is(tokens, at, "("))
        read_parentheses(reader, at);
    else if (ug_is(tokens, at, "{") && opens_class(reader, at))
        read_class_body(reader, at);
    else if (ug_is(tokens, at, "{"))
        declarator->initialiser = at;
    else if (ug_is(tokens, at, ":")) /* base classes, or a bit field */
        reader->name_is_final = true;
    else if (ug_is(tokens, at, ",") &&
             !(reader->class_key && !reader->class_end && reader->name_is_final))
        end_declarator(reader, at);
    else if (ug_is(tokens, at, "struct class union enum"))
        reader->class_key = reader->class_key ? reader->class_key : at;
    else if (ug_is(tokens, at, "typedef"))
        reader->is_typedef = true;
    else if (ug_is_name(tokens, at) && !reader->name_is_final &&
             !ug_is(tokens, at, NOT_A_NAME " final"))
        declarator->name = at;
    return ug_group_end(tokens, at);
}

/* `f(a, b) int a; float *b; {`: the body's brace, or 0 if the definition is not of that kind. */
static int old_style_body(const struct ug_tokens *tokens, int parameters)
{
    int close = ug_group_end(tokens, parameters);
    if (!ug_token(tokens, close)->file->is_c ||
        ug_token(tokens, close)->file->origin != UG_FROM_USER || !ug_is_name(tokens, close + 1) ||
        ug_is(tokens, close + 1, NOT_A_NAME) || !ug_is(tokens, parameters + 2, ", )"))
        return 0;
    int brace = ug_skip_to(tokens, close + 1, "{");
    return ug_is(tokens, brace, "{") && ug_is(tokens, brace - 1, ";") ? brace : 0;
}

/* Reads on from a function's parameters, and returns the declaration's last token. */
static int read_function_tail(struct reader *reader, int at)
{
    const struct ug_tokens *tokens = reader->scope.tokens;
    int old_body = old_style_body(tokens, reader->result.parameters);
    for (at = UG_MAX(at, old_body); at <= tokens->count && !ug_is(tokens, at, "; }"); at++) {
        if (ug_is(tokens, at, "(") && ug_is(tokens, at - 1, ATTRIBUTE))
            reader->result.spaces |= spaces_in(tokens, at);
        reader->result.is_defaulted |=
            ug_is(tokens, at, "=") && ug_is(tokens, at + 1, "default delete");
        reader->in_member_initialisers |= ug_is(tokens, at, ":");
        if (ug_is(tokens, at, "{") &&
            (!reader->in_member_initialisers || ug_is(tokens, at - 1, ") } ..."))) {
            reader->result.body = at;
            if (reader->scope.found && ug_token(tokens, at)->file->origin != UG_FROM_TOOLKIT)
                split_local_classes(reader->scope, at);
            at = ug_group_end(tokens, at);
            while (ug_is(tokens, at + 1, "catch"))
                at = ug_group_end(tokens, ug_group_end(tokens, at + 2) + 1);
            return at;
        }
        at = ug_group_end(tokens, at);
    }
    return at - !ug_is(tokens, at, ";");
}

static void learn_names(const struct reader *reader)
{
    const struct ug_declaration *result = &reader->result;
    struct ug_tokens *tokens = reader->scope.tokens;
    unsigned facts = 0;
    if (reader->is_typedef)
        facts = UG_TYPE_NAME |
                (!reader->class_key && !result->in_class && ug_declares_integer(tokens, result)
                     ? UG_INTEGER_TYPE
                     : 0);
    else if (result->kind == UG_DECLARES_VARIABLES && result->origin == UG_FROM_USER &&
             !result->in_class)
        facts = UG_VARIABLE_NAME;
    UG_EACH (declarator, result->declarators)
        ug_token(tokens, declarator->name)->word->facts |= facts;
}

/* `name(parameters) -> name<...>;` looks like a function, but is a deduction guide. */
static bool is_deduction_guide(const struct ug_tokens *tokens,
                               const struct ug_declaration *function)
{
    return !function->body && ug_is(tokens, ug_group_end(tokens, function->parameters) + 1, "->") &&
           function->name == function->start + ug_is(tokens, function->start, "explicit");
}

static void read_declaration(struct reader *reader)
{
    const struct ug_tokens *tokens = reader->scope.tokens;
    struct ug_declaration *result = &reader->result;
    int at = result->start;
    while (at <= tokens->count && !ug_is(tokens, at, "; } )") && !result->parameters)
        at = read_head_part(reader, at) + 1;
    if (result->parameters) {
        result->name = reader->declarator.name;
        result->last = read_function_tail(reader, at);
        if (!is_deduction_guide(tokens, result))
            result->kind = UG_DECLARES_FUNCTION;
    } else {
        end_declarator(reader, at);
        result->last = at - !ug_is(tokens, at, ";");
        if (result->declarators.count) {
            result->name = result->declarators.items[0].name;
            result->kind = UG_DECLARES_VARIABLES;
        }
    }
    result->last = UG_MAX(result->last, result->start);
    result->origin = ug_token(tokens, result->name ? result->name : result->last)->file->origin;
    if (reader->is_typedef ||
        ug_is(tokens, result->start + ug_is(tokens, result->start, "extern"),
              "using static_assert _Static_assert template asm __asm__ concept"))
        result->kind = UG_DECLARES_OTHER;
}

/* Skips what must stay in front of any specifier. */
static int skip_prefixes(const struct ug_tokens *tokens, int at, bool *is_template)
{
    for (;; at++) {
        if (ug_is(tokens, at, "template") && ug_is(tokens, at + 1, "<")) {
            int close = ug_angle_end(tokens, at + 1);
            at = close ? close : ug_skip_to(tokens, at, ">");
            *is_template = true;
        } else if (ug_is(tokens, at, "extern") &&
                   ug_token(tokens, at + 1)->kind == UG_TOKEN_QUOTED) {
            at++;
        } else if (ug_is(tokens, at, "[") && ug_is(tokens, at + 1, "[")) {
            at = ug_group_end(tokens, at);
        } else if (!ug_is(tokens, at, "__extension__")) {
            return at;
        }
    }
}

/* Splits a namespace or an `extern "C"` block, and returns its last token. */
static int split_block(struct scope scope, int start)
{
    const struct ug_tokens *tokens = scope.tokens;
    int brace = ug_skip_to(tokens, start, "{ ;");
    for (int at = start + 1; ug_is(tokens, start, "namespace") && at < brace; at += 2)
        if (ug_is_name(tokens, at) && !ug_is(tokens, at, ATTRIBUTE) &&
            ug_is(tokens, at - 1, "namespace ::") && strlen(scope.name) < 1000)
            scope.name = ug_format(tokens->arena, "%s%s::", scope.name, ug_spelling(tokens, at));
    scope.depth++;
    if (ug_is(tokens, brace, "{"))
        split_scope(scope, brace + 1);
    return ug_group_end(tokens, brace);
}

static void split_scope(struct scope scope, int at)
{
    struct ug_tokens *tokens = scope.tokens;
    for (; scope.depth < DEEPEST_SCOPE && at <= tokens->count && !ug_is(tokens, at, "}"); at++) {
        if (ug_is(tokens, at, "; public private protected :"))
            continue;
        struct reader reader = {scope,
                                {.first = at,
                                 .scope = scope.name,
                                 .in_class = scope.in_class,
                                 .in_function = scope.in_function}};
        int start = reader.result.start = skip_prefixes(tokens, at, &reader.result.is_template);
        if (ug_is(tokens, start + ug_is(tokens, start, "inline"), "{ namespace")) {
            at = split_block(scope, start);
            continue;
        }
        read_declaration(&reader);
        learn_names(&reader);
        UG_PUSH(tokens->arena, *scope.found, reader.result);
        at = reader.result.last;
    }
}

struct ug_declarations ug_split(struct ug_tokens *tokens)
{
    ug_teach(tokens, "int long short char unsigned signed bool _Bool",
             UG_INTEGER_TYPE | UG_TYPE_NAME);
    ug_teach(tokens, "float double void const struct", UG_TYPE_NAME);
    struct ug_declarations found = {0};
    split_scope((struct scope){tokens, &found, ""}, 1);
    return found;
}

struct ug_declaration ug_read_local(struct ug_tokens *tokens, int at)
{
    struct reader reader = {{tokens}, {.first = at, .start = at, .scope = "", .in_function = true}};
    read_declaration(&reader);
    return reader.result;
}

/* The next specifier after the one at `at`, past any attribute or template arguments. */
static int next_specifier(const struct ug_tokens *tokens, int at)
{
    return UG_MAX(ug_group_end(tokens, at), ug_angle_end(tokens, at)) + 1;
}

int ug_specifier(const struct ug_tokens *tokens, const struct ug_declaration *declaration,
                 const char *words)
{
    for (int at = declaration->start; at < declaration->name; at = next_specifier(tokens, at))
        if (ug_is(tokens, at, words))
            return at;
    return 0;
}

bool ug_declares_integer(const struct ug_tokens *tokens, const struct ug_declaration *declaration)
{
    if (ug_specifier(tokens, declaration, "double float *"))
        return false;
    for (int at = declaration->start; at < declaration->name; at = next_specifier(tokens, at))
        if (ug_has_fact(tokens, at, UG_INTEGER_TYPE))
            return true;
    return false;
}
