// tests/cudart/calls/streams.cuh: streams, events and callbacks.
#pragma once
#include "common.cuh"

static void count_up(void *counter)
{
    ++*(int *)counter;
}
static void count_status(cudaStream_t, cudaError_t code, void *counter)
{
    *(int *)counter += 10 + code;
}

static void streams()
{
    cudaStream_t s, t;
    cudaEvent_t first, second, untimed;
    unsigned flags = 99;
    int n = 0;
    float ms = -1;
    CALL(cudaStreamCreate(NULL));
    CALL(cudaStreamCreateWithFlags(&s, 7));
    CALL(cudaStreamCreate(&s));
    CALL(cudaStreamGetFlags(s, &flags)), SHOW(flags);
    CALL(cudaStreamCreateWithPriority(&t, cudaStreamNonBlocking, -100));
    CALL(cudaStreamGetFlags(t, &flags)), SHOW(flags);
    CALL(cudaStreamGetPriority(t, &n)), SHOW(n);
    CALL(cudaStreamGetPriority(0, &n)), SHOW(n);
    CALL(cudaStreamGetFlags(cudaStreamPerThread, &flags)), SHOW(flags);
    CALL(cudaStreamGetFlags(s, NULL));
    unsigned long long ids[2];
    CALL(cudaStreamGetId(s, ids)), CALL(cudaStreamGetId(t, ids + 1)), SHOW(ids[0] != ids[1]);
    cudaStreamCaptureStatus capture;
    CALL(cudaStreamIsCapturing(s, &capture)), SHOW(capture);
    CALL(cudaStreamQuery(s));
    CALL(cudaStreamSynchronize(cudaStreamLegacy));
    CALL(cudaStreamSynchronize(cudaStreamPerThread));
    n = 0, CALL(cudaLaunchHostFunc(s, count_up, &n));
    CALL(cudaStreamAddCallback(s, count_status, &n, 0));
    CALL(cudaStreamAddCallback(s, count_status, &n, 1));
    CALL(cudaStreamAddCallback(s, NULL, &n, 0));
    CALL(cudaStreamSynchronize(s)), SHOW(n);
    CALL(cudaEventCreate(NULL));
    CALL(cudaEventCreateWithFlags(&first, 0x100));
    CALL(cudaEventCreateWithFlags(&first, cudaEventInterprocess));
    CALL(cudaEventCreate(&first));
    CALL(cudaEventCreateWithFlags(&second, cudaEventBlockingSync));
    CALL(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    CALL(cudaEventQuery(first));
    CALL(cudaEventSynchronize(first));
    CALL(cudaStreamWaitEvent(t, first));
    CALL(cudaEventElapsedTime(&ms, first, second));
    CALL(cudaEventRecord(first, s));
    CALL(cudaEventSynchronize(first));
    CALL(cudaEventElapsedTime(&ms, first, second));
    LAUNCH(idle<<<1, 1, 0, s>>>());
    CALL(cudaEventRecordWithFlags(second, s, 0));
    CALL(cudaEventRecordWithFlags(second, s, 8));
    CALL(cudaEventRecord(untimed, s));
    CALL(cudaStreamWaitEvent(t, untimed, 8));
    CALL(cudaStreamWaitEvent(t, untimed));
    CALL(cudaStreamSynchronize(t));
    CALL(cudaEventQuery(second));
    CALL(cudaEventElapsedTime(&ms, first, second)), SHOW(ms > 0);
    CALL(cudaEventElapsedTime(&ms, second, first)), SHOW(ms < 0);
    CALL(cudaEventElapsedTime(&ms, first, first)), SHOW(ms == 0);
    CALL(cudaEventElapsedTime(&ms, first, untimed));
    CALL(cudaEventElapsedTime(NULL, first, second));
    CALL(cudaEventElapsedTime(&ms, NULL, second));
    CALL(cudaEventRecord(NULL));
    CALL(cudaEventQuery(NULL));
    CALL(cudaEventSynchronize(NULL));
    CALL(cudaStreamWaitEvent(s, NULL));
    CALL(cudaEventDestroy(NULL));
    CALL(cudaEventDestroy(first)), CALL(cudaEventDestroy(second)), CALL(cudaEventDestroy(untimed));
    CALL(cudaStreamDestroy(0));
    CALL(cudaStreamDestroy(s)), CALL(cudaStreamDestroy(t));
}
