#include "gpu/paths.h"

#include <string.h>

#define CURRENT "/proc/self/cwd"

bool ug_is_plain_path(const char *path)
{
    return !strpbrk(path, "\"$`\\\n");
}

const char *ug_plain_path(struct ug_arena *arena, const char *root, const char *path)
{
    if (ug_is_plain_path(path))
        return path;
    struct ug_writer plain = {arena};
    ug_put(&plain, CURRENT);
    for (; *root == '/' && !(ug_starts_with(path, root) && strchr("/", path[strlen(root)]));
         root = ug_folder_of(arena, root))
        ug_put(&plain, "/..");
    ug_put(&plain, path + strlen(root));
    return plain.text;
}

char *ug_true_paths(struct ug_arena *arena, const char *root, const char *text)
{
    struct ug_writer out = {arena};
    for (const char *at; root && (at = strstr(text, CURRENT));) {
        ug_put_bytes(&out, text, (size_t)(at - text));
        const char *folder = root;
        for (text = at + strlen(CURRENT); ug_starts_with(text, "/../"); text += strlen("/.."))
            folder = ug_folder_of(arena, folder);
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
