#include "gpu/signatures.h"

#include <string.h>

#include "gpu/driver.h"
#include "gpu/paths.h"
#include "gpu/source/shapes.h"

enum { READING_SECONDS = 120 };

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

/* A parameter may have the name of some type, as in `int rank`. */
static bool ends_type(const struct ug_tokens *tokens, int at)
{
    return ug_has_fact(tokens, at, UG_TYPE_NAME) &&
           (ug_is(tokens, at,
                  "int long short char unsigned signed bool _Bool float double const") ||
            ug_is(tokens, at - 1, "const volatile struct class union enum typename ::"));
}

/* NULL unless the type in [first, last] is a vector of plain elements, or a reference to one. */
static const struct ug_parameter *element_of(struct ug_tokens *tokens, int first, int last)
{
    int name = ug_find(tokens, first, last, "vector");
    int close = name && ug_is(tokens, name + 1, "<") ? ug_angle_end(tokens, name + 1) : 0;
    if (!close || ug_find(tokens, first, name, "<") ||
        ug_find(tokens, name + 2, last, "< , * bool"))
        return NULL;
    struct ug_shape shape = ug_shape_of(tokens, name + 2, close - 1);
    struct ug_parameter element = {
        NULL,
        ug_format(tokens->arena, "%s *", spell_type(tokens, name + 2, close, close - 1)),
        shape.type,
        shape.lanes,
        .is_pointer = true,
        .shape = ug_copy(tokens->arena, &shape, sizeof shape)};
    return ug_copy(tokens->arena, &element, sizeof element);
}

static struct ug_parameter
read_parameter(struct ug_tokens *tokens, const struct ug_declaration *function, int first, int last)
{
    last = UG_MIN(last, ug_skip_to(tokens, first, "=") - 1);
    int bound = ug_find(tokens, first, last, "["), name = bound ? bound - 1 : last;
    name -= ug_is(tokens, name, ")");
    if (name == first || !ug_is_name(tokens, name) || ends_type(tokens, name))
        name = last + 1;
    struct ug_shape shape = ug_shape_of(tokens, first, name - 1);
    int star = ug_find(tokens, first, name, "*");
    struct ug_parameter parameter = {name > last ? "unnamed" : ug_spelling(tokens, name),
                                     spell_type(tokens, first, name, last), shape.type, shape.lanes,
                                     .is_pointer = star || bound};
    parameter.element = element_of(tokens, first, name - 1);
    bool is_indirect =
        star && (ug_find(tokens, star + 1, name, "*") || ug_is(tokens, name + 1, "["));
    if (is_indirect || (!parameter.is_pointer && shape.lanes > 1))
        parameter.type = UG_TYPE_COUNT;
    if (!is_indirect)
        parameter.shape = ug_copy(tokens->arena, &shape, sizeof shape);
    for (size_t k = 0; parameter.is_pointer && !is_indirect && k < shape.fields.count; k++)
        UG_PUSH(tokens->arena, parameter.fields, shape.fields.items[k]);
    parameter.needs_cast = shape.lanes > 1 || shape.fields.count ||
                           strpbrk(parameter.spelling, "[") ||
                           ug_find(tokens, first, name - 1, "char bool _Bool long");
    find_uses(tokens, function, &parameter, ug_find(tokens, first, star ? star : name, "const"));
    return parameter;
}

/* What follows the `<` of the instance that has this name; or NULL. */
static const char *template_arguments(struct ug_strings instances, const char *name)
{
    UG_EACH (instance, instances)
        if (ug_starts_with(*instance, name) && (*instance)[strlen(name)] == '<')
            return *instance + strlen(name) + 1;
    return NULL;
}

static const char *take_argument(struct ug_arena *arena, const char **rest)
{
    const char *start = *rest + strspn(*rest, " "), *at = start;
    for (int depth = 0; *at && (depth || !strchr(",>", *at)); at++)
        depth += !!strchr("<(", *at) - !!strchr(">)", *at);
    *rest = at + (*at == ',');
    return ug_strndup(arena, start, (size_t)(at - start));
}

/* Chooses each template argument, and replaces the parameter's name by it within the function. */
static const char *instantiate(struct ug_tokens *tokens, const struct ug_declaration *function,
                               struct ug_strings instances)
{
    struct ug_writer name = {tokens->arena};
    const char *bare = ug_spelling(tokens, function->name);
    const char *given = template_arguments(instances, bare), *rest = given;
    ug_putf(&name, "%s%s", function->scope, bare);
    int close = function->is_template ? ug_angle_end(tokens, function->first + 1) : 0;
    if (close && given)
        ug_putf(&name, "<%s", given);
    for (int at = function->first + 1; at < close; at = ug_skip_to(tokens, at + 1, ", >")) {
        bool is_type = ug_is(tokens, at + 1, "typename class");
        const char *argument = given                           ? take_argument(tokens->arena, &rest)
                               : is_type                       ? "float"
                               : ug_is(tokens, at + 1, "bool") ? "true"
                                                               : "32";
        if (!given)
            ug_putf(&name, "%s%s", ug_is(tokens, at, "<") ? "<" : ", ", argument);
        int own = ug_skip_to(tokens, at + 1, ", > =") - 1;
        if (own < at + 2 || !ug_is_name(tokens, own))
            continue;
        if (is_type)
            ug_name_type(tokens, ug_spelling(tokens, own), ug_shape_named(tokens, argument));
        for (int use = function->parameters; use < function->body; use++)
            if (ug_token(tokens, use)->word == ug_token(tokens, own)->word)
                ug_replace(tokens, use, argument);
    }
    ug_put(&name, close && !given ? ">" : "");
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
                                          const struct ug_declaration *function,
                                          struct ug_strings instances)
{
    struct ug_signature signature = {instantiate(tokens, function, instances),
                                     function->spaces & UG_IS_KERNEL, .dimensions = 1};
    signature.returns_number =
        !ug_specifier(tokens, function, "void *") &&
        ug_shape_of(tokens, function->start, function->name - 1).type != UG_TYPE_COUNT;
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

static void read_variables(struct ug_tokens *tokens, const struct ug_declaration *declaration,
                           struct ug_signatures *signatures)
{
    struct ug_shape shape = ug_shape_of(tokens, declaration->start, declaration->name - 1);
    UG_EACH (declarator, declaration->declarators) {
        const char *name = ug_spelling(tokens, declarator->name);
        struct ug_parameter variable = {name,
                                        ug_format(tokens->arena, "%s%s", declaration->scope, name)};
        if (!ug_specifier(tokens, declaration, "*") && !ug_is(tokens, declarator->name - 1, "*"))
            variable.shape = ug_copy(tokens->arena, &shape, sizeof shape);
        UG_PUSH(tokens->arena, signatures->variables, variable);
    }
}

static struct ug_strings preprocessor(struct ug_arena *arena, const struct ug_driver *driver)
{
    const struct ug_toolchain *tools = driver->build->tools;
    if (driver->language == UG_LANGUAGE_CUDA)
        return ug_nvcc_command(arena, tools, &driver->flags);
    struct ug_strings command = {0};
    if (driver->language == UG_LANGUAGE_C)
        UG_ADD(arena, &command, tools->gcc, "-w", "-x", "c");
    else
        UG_ADD(arena, &command, tools->gxx, "-w", "-x", "c++", ug_cxx_standard(arena, driver, "c"));
    ug_strings_join(arena, &command, driver->flags.preprocessor);
    UG_ADD(arena, &command, "-idirafter", ug_format(arena, "%sinclude", tools->home));
    return command;
}

static bool make_text(struct ug_workshop *shop, const void *context, struct ug_error *err)
{
    const struct ug_driver *driver = context;
    struct ug_arena *arena = shop->arena;
    const char *source = ug_save(arena, shop->scratch, "driver.cu", driver->text, err);
    struct ug_strings command = preprocessor(arena, driver);
    UG_ADD(arena, &command, "-E", "-o", ug_format(arena, "%s/text", shop->folder), source);
    return source && ug_compile(shop, command, NULL, err);
}

bool ug_read_signatures(struct ug_arena *arena, const struct ug_toolchain *tools,
                        const struct ug_code *code, struct ug_strings instances,
                        struct ug_signatures *signatures, struct ug_error *err)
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
    ug_name_known_types(&tokens);
    *signatures = (struct ug_signatures){0};
    UG_EACH (declaration, declarations) {
        if (declaration->in_class)
            continue;
        signatures->has_main |=
            declaration->body && ug_is(&tokens, declaration->name, "__ulp_main");
        if (declaration->kind == UG_DECLARES_OTHER)
            ug_learn_type(&tokens, declaration);
        else if (declaration->kind == UG_DECLARES_VARIABLES && declaration->spaces &&
                 declaration->origin == UG_FROM_USER)
            read_variables(&tokens, declaration, signatures);
        else if (declaration->body && declaration->origin == UG_FROM_USER &&
                 !declaration->is_operator && declaration->spaces != UG_ON_DEVICE &&
                 !ug_is_member(&tokens, declaration->name) &&
                 !ug_starts_with(ug_spelling(&tokens, declaration->name), "__ulp_"))
            UG_PUSH(arena, *signatures, read_signature(&tokens, declaration, instances));
    }
    return true;
}
