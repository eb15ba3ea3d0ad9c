/* gpu/paths.h: neither #include nor the shell inside nvcc can take a path with a quote in it.
 * Compilers run in the case's root, so such a path is given to them from the current folder. */
#pragma once
#include "gpu/writer.h"

bool ug_is_plain_path(const char *path);
/* `path` itself if it is plain; else the same file, named without what it shares with `root`. */
const char *ug_plain_path(struct ug_arena *arena, const char *root, const char *path);
/* `text` with the paths that ug_plain_path made named truly again. `root` may be NULL. */
char *ug_true_paths(struct ug_arena *arena, const char *root, const char *text);
/* The same, where the paths stand in string literals. */
char *ug_true_quoted_paths(struct ug_arena *arena, const char *root, const char *text);
