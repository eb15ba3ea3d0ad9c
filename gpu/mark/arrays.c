/* gpu/mark/arrays.c: variable-length arrays, which the device lacks, become flat pointers.
 *
 * `float a[n][m]` becomes `float *a` and the row length m, and `a[i][j]` becomes `(a + i * m)[j]`.
 */
#include "gpu/mark/passes.h"

enum { HIGHEST_RANK = 8 };

struct array {
    int first; /* of the declarator: the name, or the `(` of `(*name)` */
    int name, last;
    int rank;
    int bounds[HIGHEST_RANK]; /* each `[`; 0 for the first of a pointer to rows */
    bool is_pointer;          /* so `sizeof name` is not the array's size */
};

static struct array read_array(const struct ug_tokens *tokens, int name)
{
    struct array array = {name, name, name};
    int open = ug_group_start(tokens, name + 1);
    if (ug_is(tokens, name + 1, ")") && ug_is(tokens, open + 1, "*") &&
        ug_is(tokens, name + 2, "["))
        array = (struct array){open, name, name + 1, 1, .is_pointer = true};
    while (ug_is(tokens, array.last + 1, "[") && array.rank < HIGHEST_RANK) {
        array.bounds[array.rank++] = array.last + 1;
        array.last = ug_group_end(tokens, array.last + 1);
    }
    return array;
}

/* In C any variable makes a bound vary. In C++ only the compiler can tell. */
static bool varies(const struct ug_marker *marker, int bound)
{
    const struct ug_tokens *tokens = marker->tokens;
    for (int at = bound + 1; bound && at < ug_group_end(tokens, bound); at++) {
        if (ug_is(tokens, at, "sizeof"))
            at = ug_group_end(tokens, at + 1);
        else if (ug_is_name(tokens, at) && !ug_has_fact(tokens, at, UG_TYPE_NAME | UG_ENUMERATOR) &&
                 !ug_is(tokens, at, "static restrict __restrict __restrict__"))
            return ug_token(tokens, at)->file->is_c ||
                   ug_repair_for(marker, UG_FLATTEN_ARRAYS, at, at);
    }
    return bound && ug_is(tokens, bound + 1, "*") && ug_is(tokens, bound + 2, "]");
}

static bool varies_from(const struct ug_marker *marker, const struct array *array, int level)
{
    for (; level < array->rank; level++)
        if (varies(marker, array->bounds[level]))
            return true;
    return false;
}

/* The variable that holds how many elements `level` subscripts leave. */
static const char *extent(struct ug_arena *arena, const struct array *array, int level)
{
    return ug_format(arena, "__ulp_extent_%d_%d", array->name, level);
}

static const char *declare_extents(const struct ug_tokens *tokens, const struct array *array)
{
    struct ug_writer out = {tokens->arena};
    for (int level = array->rank - 1; level >= array->is_pointer; level--) {
        int bound = array->bounds[level];
        ug_putf(&out, "const long %s = (%s) * %s; ", extent(tokens->arena, array, level),
                ug_excerpt(tokens, bound + 1, ug_group_end(tokens, bound) - 1),
                level + 1 < array->rank ? extent(tokens->arena, array, level + 1) : "1");
    }
    return ug_written(&out);
}

/* `first` to `last` names what is left of the array after `level` subscripts or stars. */
static bool rewrite_sizeof(struct ug_tokens *tokens, const struct array *array, int first, int last,
                           int level)
{
    int stars = ug_is(tokens, first - 1, "*");
    int bracketed = ug_is(tokens, first - stars - 1, "(") && ug_is(tokens, last + 1, ")");
    int keyword = first - stars - bracketed - 1;
    if (!ug_is(tokens, keyword, "sizeof"))
        return false;
    level += stars;
    if (level < array->rank && level >= array->is_pointer) {
        const char *name = ug_current_name(tokens, array->name);
        ug_erase(tokens, keyword, last + bracketed);
        ug_replace(tokens, keyword,
                   ug_format(tokens->arena, "(%s * sizeof *%s)",
                             extent(tokens->arena, array, level), name));
    }
    return level < array->rank;
}

static void rewrite_use(struct ug_tokens *tokens, const struct array *array, int at)
{
    int level = 0, last = at;
    for (; level < array->rank && ug_is(tokens, last + 1, "["); level++)
        last = ug_group_end(tokens, last + 1);
    if (rewrite_sizeof(tokens, array, at, last, level))
        return;
    if (level < array->rank - 1 &&
        (ug_is(tokens, at - 1, "+ - ++ -- *") || ug_is(tokens, last + 1, "+ - ++ -- += -="))) {
        ug_wrap(tokens, at, at, "__ulp_arithmetic_on_rows_",
                NULL); /* an error that names the line */
        return;
    }
    last = at;
    for (int k = 1; k <= UG_MIN(level, array->rank - 1); k++) {
        ug_replace(tokens, last + 1, "+ (");
        last = ug_group_end(tokens, last + 1);
        ug_replace(tokens, last,
                   ug_format(tokens->arena, ") * %s", extent(tokens->arena, array, k)));
    }
    if (last != at)
        ug_wrap(tokens, at, last, "(", ")");
}

static void rewrite_uses(struct ug_tokens *tokens, const struct array *array, int first, int last)
{
    for (int at = first; at < last; at++)
        if (ug_token(tokens, at)->word == ug_token(tokens, array->name)->word &&
            !ug_is_member(tokens, at))
            rewrite_use(tokens, array, at);
}

static void flatten_parameter(struct ug_marker *marker, const struct ug_declaration *function,
                              int first, int last)
{
    struct ug_tokens *tokens = marker->tokens;
    int bound = ug_skip_to(tokens, first, "[ ,");
    struct array array = read_array(tokens, bound - 1 - ug_is(tokens, bound - 1, ")"));
    if (bound > last || !varies_from(marker, &array, 0))
        return;
    if (!varies_from(marker, &array, 1)) {
        ug_erase(tokens, bound + 1, ug_group_end(tokens, bound) - 1);
        return;
    }
    array.is_pointer = true;
    const char *name = ug_current_name(tokens, array.name);
    if (function->body) {
        rewrite_uses(tokens, &array, function->body, function->last);
        ug_wrap(tokens, function->body, function->body, NULL,
                ug_format(marker->arena, "%s *%s = __ulp_argument_%d; %s",
                          ug_excerpt(tokens, first, array.first - 1), name, first,
                          declare_extents(tokens, &array)));
    }
    ug_erase(tokens, first, last);
    ug_replace(tokens, first, ug_format(marker->arena, "__ulp_any __ulp_argument_%d", first));
}

static void flatten_local(struct ug_marker *marker, int statement,
                          const struct ug_declarator *declarator)
{
    struct ug_tokens *tokens = marker->tokens;
    struct array array = read_array(tokens, declarator->name);
    if (!varies_from(marker, &array, 0) || (declarator->initialiser && !array.is_pointer))
        return;
    const char *name = ug_current_name(tokens, array.name),
               *extents = declare_extents(tokens, &array);
    rewrite_uses(tokens, &array, array.last + 1, ug_skip_to(tokens, statement, "}"));
    ug_erase(tokens, array.first, array.last);
    ug_wrap(tokens, statement, statement, extents, NULL);
    if (array.is_pointer) {
        ug_replace(tokens, array.name, ug_format(marker->arena, "*%s", name));
        if (ug_is(tokens, declarator->initialiser, "=")) {
            ug_replace(tokens, declarator->initialiser, "= __ulp_any(");
            ug_wrap(tokens, declarator->end, declarator->end, ")", NULL);
        }
        return;
    }
    ug_wrap(tokens, statement, statement,
            ug_format(marker->arena, "__ulp_storage __ulp_storage_%d; ", array.name), NULL);
    ug_replace(tokens, array.name,
               ug_format(marker->arena, "*%1$s = __ulp_storage_%2$d.take(%3$s * sizeof *%1$s)",
                         name, array.name, extent(marker->arena, &array, 0)));
}

/* The casts `(float (*)[m])p` and sizes `sizeof(float[n][m])`. */
static void flatten_type_name(struct ug_marker *marker, int at)
{
    struct ug_tokens *tokens = marker->tokens;
    struct array array = read_array(tokens, at);
    if (!varies_from(marker, &array, 0) || !ug_is(tokens, array.last + 1, ")"))
        return;
    if (array.is_pointer) {
        ug_erase(tokens, array.first, array.last);
        ug_replace(tokens, at, "*");
    } else if (ug_is(tokens, ug_group_start(tokens, array.last + 1) - 1, "sizeof")) {
        ug_wrap(tokens, ug_group_start(tokens, array.last + 1) - 1, at, "(", ")");
        for (int level = 0; level < array.rank; level++) {
            ug_replace(tokens, array.bounds[level], "* (");
            ug_replace(tokens, ug_group_end(tokens, array.bounds[level]), ")");
        }
    }
}

static bool starts_declaration(const struct ug_tokens *tokens, int at)
{
    if (!ug_is(tokens, at - 1, "; { }") || !ug_is_name(tokens, at) ||
        ug_is(tokens, at,
              "return else do goto case delete typedef static extern using if for while switch"))
        return false;
    return ug_has_fact(tokens, at, UG_TYPE_NAME) || ug_is_name(tokens, at + 1) ||
           ug_is(tokens, at + 1, "::");
}

static void learn_enumerators(struct ug_tokens *tokens)
{
    for (int at = 1; at <= tokens->count; at++) {
        int brace = at + 1 + ug_is_name(tokens, at + 1);
        if (ug_is(tokens, at, "enum") && ug_is(tokens, brace, "{"))
            for (at = brace; ug_is(tokens, at, "{ ,"); at = ug_skip_to(tokens, at + 1, ","))
                ug_token(tokens, at + 1)->word->facts |= UG_ENUMERATOR;
    }
}

void ug_flatten_arrays(struct ug_marker *marker)
{
    struct ug_tokens *tokens = marker->tokens;
    learn_enumerators(tokens);
    UG_EACH (item, marker->items) {
        const struct ug_declaration *function = &item->declaration;
        if (function->origin == UG_FROM_USER && function->kind == UG_DECLARES_FUNCTION)
            for (int at = function->parameters, end; ug_is(tokens, at, "( ,"); at = end) {
                end = ug_skip_to(tokens, at + 1, ",");
                flatten_parameter(marker, function, at + 1, end - 1);
            }
    }
    for (int at = 1; at <= tokens->count; at++) {
        if (!ug_in_body(marker, at))
            continue;
        if ((ug_is(tokens, at, "*") && ug_is(tokens, at - 1, "(")) ||
            (ug_has_fact(tokens, at, UG_TYPE_NAME) && ug_is(tokens, at + 1, "[")))
            flatten_type_name(marker, at);
        if (!starts_declaration(tokens, at))
            continue;
        struct ug_declaration variables = ug_read_local(tokens, at);
        UG_EACH (declarator, variables.declarators)
            if (declarator->name > at && !ug_is_member(tokens, declarator->name) &&
                !variables.spaces)
                flatten_local(marker, at, declarator);
    }
}
