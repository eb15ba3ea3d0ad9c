#include "reference/observe/names.h"

void ug_locate_thread(const struct ug_log *log, struct ug_thread thread, uint32_t block[3],
                      uint32_t index[3])
{
    ug_block_index(log->now->launch, thread.block, block);
    for (int axis = 0; axis < 3; axis++)
        index[axis] = log->now->launch->thread_index[axis][thread.index];
}

static const char *coordinates(struct ug_log *log, const uint32_t at[3], const uint32_t *sizes)
{
    if (at[2] || (sizes && sizes[2] > 1))
        return ug_format(&log->arena, "(%u, %u, %u)", at[0], at[1], at[2]);
    if (at[1] || (sizes && sizes[1] > 1))
        return ug_format(&log->arena, "(%u, %u)", at[0], at[1]);
    return ug_format(&log->arena, "%u", at[0]);
}

const char *ug_name_position(struct ug_log *log, const uint32_t block[3], const uint32_t index[3])
{
    return ug_format(&log->arena, "block %s, thread %s",
                     coordinates(log, block, log->now->launch ? log->now->launch->grid : NULL),
                     coordinates(log, index, log->now->launch ? log->now->launch->block : NULL));
}

void ug_note_thread(struct ug_log *log, struct ug_finding *finding, const char *label,
                    uint32_t site, struct ug_thread thread)
{
    uint32_t block[3], index[3];
    ug_locate_thread(log, thread, block, index);
    ug_finding_note(&log->run->arena, finding, label, ug_place_of(log->now, site), "%s",
                    ug_name_position(log, block, index));
}

void ug_blame_lane(struct ug_log *log, struct ug_finding *finding, uint32_t lane)
{
    if (!log->now->launch)
        return;
    finding->kernel = ug_strdup(&log->run->arena, log->now->launch->kernel->title);
    ug_locate_thread(log, ug_thread_now(log->now, lane), finding->block, finding->thread);
    ug_finding_note(&log->run->arena, finding, "in", ug_place_of(log->now, log->now->launch->site),
                    "%s, launch %lu", finding->kernel, log->now->launch->number);
}

const char *ug_name_area(struct ug_log *log, const struct ug_area *area)
{
    struct ug_place made = ug_place_of(log->now, area->site);
    if (area->object.name)
        return area->object.name;
    if (area->is_shared || area->is_local || !made.file)
        return area->is_shared  ? "shared memory"
               : area->is_local ? "a local variable"
                                : "an allocation";
    return ug_format(&log->arena, "the memory allocated at %s:%d", basename(made.file), made.line);
}

const char *ug_name_cell(struct ug_log *log, const struct ug_area *area, int64_t offset,
                         unsigned size, struct ug_finding *finding)
{
    const struct ug_object *object = &area->object;
    const struct ug_buffer *buffer = area->buffer;
    int64_t step = object->element_size ? object->element_size : size;
    int64_t index = offset >= 0 ? offset / step : (offset + 1) / step - 1;
    finding->buffer = ug_strdup(&log->run->arena, ug_name_area(log, area));
    finding->index = index;
    if (!object->name)
        return ug_format(&log->arena, "element %ld of %s", index, ug_name_area(log, area));
    if (!buffer && !offset && object->size == (uint64_t)step)
        return object->name;
    if (!buffer || buffer->shape.count < 2 || index < 0 || (size_t)index >= buffer->count)
        return ug_format(&log->arena, "%s[%ld]", object->name, index);
    const char *subscripts = "";
    for (size_t axis = buffer->shape.count; axis--; index /= (int64_t)buffer->shape.items[axis])
        subscripts = ug_format(&log->arena, "[%zu]%s", (size_t)index % buffer->shape.items[axis],
                               subscripts);
    return ug_format(&log->arena, "%s%s", object->name, subscripts);
}
