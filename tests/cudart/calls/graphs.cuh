// tests/cudart/calls/graphs.cuh: graphs and captures.
#pragma once
#include "streams.cuh"

static void graphs()
{
    cudaStream_t s, t;
    cudaEvent_t fork, join;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t ready;
    cudaStreamCaptureStatus status;
    const cudaStreamCaptureMode global = cudaStreamCaptureModeGlobal;
    int *d, *h, calls = 0;
    size_t count = 0;
    CALL(cudaMalloc(&d, 32)), CALL(cudaMallocHost(&h, 32)), CALL(cudaMemset(h, 0, 32));
    CALL(cudaStreamCreate(&s)), CALL(cudaStreamCreate(&t));
    CALL(cudaEventCreate(&fork)), CALL(cudaEventCreate(&join));
    CALL(cudaStreamBeginCapture(0, global));
    CALL(cudaStreamEndCapture(s, &graph));
    CALL(cudaStreamBeginCapture(s, global));
    CALL(cudaStreamBeginCapture(s, global));
    CALL(cudaMemsetAsync(d, 0, 32, s));
    CALL(cudaEventRecord(fork, s)), CALL(cudaStreamWaitEvent(t, fork));
    CALL(cudaStreamIsCapturing(t, &status)), SHOW(status);
    LAUNCH(fill<<<1, 4, 0, s>>>(d, 1));
    LAUNCH(fill<<<1, 3, 0, t>>>(d + 4, 20));
    CALL(cudaEventRecord(join, t)), CALL(cudaStreamWaitEvent(s, join));
    CALL(cudaMemcpyAsync(h, d, 32, D2H, s));
    CALL(cudaLaunchHostFunc(s, count_up, &calls));
    CALL(cudaStreamEndCapture(s, &graph)), SHOW(sum(h, 8)), SHOW(calls);
    CALL(cudaStreamIsCapturing(t, &status)), SHOW(status);
    CALL(cudaGraphGetNodes(graph, NULL, &count)), SHOW(count);
    CALL(cudaGraphInstantiate(&ready, graph, 0)), CALL(cudaGraphDestroy(graph));
    CALL(cudaGraphLaunch(ready, t)), CALL(cudaGraphLaunch(ready, s));
    CALL(cudaStreamSynchronize(s)), SHOW(sum(h, 8)), SHOW(calls);
    CALL(cudaGraphExecDestroy(ready));
    CALL(cudaGraphLaunch(NULL, s));
    CALL(cudaGraphDestroy(NULL));
    for (int slip = 0; slip < 7; slip++) {
        CALL(cudaStreamBeginCapture(s, global));
        if (slip == 0)
            CALL(cudaStreamSynchronize(s));
        if (slip == 1)
            CALL(cudaDeviceSynchronize());
        if (slip == 2)
            CALL(cudaMemcpy(h, d, 32, D2H));
        if (slip == 3)
            CALL(cudaMalloc(&h, 32));
        if (slip == 4)
            LAUNCH(idle<<<0, 1, 0, s>>>());
        if (slip == 5)
            CALL(cudaEventRecord(fork, s)), CALL(cudaEventSynchronize(fork));
        if (slip == 6)
            CALL(cudaEventRecord(fork, s)), CALL(cudaStreamWaitEvent(t, fork));
        if (slip == 6)
            LAUNCH(idle<<<1, 1, 0, t>>>());
        LAUNCH(idle<<<1, 1, 0, s>>>());
        CALL(cudaStreamIsCapturing(s, &status)), SHOW(status);
        CALL(cudaStreamEndCapture(s, &graph)), SHOW(graph != NULL);
    }
    CALL(cudaGraphCreate(&graph, 1));
    CALL(cudaGraphCreate(&graph, 0));
    CALL(cudaMallocHost(&h, 32));
    int v = 40;
    void *arguments[] = {&d, &v};
    cudaGraphNode_t nodes[4];
    cudaMemsetParams set = {d, 0, 0x01020304, 4, 8, 1};
    cudaKernelNodeParams launch = {(void *)fill, dim3(1), dim3(4), 0, arguments, NULL};
    CALL(cudaGraphAddMemsetNode(nodes, graph, NULL, 0, &set));
    CALL(cudaGraphAddKernelNode(nodes + 1, graph, nodes, 1, &launch));
    CALL(cudaGraphAddEmptyNode(nodes + 2, graph, nodes, 2));
    CALL(cudaGraphAddMemcpyNode1D(nodes + 3, graph, nodes + 2, 1, h, d, 32, D2H));
    v = 50, CALL(cudaGraphInstantiate(&ready, graph, 0));
    CALL(cudaGraphLaunch(ready, 0)), CALL(cudaDeviceSynchronize()), SHOW(sum(h, 8));
    CALL(cudaGraphExecKernelNodeSetParams(ready, nodes[1], &launch));
    CALL(cudaGraphLaunch(ready, 0)), CALL(cudaDeviceSynchronize()), SHOW(sum(h, 8));
    CALL(cudaGraphExecDestroy(ready));

    cudaGraph_t clone;
    cudaGraphNode_t more[2];
    cudaGraphNodeType type;
    cudaGraphExecUpdateResultInfo update;
    CALL(cudaGraphNodeGetType(nodes[0], &type)), SHOW(type);
    CALL(cudaGraphNodeGetType(nodes[2], &type)), SHOW(type);
    CALL(cudaGraphClone(&clone, graph));
    CALL(cudaGraphInstantiateWithFlags(&ready, clone, 0));
    v = 60, CALL(cudaGraphKernelNodeSetParams(nodes[1], &launch));
    CALL(cudaGraphExecUpdate(ready, graph, &update)), SHOW(update.result);
    CALL(cudaGraphUpload(ready, s));
    CALL(cudaGraphLaunch(ready, s)), CALL(cudaStreamSynchronize(s)), SHOW(sum(h, 8));
    CALL(cudaGraphAddEmptyNode(more, clone, nodes, 1));
    cudaGraphNodeParams any = {cudaGraphNodeTypeMemcpy};
    any.memcpy.copyParams.srcPtr = make_cudaPitchedPtr(d, 8, 2, 1);
    any.memcpy.copyParams.dstPtr = make_cudaPitchedPtr(h + 6, 8, 2, 1);
    any.memcpy.copyParams.extent = make_cudaExtent(8, 1, 1), any.memcpy.copyParams.kind = D2H;
    CALL(cudaGraphAddNode(more, graph, nodes + 3, EDGES 1, &any));
    cudaHostNodeParams host = {count_up, &calls};
    CALL(cudaGraphAddHostNode(more + 1, graph, NULL, 0, &host));
    CALL(cudaGraphAddDependencies(graph, more, more + 1, EDGES 1));
    CALL(cudaGraphExecUpdate(ready, graph, &update)), SHOW(update.result);
    CALL(cudaGraphInstantiate(&ready, graph, 0));
    CALL(cudaGraphLaunch(ready, s)), CALL(cudaStreamSynchronize(s)), SHOW(sum(h, 8)), SHOW(calls);
    CALL(cudaGraphAddDependencies(graph, more + 1, nodes, EDGES 1));
    CALL(cudaGraphInstantiate(&ready, graph, 0));
    CALL(cudaGraphDestroy(graph)), CALL(cudaGraphDestroy(clone));
}
