#include "gpu/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Another name for UG_ROOT, so that a `..` of ours can be told from one that the user wrote. */
#define OUTSIDE "/proc/thread-self/cwd"

bool ug_is_plain_path(const char *path)
{
    return !strpbrk(path, "\"$`\\\n");
}

bool ug_is_within(const char *folder, const char *path)
{
    return ug_starts_with(path, folder) && strchr("/", path[strlen(folder)]);
}

const char *ug_path_from(struct ug_arena *arena, const char *folder, const char *name)
{
    return *name == '/' ? name : ug_format(arena, "%s/%s", folder, name);
}

struct ug_strings ug_path_variable(struct ug_arena *arena, const char *name)
{
    struct ug_strings folders = {0};
    const char *value = getenv(name);
    char *rest = value && *value ? ug_strdup(arena, value) : NULL;
    for (const char *folder; (folder = strsep(&rest, ":"));)
        UG_ADD(arena, &folders, *folder ? folder : ".");
    return folders;
}

const char *ug_resolved_path(struct ug_arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? ug_strdup(arena, real) : path;
}

const char *ug_portable_path(struct ug_arena *arena, const char *root, const char *path)
{
    return root && (ug_is_within(root, path) || !ug_is_plain_path(path))
               ? ug_nearby_path(arena, root, path)
               : path;
}

const char *ug_nearby_path(struct ug_arena *arena, const char *root, const char *path)
{
    const char *start = ug_is_within(root, path) ? UG_ROOT : OUTSIDE;
    for (; *root == '/' && !ug_is_within(root, path); root = ug_folder_of(arena, root))
        start = ug_format(arena, "%s/..", start);
    return *root ? ug_format(arena, "%s%s", start, path + strlen(root)) : path;
}

char *ug_true_paths(struct ug_arena *arena, const char *root, const char *text)
{
    struct ug_writer out = {arena};
    for (const char *at; root && (at = strstr(text, "/proc/"));) {
        ug_put_bytes(&out, text, (size_t)(at - text));
        const char *folder = root;
        if (ug_starts_with(at, UG_ROOT))
            text = at + strlen(UG_ROOT);
        else if (ug_starts_with(at, OUTSIDE))
            for (text = at + strlen(OUTSIDE); ug_starts_with(text, "/../"); text += strlen("/.."))
                folder = ug_folder_of(arena, folder);
        else
            folder = "/", text = at + 1;
        ug_put(&out, folder);
    }
    ug_put(&out, text);
    return out.text;
}

char *ug_true_quoted_paths(struct ug_arena *arena, const char *root, const char *text)
{
    struct ug_writer literal = {arena};
    ug_put_quoted(&literal, root);
    return ug_true_paths(arena, ug_strndup(arena, literal.text + 1, literal.length - 2), text);
}
