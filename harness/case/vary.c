/* harness/case/vary.c: `vary`, the params that a search may change, and within what. */
#include <math.h>

#include "harness/case/loader.h"

static bool read_number(struct ug_loader *loader, const struct ug_yaml *node,
                        const struct ug_param *param, double *number)
{
    enum ug_type type;
    long double value;
    if (!ug_want_constant(loader, node, &type, &value))
        return false;
    uint64_t bits;
    *number = (double)value;
    if (!isfinite(*number))
        return ug_reject(loader, node, "expected a finite number");
    return ug_value_bits(param->type, value, &bits) ||
           ug_reject(loader, node, "%s holds whole numbers, and cannot be %g", param->name,
                     *number);
}

static bool read_range(struct ug_loader *loader, const struct ug_yaml *node,
                       const struct ug_param *param, struct ug_range *range)
{
    const struct ug_yaml *from = ug_yaml_get(node, "from"), *to = ug_yaml_get(node, "to"),
                         *step = ug_yaml_get(node, "step");
    if (!ug_want_map(loader, node, "from to step"))
        return false;
    if (!from || !to)
        return ug_reject(loader, node, "the key '%s' is missing, as in {from: 1, to: 128}",
                         from ? "to" : "from");
    if (!read_number(loader, from, param, &range->from) ||
        !read_number(loader, to, param, &range->to) ||
        (step && !read_number(loader, step, param, &range->step)))
        return false;
    if (step && range->step <= 0)
        return ug_reject(loader, step, "expected a step above 0");
    /* An end that names another param may cross its partner where that one is set or varied. */
    return range->from <= range->to || loader->resized ||
           ug_reject(loader, node, "'from' is %g, which is above 'to', %g", range->from, range->to);
}

static bool read_entry(struct ug_loader *loader, const struct ug_yaml *node)
{
    const struct ug_job *job = &loader->loaded->jobs[UG_PORT];
    struct ug_range range = {0};
    while (range.param < job->params.count &&
           strcmp(job->params.items[range.param].name, node->key) != 0)
        range.param++;
    if (range.param == job->params.count)
        return ug_reject(loader, node, "%s", ug_no_such_param(loader, node->key));
    const struct ug_param *param = &job->params.items[range.param];
    if (node->kind == UG_YAML_TEXT || ug_item_count(node) == 0)
        return ug_reject(loader, node,
                         "expected a range such as {from: 1, to: 128}, or a list of values");
    if (node->kind != UG_YAML_LIST && !read_range(loader, node, param, &range))
        return false;
    for (size_t k = 0; node->kind == UG_YAML_LIST && k < ug_item_count(node); k++)
        if (!read_number(loader, ug_item(node, k), param, UG_PUSH(loader->arena, range.values, 0)))
            return false;
    UG_PUSH(loader->arena, loader->loaded->ranges, range);
    return true;
}

bool ug_load_vary(struct ug_loader *loader)
{
    const struct ug_yaml *vary = ug_yaml_get(loader->top, "vary");
    loader->loaded->has_vary = vary;
    if (!vary || !ug_want_map(loader, vary, NULL))
        return !vary;
    UG_EACH (node, vary->children)
        if (!read_entry(loader, *node))
            return false;
    return true;
}
