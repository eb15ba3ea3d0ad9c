#include "base/stream.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"

void *ug_transfer(struct ug_stream *stream, const void *items, size_t count, size_t size)
{
    if (!items || stream->broken)
        return NULL;
    if (!stream->arena) {
        fwrite(items, size, count, stream->file);
        return (void *)items;
    }
    stream->broken = count > stream->left / size;
    void *copy = stream->broken ? NULL : ug_alloc(stream->arena, count * size + 1);
    stream->broken = !copy || fread(copy, size, count, stream->file) != count;
    stream->left -= count * size;
    return stream->broken ? NULL : copy;
}

void ug_transfer_text(struct ug_stream *stream, const char **text)
{
    size_t length = *text && !stream->arena ? strlen(*text) : 0;
    const size_t *stored = ug_transfer(stream, &length, 1, sizeof length);
    *text = stored ? ug_transfer(stream, *text, *stored, 1) : NULL;
}

struct walking {
    const void *root;
    size_t size;
    void (*walk)(struct ug_stream *stream, void *root);
};

static void write_all(FILE *out, const void *context)
{
    const struct walking *walking = context;
    struct ug_arena scratch = {0};
    struct ug_stream stream = {out};
    ug_transfer(&stream, walking->root, 1, walking->size);
    walking->walk(&stream, ug_copy(&scratch, walking->root, walking->size));
    ug_arena_free(&scratch);
}

bool ug_stream_write(const char *path, const void *root, size_t size,
                     void (*walk)(struct ug_stream *stream, void *root), struct ug_error *err)
{
    return ug_file_write(path, write_all, &(struct walking){root, size, walk}, err);
}

bool ug_stream_read(struct ug_arena *arena, const char *path, void *root, size_t size,
                    void (*walk)(struct ug_stream *stream, void *root))
{
    struct ug_stream stream = {fopen(path, "rbe"), arena};
    if (!stream.file)
        return false;
    struct stat info;
    stream.left = fstat(fileno(stream.file), &info) == 0 ? (size_t)info.st_size : 0;
    void *stored = ug_transfer(&stream, root, 1, size);
    if (stored)
        walk(&stream, stored);
    fclose(stream.file);
    if (!stored || stream.broken || stream.left)
        return false;
    memcpy(root, stored, size);
    return true;
}
