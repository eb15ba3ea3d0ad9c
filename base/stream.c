#include "base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/shared.h"

enum { PAGE = 4096 };

/* A large array starts a page, and has a margin after it. */
static size_t gap_before(const struct ug_stream *stream)
{
    return -(size_t)ftello(stream->file) % PAGE;
}

static void write_large(struct ug_stream *stream, const void *items, size_t bytes)
{
    static const char zeroes[PAGE];
    fwrite(zeroes, 1, gap_before(stream), stream->file);
    fwrite(items, 1, bytes, stream->file);
    fwrite(zeroes, 1, UG_SHARED_MARGIN, stream->file);
}

static void *read_bytes(struct ug_stream *stream, size_t bytes)
{
    void *copy = ug_alloc(stream->arena, bytes + 1);
    stream->left -= bytes;
    return fread(copy, 1, bytes, stream->file) == bytes ? copy : NULL;
}

/* Only a file in memory is mapped. One on a disk could be taken away. */
static void *read_large(struct ug_stream *stream, size_t bytes)
{
    size_t gap = gap_before(stream), whole = bytes + UG_SHARED_MARGIN;
    if (gap + whole > stream->left || fseeko(stream->file, (off_t)gap, SEEK_CUR) != 0)
        return NULL;
    stream->left -= gap;
    int descriptor = fileno(stream->file);
    struct stat info;
    void *copy =
        fstat(descriptor, &info) == 0 && !info.st_nlink && fcntl(descriptor, F_GET_SEALS) >= 0
            ? ug_map_copy(stream->arena, descriptor, (size_t)ftello(stream->file), bytes)
            : NULL;
    if (!copy)
        return read_bytes(stream, whole);
    stream->left -= whole;
    return fseeko(stream->file, (off_t)whole, SEEK_CUR) == 0 ? copy : NULL;
}

void *ug_transfer(struct ug_stream *stream, const void *items, size_t count, size_t size)
{
    if (!items || stream->broken)
        return NULL;
    bool is_large = count * size >= UG_WORTH_SHARING;
    if (!stream->arena) {
        if (is_large)
            write_large(stream, items, count * size);
        else
            fwrite(items, size, count, stream->file);
        return (void *)items;
    }
    void *copy = count > stream->left / size
                     ? NULL
                     : (is_large ? read_large : read_bytes)(stream, count * size);
    stream->broken = !copy;
    return copy;
}

const void *ug_transfer_shared(struct ug_stream *stream, const void *items, size_t count,
                               size_t size)
{
    const char *path = items && !stream->arena ? ug_path_of_shared(items, count * size) : NULL;
    const char **stored = ug_transfer(stream, &path, 1, sizeof path);
    if (stored)
        ug_transfer_text(stream, stored);
    if (!stored || !*stored)
        return ug_transfer(stream, items, count, size);
    if (!stream->arena)
        return items;
    int descriptor = open(*stored, O_RDONLY | O_CLOEXEC);
    items = descriptor < 0 ? NULL : ug_map_copy(stream->arena, descriptor, 0, count * size);
    if (descriptor >= 0)
        close(descriptor);
    stream->broken = !items;
    return items;
}

void ug_transfer_text(struct ug_stream *stream, const char **text)
{
    size_t length = *text && !stream->arena ? strlen(*text) : 0;
    const size_t *stored = ug_transfer(stream, &length, 1, sizeof length);
    *text = stored ? ug_transfer(stream, *text, *stored, 1) : NULL;
}

/* In place, since a reader knows a file that is cut short. */
bool ug_stream_write(const char *path, const void *root, size_t size,
                     void (*walk)(struct ug_stream *stream, void *root), struct ug_error *err)
{
    struct ug_arena scratch = {0};
    struct ug_stream stream = {fopen(path, "wbe")};
    if (stream.file) {
        ug_transfer(&stream, root, 1, size);
        walk(&stream, ug_copy(&scratch, root, size));
        stream.broken = ferror(stream.file) | fclose(stream.file);
    }
    int code = errno;
    ug_arena_free(&scratch);
    return (stream.file && !stream.broken) ||
           ug_fail(err, UG_CAUSE_MACHINE, (struct ug_place){path}, "cannot write: %s",
                   strerror(code));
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
