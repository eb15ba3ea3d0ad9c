/* gpu/setup.c: a case's `setup`, which fills buffers with the user's own initialisers. */
#include <string.h>

#include "gpu/gpu.h"
#include "gpu/source/tokens.h"

/* The side's job with every buffer on the host, and the bytes of those that `setup` names as
 * outputs. */
static struct ug_job setup_job(struct ug_arena *arena, const struct ug_job *side, const char *run)
{
    struct ug_tokens tokens;
    ug_tokenize(&tokens, arena, run, NULL);
    struct ug_job job = {0};
    UG_EACH (param, side->params)
        UG_PUSH(arena, job.params, *param);
    UG_EACH (buffer, side->buffers) {
        if (ug_find(&tokens, 1, tokens.count, buffer->name))
            UG_PUSH(arena, job.outputs,
                    (struct ug_view){job.buffers.count, UG_UINT8, 0, 1,
                                     buffer->count * buffer->element_size});
        UG_PUSH(arena, job.buffers, *buffer)->on_host = true;
    }
    return job;
}

/* Values of `type`, `stride` bytes apart. */
struct column {
    char *bytes;
    enum ug_type type;
    size_t stride;
};

static struct column column_of(const struct ug_buffer *buffer, void *bytes, size_t field)
{
    if (!buffer->fields.count)
        return (struct column){bytes, buffer->type, buffer->element_size};
    const struct ug_field *own = &buffer->fields.items[field];
    return (struct column){(char *)bytes + own->offset, own->type, buffer->element_size};
}

static void convert(struct column to, struct column from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, from.bytes + i * from.stride, (size_t)ug_types[from.type].size);
        double value = ug_array_at(&(struct ug_array){from.type, 1, &bits}, 0);
        if (to.type != from.type && ug_is_float(to.type))
            bits = ug_encode(to.type, value, 0, UG_NEAREST);
        else if (ug_is_float(from.type) ? to.type != from.type : ug_types[from.type].size < 8)
            bits = value > -0x1p63 && value < 0x1p63 ? (uint64_t)(int64_t)value : 0;
        memcpy(to.bytes + i * to.stride, &bits, (size_t)ug_types[to.type].size);
    }
}

/* There and back again leaves both sides with the values of the narrower type. */
static void share(struct ug_arena *arena, struct ug_buffer *filled, void *bytes,
                  struct ug_buffer *other)
{
    void *copy = ug_alloc(arena, other->count * other->element_size);
    for (size_t field = 0; field < UG_MAX(filled->fields.count, 1); field++) {
        convert(column_of(other, copy, field), column_of(filled, bytes, field), filled->count);
        convert(column_of(filled, bytes, field), column_of(other, copy, field), filled->count);
    }
    other->bytes = copy;
}

static bool run_with(struct ug_arena *arena, const struct ug_setup *setup, int side,
                     struct ug_error *err)
{
    struct ug_code code = setup->sides[side];
    code.run = setup->run;
    code.run_place = setup->place;
    struct ug_job job = setup_job(arena, &setup->jobs[side], setup->run);
    struct ug_native_run run;
    if (!ug_native_run(arena, &(struct ug_build){setup->tools, &code, &job, setup->deadline},
                       &(struct ug_native_options){.repeat = 1}, &run, err))
        return false;
    if (run.end != UG_NATIVE_FINISHED)
        return ug_fail(err, run.end == UG_NATIVE_TIMED_OUT ? UG_CAUSE_LIMIT : UG_CAUSE_CASE,
                       run.place.file ? run.place : setup->place, "`setup` did not finish: %s",
                       run.message);
    for (size_t k = 0; k < job.outputs.count; k++) {
        size_t index = job.outputs.items[k].buffer;
        struct ug_buffer *filled = &setup->jobs[side].buffers.items[index];
        filled->bytes = run.outputs[k].data;
        if (setup->count == 2)
            share(arena, filled, run.outputs[k].data, &setup->jobs[!side].buffers.items[index]);
    }
    return true;
}

bool ug_native_setup(struct ug_arena *arena, const struct ug_setup *setup, struct ug_error *err)
{
    if (run_with(arena, setup, setup->count - 1, err))
        return true;
    if (setup->count < 2 || err->cause != UG_CAUSE_COMPILE)
        return false;
    struct ug_error with_port;
    if (run_with(arena, setup, 0, &with_port))
        return true;
    if (with_port.cause != UG_CAUSE_COMPILE)
        *err = with_port;
    return false;
}
