/* harness/case/code.c: `port`, `original` and `setup`: sources, flags and host code. */
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "harness/case/flags.h"
#include "harness/case/loader.h"

static bool add_flags(struct ug_loader *loader, const struct ug_yaml *node, bool split,
                      struct ug_code *code)
{
    const char *text = "";
    if (!(node->kind == UG_YAML_TEXT && !*node->text) && !ug_want_text(loader, node, &text))
        return false;
    return ug_add_flags(loader->arena, code, text, split, &loader->loaded->jobs[UG_PORT],
                        loader->err) ||
           ug_blame(loader, node);
}

static bool read_arch(struct ug_loader *loader, const struct ug_yaml *node, const char **arch)
{
    if (!node || !ug_want_text(loader, node, arch))
        return !node;
    size_t digits = strncmp(*arch, "sm_", 3) == 0 ? strspn(*arch + 3, "0123456789") : 0;
    if (digits >= 2 && digits <= 3 && strlen(*arch) - 3 - digits <= 1 &&
        strchr("af", (*arch)[3 + digits]))
        return true;
    return ug_reject(loader, node, "expected a target such as sm_80, not '%s'", *arch);
}

static bool read_host_code(struct ug_loader *loader, const struct ug_yaml *node, const char **code,
                           struct ug_place *place)
{
    if (!node || !ug_want_text(loader, node, code))
        return !node;
    *code = node->code;
    *place = (struct ug_place){loader->loaded->path, node->code_line};
    return true;
}

/* The side's own value, or the one that the top level gives both. */
static const struct ug_yaml *inherited(const struct ug_yaml *side, const char *key)
{
    const struct ug_yaml *own = ug_yaml_get(side, key);
    return own ? own : ug_yaml_get(side->parent, key);
}

static bool read_side(struct ug_loader *loader, const struct ug_yaml *side, struct ug_code *code)
{
    if (!ug_want_map(loader, side, "source run flags arch confirm"))
        return false;
    const struct ug_yaml *sources = inherited(side, "source"), *flags = inherited(side, "flags");
    const struct ug_yaml *run = ug_yaml_get(side, "run");
    if (ug_item_count(sources) == 0 || !run)
        return ug_reject(loader, side, "the key '%s' is missing", run ? "source" : "run");
    for (size_t k = 0; k < ug_item_count(sources); k++) {
        const char *path = "";
        struct stat info;
        if (!ug_want_path(loader, ug_item(sources, k), &path))
            return false;
        if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
            return ug_reject(loader, ug_item(sources, k), "%s is not a file", path);
        UG_PUSH(loader->arena, code->files, path);
    }
    code->flags_place = (struct ug_place){loader->loaded->path, (flags ? flags : side)->line};
    code->shares_flags = !ug_yaml_get(side, "flags");
    for (size_t k = 0; flags && k < ug_item_count(flags); k++)
        if (!add_flags(loader, ug_item(flags, k), flags->kind != UG_YAML_LIST, code))
            return false;
    return read_arch(loader, inherited(side, "arch"), &code->arch) &&
           read_host_code(loader, run, &code->run, &code->run_place);
}

static bool read_root(struct ug_loader *loader, const struct ug_yaml *node)
{
    const char *path = "";
    if (!node || !ug_want_path(loader, node, &path))
        return !node;
    char resolved[PATH_MAX];
    struct stat info;
    if (!realpath(path, resolved) || stat(resolved, &info) != 0 || !S_ISDIR(info.st_mode))
        return ug_reject(loader, node, "%s is not a folder", path);
    return (loader->loaded->root = ug_strdup(loader->arena, resolved));
}

bool ug_load_code(struct ug_loader *loader)
{
    struct ug_case *loaded = loader->loaded;
    const struct ug_yaml *port = ug_yaml_get(loader->top, "port");
    const struct ug_yaml *original = ug_yaml_get(loader->top, "original");
    if (!port)
        return ug_reject(loader, loader->top, "the key 'port' is missing");
    if (!read_root(loader, ug_yaml_get(loader->top, "root")))
        return false;
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        loaded->code[side] =
            (struct ug_code){.root = loaded->root, .arch = "sm_90", .is_port = side == UG_PORT};
    loaded->has_original = original;
    return read_side(loader, port, &loaded->code[UG_PORT]) &&
           (!original || read_side(loader, original, &loaded->code[UG_ORIGINAL])) &&
           read_host_code(loader, ug_yaml_get(loader->top, "setup"), &loaded->setup,
                          &loaded->setup_place);
}
