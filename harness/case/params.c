/* harness/case/params.c: `params`, their sweeps, `small` and --set. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/case/loader.h"
#include "harness/case/text.h"

enum { MAX_VARIANTS = 10000 };

/* A signed C literal, of one of the four types that a param can have. */
static bool parse_value(const char *text, struct ug_param *param)
{
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        text = text[0] == 't' ? "1" : "0";
    union ug_number number;
    bool negative = text[0] == '-';
    const char *end = ug_literal_parse(text + (negative || text[0] == '+'), &param->type, &number);
    if (!end || *end)
        return false;
    long double value = ug_number_value(param->type, number);
    if (param->type == UG_UINT32 || param->type == UG_UINT64)
        param->type = UG_INT64;
    param->text = text;
    return ug_value_bits(param->type, negative ? -value : value, &param->bits);
}

static long double value_of(const struct ug_param *param)
{
    return ug_bits_value(param->type, param->bits);
}

/* Gives the param another value, spelt so that it keeps its type in `flags` too. */
static bool assign(struct ug_arena *arena, struct ug_param *param, const char *text)
{
    struct ug_param given = {param->name};
    if (!parse_value(text, &given))
        return false;
    if (given.type != param->type) {
        if (!ug_value_bits(param->type, value_of(&given), &given.bits))
            return false;
        int unsuffixed = (int)strlen(text) - (given.type == UG_FLOAT);
        const char *suffix = param->type == UG_FLOAT ? "f" : param->type == UG_INT64 ? "L" : "";
        if (!ug_is_float(param->type))
            text = ug_format(arena, "%" PRId64 "%s", (int64_t)given.bits, suffix);
        else if (!ug_is_float(given.type))
            text = ug_format(arena, "%.0Lf.0%s", ug_bits_value(param->type, given.bits), suffix);
        else
            text = ug_format(arena, "%.*s%s", unsuffixed, text, suffix);
        given.type = param->type;
        given.text = text;
        if (ug_is_float(param->type) && !parse_value(text, &given))
            return false;
    }
    *param = given;
    return true;
}

static const char *type_phrase(enum ug_type type)
{
    return type == UG_INT32   ? "an int"
           : type == UG_INT64 ? "a long"
           : type == UG_FLOAT ? "a float"
                              : "a double";
}

const char *ug_no_such_param(struct ug_loader *loader, const char *name)
{
    struct ug_guess guess = {name};
    const struct ug_yaml *params = ug_yaml_get(loader->top, "params");
    if (params)
        UG_EACH (known, params->children)
            ug_guess_offer(&guess, (*known)->key);
    return ug_format(loader->arena, "the case has no param '%s'%s", name,
                     ug_guess_hint(loader->arena, &guess));
}

static bool check_names(struct ug_loader *loader, const struct ug_yaml *params,
                        const struct ug_yaml *small)
{
    for (size_t k = 0; k < loader->choice->setting_count; k++) {
        const char *setting = loader->choice->settings[k];
        const char *name = ug_strndup(loader->arena, setting, strcspn(setting, "="));
        if (!strchr(setting, '=') || !ug_yaml_get(params, name))
            return ug_fail(loader->err, UG_CAUSE_CASE,
                           (struct ug_place){loader->loaded->path, params ? params->line : 0},
                           "--set %s: %s", setting,
                           strchr(setting, '=') ? ug_no_such_param(loader, name)
                                                : "expected NAME=VALUE");
    }
    if (small)
        UG_EACH (entry, small->children)
            if (!ug_yaml_get(params, (*entry)->key))
                return ug_reject(loader, *entry, "%s", ug_no_such_param(loader, (*entry)->key));
    return true;
}

/* The value of the last --set for this name, or NULL. */
static const char *setting_for(const struct ug_case_choice *choice, const char *name)
{
    size_t length = strlen(name);
    for (size_t k = choice->setting_count; k-- > 0;)
        if (strncmp(choice->settings[k], name, length) == 0 && choice->settings[k][length] == '=')
            return choice->settings[k] + length + 1;
    return NULL;
}

static size_t sweep_length(const struct ug_loader *loader, const struct ug_yaml *node)
{
    return setting_for(loader->choice, node->key) ? 1 : ug_item_count(node);
}

/* A literal, or an expression in the params above it, which stands for the literal of its value. */
static bool read_value(struct ug_loader *loader, const struct ug_yaml *node, struct ug_param *param)
{
    const char *text = "";
    if (!ug_want_text(loader, node, &text))
        return false;
    if (parse_value(text, param))
        return true;
    enum ug_type type;
    long double value;
    if (!ug_want_constant(loader, node, &type, &value))
        return false;
    text = ug_literal_spell(loader->arena, type, value);
    return parse_value(text, param) ||
           ug_reject(loader, node, "this is %s, which no int, long, float or double literal can be",
                     text);
}

/* Reads every value of a list, so that a bad one fails all of its variants alike. */
static bool read_param(struct ug_loader *loader, const struct ug_yaml *node, size_t pick,
                       struct ug_param *param)
{
    enum ug_type widest = UG_INT32;
    for (size_t k = 0; k < ug_item_count(node); k++) {
        struct ug_param item = {node->key};
        if (!read_value(loader, ug_item(node, k), &item))
            return false;
        widest = UG_MAX(widest, item.type);
        if (k == pick)
            *param = item;
    }
    const char *setting = setting_for(loader->choice, node->key);
    if (!setting)
        return true;
    param->type = widest;
    return assign(loader->arena, param, ug_strdup(loader->arena, setting)) ||
           ug_reject(loader, node, "--set %s=%s: the value must be %s, like the one here",
                     node->key, setting, type_phrase(widest));
}

/* A swept or set value that is already smaller stays: it was chosen to be examined. */
static bool shrink(struct ug_loader *loader, const struct ug_yaml *node, bool chosen,
                   struct ug_param *param)
{
    struct ug_param small = *param, given = {param->name};
    if (!node || !read_value(loader, node, &given))
        return !node;
    if (!assign(loader->arena, &small, given.text))
        return ug_reject(loader, node, "'%s' is not %s, as the param is", given.text,
                         type_phrase(param->type));
    if (!loader->loaded->lift || loader->choice->steering || small.bits == param->bits ||
        (chosen && value_of(param) < value_of(&small)))
        return true;
    loader->loaded->has_small = true;
    if (loader->choice->small) {
        *param = small;
        loader->resized = true;
    }
    return true;
}

static bool count_variants(struct ug_loader *loader, const struct ug_yaml *params)
{
    size_t count = 1;
    UG_EACH (node, params->children) {
        if (!ug_want_identifier(loader, *node))
            return false;
        if (strcmp((*node)->key, "i") == 0)
            return ug_reject(loader, *node, "'i' is the index in a fill; choose another name");
        if (ug_item_count(*node) == 0)
            return ug_reject(loader, *node, "the value is missing");
        count *= sweep_length(loader, *node);
        if (count > MAX_VARIANTS)
            return ug_reject(loader, params,
                             "the lists make more than the limit of %d combinations", MAX_VARIANTS);
    }
    loader->loaded->variant_count = count;
    return loader->choice->variant < count ||
           ug_reject(loader, params, "there is no combination %zu among the %zu",
                     loader->choice->variant, count);
}

bool ug_load_params(struct ug_loader *loader)
{
    struct ug_case *loaded = loader->loaded;
    const struct ug_yaml *params = ug_yaml_get(loader->top, "params");
    const struct ug_yaml *small = ug_yaml_get(loader->top, "small");
    if (!ug_want_map(loader, params, NULL) || !ug_want_map(loader, small, NULL) ||
        !check_names(loader, params, small))
        return false;
    if (!params || !count_variants(loader, params))
        return !params;
    /* The last list varies fastest, like the innermost of nested loops. */
    size_t period = loaded->variant_count;
    UG_EACH (node, params->children) {
        const char *name = (*node)->key, *label = loaded->variant_label;
        size_t length = UG_MAX(sweep_length(loader, *node), 1);
        bool chosen = length > 1 || setting_for(loader->choice, name);
        period /= length;
        struct ug_param param = {name};
        if (!read_param(loader, *node, loader->choice->variant / period % length, &param))
            return false;
        if (length > 1)
            loaded->variant_label = ug_format(loader->arena, "%s%s%s=%s", label ? label : "",
                                              label ? "," : "", name, param.text);
        loader->resized |= chosen;
        if (!shrink(loader, ug_yaml_get(small, name), chosen, &param))
            return false;
        for (int side = 0; side < UG_SIDE_COUNT; side++)
            UG_PUSH(loader->arena, loaded->jobs[side].params, param);
    }
    return true;
}
