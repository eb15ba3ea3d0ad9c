/* base/file.h: files that are read whole, and written whole or not at all. */
#pragma once
#include <stdio.h>

#include "base/error.h"

/* The file's bytes and a closing NUL, or NULL. A file over `limit` bytes is refused unread.
 * `size` may be NULL. */
char *ug_file_read(struct ug_arena *arena, const char *path, size_t limit, size_t *size,
                   struct ug_error *err);

/* Calls `write` on a temporary file beside `path`, which it replaces only if every byte reached
 * the disk. A device or pipe is written directly. */
bool ug_file_write(const char *path, void (*write)(FILE *out, const void *context),
                   const void *context, struct ug_error *err);

/* Absolute, with no link, "." or ".." in it. Like realpath -m, it needs no part to exist. */
const char *ug_canonical_path(struct ug_arena *arena, const char *path);

/* Like mkdir -p. */
bool ug_make_folders(const char *path, struct ug_error *err);
