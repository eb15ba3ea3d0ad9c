/* gpu/paths.h: a case's files, named so that the names hold wherever the case lies.
 *
 * Compilers and native programs run in the case's root, and get its files as UG_ROOT/NAME.
 * So nothing in the cache knows the root, not even __FILE__, and a quote in the root's name does
 * not reach #include or the shell inside nvcc. Whatever the user sees goes through ug_true_paths.
 */
#pragma once
#include "base/text.h"

#define UG_ROOT "/proc/self/cwd"

bool ug_is_plain_path(const char *path);
/* By their names alone. */
bool ug_is_within(const char *folder, const char *path);
/* `name` itself, if it is absolute. */
const char *ug_path_from(struct ug_arena *arena, const char *folder, const char *name);
/* The folders in a variable such as CPATH, where an empty one is ".". */
struct ug_strings ug_path_variable(struct ug_arena *arena, const char *name);
/* With no link or `..` in it; or `path` itself, if there is no such file. */
const char *ug_resolved_path(struct ug_arena *arena, const char *path);

/* An absolute path outside `root` stays as it is, if it is plain: it need not move with the case.
 */
const char *ug_portable_path(struct ug_arena *arena, const char *root, const char *path);
/* For a file that moves with `root`, even if it lies outside. */
const char *ug_nearby_path(struct ug_arena *arena, const char *root, const char *path);
/* `text` with the paths that those two made named truly again. `root` may be NULL. */
char *ug_true_paths(struct ug_arena *arena, const char *root, const char *text);
/* The same, where the paths stand in string literals. */
char *ug_true_quoted_paths(struct ug_arena *arena, const char *root, const char *text);
