/* The rules are those of the CUDA Runtime API, "Stream synchronization behavior". */
#include "reference/cudart/order.h"

#include "reference/cudart/handles.h"

static UG_LIST(struct ug_cuda_stream *) streams; /* by clock, from 1 */
static struct ug_cuda_stream *legacy;
static __thread struct ug_cuda_stream *per_thread;

static struct ug_moment now_of(uint32_t clock)
{
    return ug_stream_now(&ug_rt.device->streams, clock);
}

static bool is_idle(const struct ug_cuda_stream *stream)
{
    return ug_work_before(now_of(stream->clock), stream->clock) ==
           ug_work_before(now_of(UG_HOST_STREAM), stream->clock);
}

struct ug_cuda_stream *ug_new_stream(const char *name, bool is_blocking)
{
    size_t k = 0;
    while (k < streams.count &&
           !(streams.items[k]->is_retired &&
             ug_stream_follows(&ug_rt.device->streams, UG_HOST_STREAM, now_of(k + 1))))
        k++;
    if (k == streams.count)
        UG_PUSH(&ug_rt.arena, streams, NULL);
    streams.items[k] = UG_NEW(&ug_rt.arena, struct ug_cuda_stream, 1);
    *streams.items[k] = (struct ug_cuda_stream){name, k + 1, .is_blocking = is_blocking};
    return streams.items[k];
}

void ug_retire_stream(struct ug_cuda_stream *stream)
{
    stream->is_retired = true;
}

struct ug_cuda_stream *ug_stream_of(ug_handle handle, enum ug_cuda_code *code)
{
    *code = UG_CUDA_SUCCESS;
    if (handle > UG_PER_THREAD_STREAM)
        return ug_object_of(handle, UG_STREAM, code);
    if (handle == UG_PER_THREAD_STREAM || (!handle && ug_api.is_per_thread))
        return per_thread ? per_thread
                          : (per_thread = ug_new_stream("a thread's default stream", true));
    if (!legacy) {
        legacy = ug_new_stream("the default stream", true);
        legacy->is_legacy = true;
    }
    return legacy;
}

/* The legacy stream waits for every blocking one, and each of those for it. */
static void wait_implicitly(const struct ug_cuda_stream *stream)
{
    struct ug_streams *clocks = &ug_rt.device->streams;
    if (stream->is_legacy) {
        UG_EACH (other, streams)
            if ((*other)->is_blocking && *other != stream)
                ug_stream_wait(clocks, stream->clock, now_of((*other)->clock));
    } else if (stream->is_blocking && legacy) {
        ug_stream_wait(clocks, stream->clock, now_of(legacy->clock));
    }
}

uint64_t ug_enqueue(const struct ug_cuda_stream *stream)
{
    wait_implicitly(stream);
    ug_stream_issue(&ug_rt.device->streams, stream->clock);
    return ug_work_before(now_of(stream->clock), stream->clock);
}

void ug_mark_end(const struct ug_cuda_stream *stream, struct ug_moment *moment)
{
    wait_implicitly(stream);
    moment->count = 0;
    ug_moment_join(&ug_rt.device->streams, moment, now_of(stream->clock));
}

void ug_await(const struct ug_cuda_stream *stream, struct ug_moment moment)
{
    wait_implicitly(stream);
    ug_stream_wait(&ug_rt.device->streams, stream->clock, moment);
}

void ug_host_awaits(struct ug_moment moment)
{
    ug_stream_wait(&ug_rt.device->streams, UG_HOST_STREAM, moment);
}

void ug_host_awaits_stream(const struct ug_cuda_stream *stream)
{
    wait_implicitly(stream);
    ug_host_awaits(now_of(stream->clock));
}

void ug_host_awaits_device(void)
{
    UG_EACH (stream, streams)
        ug_host_awaits(now_of((*stream)->clock));
}

bool ug_device_is_idle(void)
{
    UG_EACH (stream, streams)
        if (!is_idle(*stream))
            return false;
    return true;
}
