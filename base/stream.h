/* base/stream.h: one walk over a structure both writes and reads it, for the same build of ulpgate.
 *
 * Each structure is stored as it lies in memory, followed by whatever its pointers lead to; a
 * stored pointer only says whether anything follows. */
#pragma once
#include <stdio.h>

#include "base/error.h"

struct ug_stream {
    FILE *file;
    struct ug_arena *arena; /* NULL when writing */
    size_t left;            /* bytes still to read */
    bool broken;
};

/* `walk` is given a copy of the `size` bytes at `root`, and transfers what they point to. */
bool ug_stream_write(const char *path, const void *root, size_t size,
                     void (*walk)(struct ug_stream *stream, void *root), struct ug_error *err);
/* False if the file is missing, cut short or too long. */
bool ug_stream_read(struct ug_arena *arena, const char *path, void *root, size_t size,
                    void (*walk)(struct ug_stream *stream, void *root));

/* Returns where the items are: as before when writing, a fresh copy when reading. */
void *ug_transfer(struct ug_stream *stream, const void *items, size_t count, size_t size);
#define UG_TRANSFER(stream, pointer, count)                                                        \
    ((pointer) = ug_transfer(stream, pointer, count, sizeof *(pointer)))
#define UG_TRANSFER_LIST(stream, list)                                                             \
    (UG_TRANSFER(stream, (list).items, (list).count), (list).capacity = (list).count)
/* For a reader that is a child of the writer: what ug_alloc_shared made is not written at all. */
const void *ug_transfer_shared(struct ug_stream *stream, const void *items, size_t count,
                               size_t size);
void ug_transfer_text(struct ug_stream *stream, const char **text);
