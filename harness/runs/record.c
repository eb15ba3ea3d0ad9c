/* harness/runs/record.c: one walk over a run both writes and reads it. Each structure is stored as
 * it lies in memory, followed by whatever its pointers lead to; a stored pointer only says whether
 * anything follows. */
#include "harness/runs/record.h"

#include <sys/stat.h>

#include "base/file.h"

struct stream {
    FILE *file;
    struct ug_arena *arena; /* NULL when writing */
    size_t left;            /* bytes still to read */
    bool broken;
};

/* Returns where the items are: as before when writing, a fresh copy when reading. */
static void *transfer(struct stream *stream, const void *items, size_t count, size_t size)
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

#define TRANSFER(stream, pointer, count)                                                           \
    ((pointer) = transfer(stream, pointer, count, sizeof *(pointer)))

static void transfer_text(struct stream *stream, const char **text)
{
    size_t length = *text && !stream->arena ? strlen(*text) : 0;
    const size_t *stored = transfer(stream, &length, 1, sizeof length);
    *text = stored ? transfer(stream, *text, *stored, 1) : NULL;
}

static void transfer_constants(struct stream *stream, struct ug_constants *constants)
{
    TRANSFER(stream, constants->items, constants->count);
    UG_EACH (constant, *constants) {
        transfer_text(stream, &constant->text);
        transfer_text(stream, &constant->place.file);
    }
}

static struct ug_run transfer_run(struct stream *stream, const struct ug_run *from,
                                  size_t output_count)
{
    struct ug_run run = {.outputs = from->outputs,
                         .facts = from->facts,
                         .activity = from->activity,
                         .constants = from->constants,
                         .derived = from->derived,
                         .losses = from->losses};
    const struct ug_run *stored = transfer(stream, &run, 1, sizeof run);
    run = stored ? *stored : (struct ug_run){0};
    TRANSFER(stream, run.outputs, output_count);
    for (size_t k = 0; run.outputs && k < output_count && !stream->broken; k++) {
        struct ug_array *array = &run.outputs[k];
        stream->broken = array->type >= UG_TYPE_COUNT;
        array->data = transfer(stream, array->data, array->count,
                               stream->broken ? 1 : ug_types[array->type].size);
        TRANSFER(stream, array->tail, array->count);
        TRANSFER(stream, array->scale, array->count);
        TRANSFER(stream, array->flags, array->count);
    }
    TRANSFER(stream, run.activity.items, run.activity.count);
    transfer_constants(stream, &run.constants);
    transfer_constants(stream, &run.derived);
    TRANSFER(stream, run.losses.items, run.losses.count);
    UG_EACH (loss, run.losses)
        transfer_text(stream, &loss->file);
    return run;
}

struct writing {
    const struct ug_run *run;
    size_t output_count;
};

static void write_run(FILE *out, const void *context)
{
    const struct writing *writing = context;
    transfer_run(&(struct stream){out}, writing->run, writing->output_count);
}

bool ug_record_write(const char *path, const struct ug_run *run, size_t output_count,
                     struct ug_error *err)
{
    return ug_file_write(path, write_run, &(struct writing){run, output_count}, err);
}

bool ug_record_read(const char *path, struct ug_run *run, size_t output_count)
{
    struct ug_arena arena = {0};
    struct stream stream = {fopen(path, "rbe"), &arena};
    if (!stream.file)
        return false;
    struct stat info;
    stream.left = fstat(fileno(stream.file), &info) == 0 ? (size_t)info.st_size : 0;
    struct ug_run read = transfer_run(&stream, &(struct ug_run){0}, output_count);
    fclose(stream.file);
    if (stream.broken || stream.left || !read.outputs) {
        ug_arena_free(&arena);
        return false;
    }
    *run = read;
    run->arena = arena;
    return true;
}
