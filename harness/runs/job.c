#include "harness/runs/job.h"

#include <math.h>

static void nudge_values(char *bytes, size_t count, size_t stride, enum ug_type type)
{
    for (size_t i = 0; ug_is_float(type) && i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, bytes + i * stride, ug_types[type].size);
        double value = ug_decode(type, bits);
        if (isfinite(value) && value != rint(value))
            bytes[i * stride] ^= 1;
    }
}

static const struct ug_job *nudged(struct ug_arena *arena, struct ug_job job)
{
    job.params.items =
        ug_copy(arena, job.params.items, job.params.count * sizeof *job.params.items);
    job.buffers.items =
        ug_copy(arena, job.buffers.items, job.buffers.count * sizeof *job.buffers.items);
    UG_EACH (param, job.params)
        nudge_values((char *)&param->bits, 1, 0, param->type);
    UG_EACH (buffer, job.buffers) {
        if (!buffer->bytes)
            continue;
        char *bytes = ug_copy(arena, buffer->bytes, buffer->count * buffer->element_size);
        buffer->bytes = bytes;
        if (!buffer->fields.count)
            nudge_values(bytes, buffer->count, buffer->element_size, buffer->type);
        UG_EACH (field, buffer->fields)
            nudge_values(bytes + field->offset, buffer->count, buffer->element_size, field->type);
    }
    return ug_copy(arena, &job, sizeof job);
}

const struct ug_job *ug_job_of(struct ug_arena *arena, const struct ug_built *built,
                               const struct ug_request *request)
{
    const struct ug_job *job = &built->subject->jobs[request->side];
    return request->nudged_inputs ? nudged(arena, *job) : job;
}
