/* base/shared.h: files that lie in memory, and that a child process opens by their path. Large
 * arrays pass through these without being copied, and without room on a disk. */
#pragma once
#include "base/arena.h"

/* Less is quicker to copy than to map. */
enum { UG_WORTH_SHARING = 1 << 18 };
/* Zeroes that follow shared bytes in their file, for loads of whole vectors and for text. */
enum { UG_SHARED_MARGIN = 64 };

/* The path of an empty one, which lasts as long as the arena. NULL if this system has none. */
const char *ug_memory_file(struct ug_arena *arena);

/* As ug_alloc, in a file of its own if that is worth it. */
void *ug_alloc_shared(struct ug_arena *arena, size_t size);
/* Of the file that starts with these very bytes; NULL if there is none. */
const char *ug_path_of_shared(const void *bytes, size_t size);

/* A copy, whose pages cost nothing until they are written. `offset` is that of a page, and the
 * margin is mapped too. NULL if it fails. */
void *ug_map_copy(struct ug_arena *arena, int descriptor, size_t offset, size_t size);
