#include "gpu/signatures.h"

#include <string.h>

#include "gpu/driver.h"
#include "gpu/paths.h"
#include "gpu/source/declarations.h"

enum { READING_SECONDS = 120 };

/* The value of each word that names a type. */
struct shape {
    enum ug_type type;
    int lanes;
    UG_LIST(struct ug_field) fields;
};

static void name_type(struct ug_tokens *tokens, const char *name, struct shape shape)
{
    ug_word(tokens, name)->value = ug_copy(tokens->arena, &shape, sizeof shape);
}

static const struct {
    const char *name;
    enum ug_type type;
} known_types[] = {
    {"float", UG_FLOAT}, {"double", UG_DOUBLE},
    {"int", UG_INT32},   {"uint", UG_UINT32},
    {"char", UG_INT8},   {"uchar", UG_UINT8},
    {"short", UG_INT16}, {"ushort", UG_UINT16},
    {"long", UG_INT64},  {"ulong", UG_UINT64},
    {"bool", UG_UINT8},  {"_Bool", UG_UINT8},
    {"__half", UG_HALF}, {"__nv_bfloat16", UG_BFLOAT16},
};

static void name_known_types(struct ug_tokens *tokens)
{
    for (size_t k = 0; k < UG_COUNT(known_types); k++) {
        name_type(tokens, known_types[k].name, (struct shape){known_types[k].type, 1});
        for (int lanes = 2; lanes <= 4; lanes++)
            name_type(tokens, ug_format(tokens->arena, "%s%d", known_types[k].name, lanes),
                      (struct shape){known_types[k].type, lanes});
    }
}

/* The type that the specifiers in [first, last] name. */
static struct shape shape_of(const struct ug_tokens *tokens, int first, int last)
{
    struct shape shape = {
        ug_find(tokens, first, last, "unsigned signed") ? UG_INT32 : UG_TYPE_COUNT, 1};
    for (int at = first; at <= last; at++) {
        if (ug_is(tokens, at, "<"))
            return (struct shape){UG_TYPE_COUNT, 1};
        if (ug_token(tokens, at)->word->value &&
            (!ug_is(tokens, at, "int") || shape.type == UG_TYPE_COUNT))
            shape = *(const struct shape *)ug_token(tokens, at)->word->value;
    }
    if (ug_find(tokens, first, last, "unsigned") && shape.type <= UG_INT64)
        shape.type += UG_UINT8 - UG_INT8;
    return shape;
}

/* Has no fields unless every member is a plain number. */
static struct shape struct_shape(struct ug_tokens *tokens, int brace)
{
    struct shape shape = {UG_TYPE_COUNT, 1}, opaque = shape;
    for (int at = brace + 1; at < ug_group_end(tokens, brace);) {
        struct ug_declaration members = ug_read_local(tokens, at);
        struct shape member = shape_of(tokens, at, members.name - 1);
        if (members.kind != UG_DECLARES_VARIABLES || member.type == UG_TYPE_COUNT ||
            member.lanes > 1 || ug_find(tokens, at, members.last, "* [ ( : static"))
            return opaque;
        UG_EACH (declarator, members.declarators)
            UG_PUSH(tokens->arena, shape.fields,
                    (struct ug_field){ug_spelling(tokens, declarator->name), member.type});
        at = members.last + 1;
    }
    return shape;
}

static void learn_type(struct ug_tokens *tokens, const struct ug_declaration *declaration)
{
    int start = declaration->start, last = declaration->last;
    int key = ug_find(tokens, start, start + 1, "struct");
    int brace =
        key && declaration->origin == UG_FROM_USER ? ug_find(tokens, key + 1, key + 2, "{") : 0;
    if (brace == key + 2)
        name_type(tokens, ug_spelling(tokens, key + 1), struct_shape(tokens, brace));
    if (ug_is(tokens, start, "using") && ug_is(tokens, start + 2, "=") &&
        !ug_find(tokens, start, last, "*"))
        name_type(tokens, ug_spelling(tokens, start + 1), shape_of(tokens, start + 3, last));
    if (!ug_is(tokens, start, "typedef") || ug_token(tokens, declaration->name)->word->value ||
        ug_is(tokens, declaration->name - 1, "*"))
        return;
    if (brace || !ug_find(tokens, start, last, "{ [ ("))
        name_type(tokens, ug_spelling(tokens, declaration->name),
                  brace ? struct_shape(tokens, brace)
                        : shape_of(tokens, start, declaration->name - 1));
}

/* A pointer that is handed on may be both read and written. */
static void find_uses(const struct ug_tokens *tokens, const struct ug_declaration *function,
                      struct ug_parameter *parameter, bool is_const)
{
    for (int at = function->body; at < function->last; at++) {
        if (!ug_is(tokens, at, parameter->name) || ug_is_member(tokens, at))
            continue;
        int last = at;
        while (ug_is(tokens, last + 1, "[ . ->"))
            last = ug_is(tokens, last + 1, "[") ? ug_group_end(tokens, last + 1) : last + 2;
        bool is_dereferenced =
            last > at || (ug_is(tokens, at - 1, "*") && !ug_ends_operand(tokens, at - 2));
        bool is_element =
            is_dereferenced && !(ug_is(tokens, at - 1, "&") && !ug_ends_operand(tokens, at - 2));
        parameter->is_read |= !is_element || !ug_is(tokens, last + 1, "=");
        parameter->is_written |=
            !is_const && (!is_element || ug_is(tokens, last + 1, "= += -= *= /= ++ -- |= &= ^="));
    }
}

/* `float a[4][8]` is cast as `float (*)[8]`. */
static const char *spell_type(struct ug_tokens *tokens, int first, int name, int last)
{
    struct ug_writer out = {tokens->arena};
    bool is_array = ug_is(tokens, name + 1, "[");
    for (int at = first; at <= last; at++) {
        if (at == name && is_array) {
            at = ug_group_end(tokens, at + 1);
            ug_put(&out, at < last ? " (*)" : " *");
        } else if (at != name && !ug_is(tokens, at, "restrict __restrict __restrict__ &")) {
            ug_putf(&out, "%s%s",
                    out.length && (ug_is(tokens, at, "*") ||
                                   (ug_is_name(tokens, at) && ug_is_name(tokens, at - 1)))
                        ? " "
                        : "",
                    ug_current_name(tokens, at));
        }
    }
    return ug_written(&out);
}

static struct ug_parameter
read_parameter(struct ug_tokens *tokens, const struct ug_declaration *function, int first, int last)
{
    last = UG_MIN(last, ug_skip_to(tokens, first, "=") - 1);
    int bound = ug_find(tokens, first, last, "["), name = bound ? bound - 1 : last;
    name -= ug_is(tokens, name, ")");
    if (name == first || !ug_is_name(tokens, name) || ug_has_fact(tokens, name, UG_TYPE_NAME))
        name = last + 1;
    struct shape shape = shape_of(tokens, first, name - 1);
    int star = ug_find(tokens, first, name, "*");
    struct ug_parameter parameter = {name > last ? "unnamed" : ug_spelling(tokens, name),
                                     spell_type(tokens, first, name, last), shape.type, shape.lanes,
                                     .is_pointer = star || bound};
    bool is_indirect =
        star && (ug_find(tokens, star + 1, name, "*") || ug_is(tokens, name + 1, "["));
    if (is_indirect || (!parameter.is_pointer && shape.lanes > 1))
        parameter.type = UG_TYPE_COUNT;
    for (size_t k = 0; parameter.is_pointer && !is_indirect && k < shape.fields.count; k++)
        UG_PUSH(tokens->arena, parameter.fields, shape.fields.items[k]);
    parameter.needs_cast = shape.lanes > 1 || shape.fields.count ||
                           strpbrk(parameter.spelling, "[") ||
                           ug_find(tokens, first, name - 1, "char bool _Bool long");
    find_uses(tokens, function, &parameter, ug_find(tokens, first, star ? star : name, "const"));
    return parameter;
}

/* Chooses each template argument, and replaces the parameter's name by it within the function. */
static const char *instantiate(struct ug_tokens *tokens, const struct ug_declaration *function)
{
    struct ug_writer name = {tokens->arena};
    ug_putf(&name, "%s%s", function->scope, ug_spelling(tokens, function->name));
    int close = function->is_template ? ug_angle_end(tokens, function->first + 1) : 0;
    for (int at = function->first + 1; at < close; at = ug_skip_to(tokens, at + 1, ", >")) {
        bool is_type = ug_is(tokens, at + 1, "typename class");
        ug_putf(&name, "%s%s", ug_is(tokens, at, "<") ? "<" : ", ",
                is_type                         ? "float"
                : ug_is(tokens, at + 1, "bool") ? "true"
                                                : "32");
        if (is_type && ug_is_name(tokens, at + 2))
            name_type(tokens, ug_spelling(tokens, at + 2), (struct shape){UG_FLOAT, 1});
        for (int use = function->parameters; is_type && use < function->body; use++)
            if (ug_token(tokens, use)->word == ug_token(tokens, at + 2)->word)
                ug_replace(tokens, use, "float");
    }
    ug_put(&name, close ? ">" : "");
    return name.text;
}

static int parameter_end(const struct ug_tokens *tokens, int at)
{
    for (;; at = UG_MAX(at, ug_angle_end(tokens, at))) {
        at = ug_skip_to(tokens, at + 1, ", <");
        if (!ug_is(tokens, at, "<"))
            return at;
    }
}

static struct ug_signature read_signature(struct ug_tokens *tokens,
                                          const struct ug_declaration *function)
{
    struct ug_signature signature = {instantiate(tokens, function), function->spaces & UG_IS_KERNEL,
                                     .dimensions = 1};
    signature.returns_number =
        !ug_specifier(tokens, function, "void *") &&
        shape_of(tokens, function->start, function->name - 1).type != UG_TYPE_COUNT;
    for (int at = function->parameters, end; ug_is(tokens, at, "( ,"); at = end) {
        end = parameter_end(tokens, at);
        if (end > at + 1 + ug_is(tokens, at + 1, "void"))
            UG_PUSH(tokens->arena, signature.parameters,
                    read_parameter(tokens, function, at + 1, end - 1));
    }
    for (int at = function->body; at < function->last; at++) {
        signature.has_dynamic_shared |= ug_is(tokens, at, "extern");
        if (ug_is(tokens, at, "threadIdx blockIdx") && ug_is(tokens, at + 2, "y z"))
            signature.dimensions = UG_MAX(signature.dimensions, ug_is(tokens, at + 2, "z") ? 3 : 2);
    }
    return signature;
}

static bool make_text(struct ug_workshop *shop, const void *driver, struct ug_error *err)
{
    const char *text = ug_preprocess(shop, driver, false, err);
    return text && ug_save(shop->arena, shop->folder, "text", text, err);
}

bool ug_read_signatures(struct ug_arena *arena, const struct ug_toolchain *tools,
                        const struct ug_code *code, struct ug_signatures *signatures,
                        struct ug_error *err)
{
    struct ug_code idle = *code;
    idle.run = "";
    idle.run_place = (struct ug_place){"/dev/null", 1};
    struct ug_job nothing = {0};
    struct ug_build build = {tools, &idle, &nothing, {ug_now() + READING_SECONDS}};
    struct ug_driver driver;
    if (!ug_driver_make(arena, &build, UG_FOR_HOST, &driver, err))
        return false;
    struct ug_recipe recipe = ug_driver_recipe(arena, &driver, "signatures");
    recipe.make = make_text;
    const char *folder = ug_cached(arena, &recipe, err),
               *text = folder ? ug_load(arena, folder, "text", err) : NULL;
    if (!text)
        return false;
    struct ug_tokens tokens;
    ug_tokenize(&tokens, arena, ug_true_quoted_paths(arena, code->root, text), tools->home);
    struct ug_declarations declarations = ug_split(&tokens);
    name_known_types(&tokens);
    *signatures = (struct ug_signatures){0};
    UG_EACH (declaration, declarations) {
        if (declaration->in_class)
            continue;
        if (declaration->kind == UG_DECLARES_OTHER)
            learn_type(&tokens, declaration);
        else if (declaration->body && declaration->origin == UG_FROM_USER &&
                 !declaration->is_operator && declaration->spaces != UG_ON_DEVICE &&
                 !ug_is_member(&tokens, declaration->name) &&
                 !ug_starts_with(ug_spelling(&tokens, declaration->name), "__ulp_"))
            UG_PUSH(arena, *signatures, read_signature(&tokens, declaration));
    }
    return true;
}
