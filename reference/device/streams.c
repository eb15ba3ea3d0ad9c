#include "reference/device/streams.h"

static void join(struct ug_arena *arena, struct ug_moment *into, struct ug_moment other)
{
    while (into->count < other.count)
        UG_PUSH(arena, *into, 0);
    for (size_t k = 0; k < other.count; k++)
        into->items[k] = UG_MAX(into->items[k], other.items[k]);
}

static struct ug_moment *clock_of(struct ug_streams *streams, uint32_t stream)
{
    while (streams->clocks.count <= stream)
        UG_PUSH(&streams->arena, streams->clocks, (struct ug_moment){0});
    join(&streams->arena, &streams->clocks.items[stream], streams->clocks.items[UG_HOST_STREAM]);
    return &streams->clocks.items[stream];
}

void ug_stream_issue(struct ug_streams *streams, uint32_t stream)
{
    struct ug_moment *clock = clock_of(streams, stream);
    while (clock->count <= stream)
        UG_PUSH(&streams->arena, *clock, 0);
    clock->items[stream]++;
}

struct ug_moment ug_stream_record(struct ug_streams *streams, uint32_t stream)
{
    struct ug_moment moment = {0};
    join(&streams->arena, &moment, *clock_of(streams, stream));
    return moment;
}

void ug_stream_wait(struct ug_streams *streams, uint32_t stream, struct ug_moment moment)
{
    join(&streams->arena, clock_of(streams, stream), moment);
}

struct ug_moment ug_stream_now(struct ug_streams *streams, uint32_t stream)
{
    return *clock_of(streams, stream);
}

void ug_moment_join(struct ug_streams *streams, struct ug_moment *moment, struct ug_moment other)
{
    join(&streams->arena, moment, other);
}

bool ug_stream_follows(struct ug_streams *streams, uint32_t stream, struct ug_moment moment)
{
    const struct ug_moment *clock = clock_of(streams, stream);
    for (size_t k = 0; k < moment.count; k++)
        if (moment.items[k] > ug_work_before(*clock, k))
            return false;
    return true;
}
