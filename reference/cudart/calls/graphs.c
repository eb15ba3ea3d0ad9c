/* reference/cudart/calls/graphs.c: graphs, and their nodes. */
#include "reference/cudart/failures.h"
#include "reference/cudart/handles.h"
#include "reference/cudart/memory.h"
#include "reference/cudart/real.h"
#include "reference/cudart/seam.h"
#include "reference/cudart/submit.h"
#include "reference/exec/storage.h"

/* cudaGraphExecUpdateResult */
enum { UPDATED, TOPOLOGY_CHANGED = 2 };
enum { AUTO_FREE_ON_LAUNCH = 1 };

/* cudaKernelNodeParams, cudaMemsetParams, cudaHostNodeParams and cudaGraphExecUpdateResultInfo */
struct kernel_node {
    uint64_t stub;
    struct ug_dim3 grid, block;
    unsigned shared;
    const void *const *arguments;
    const void *extra;
};

struct memset_node {
    uint64_t to;
    size_t pitch;
    unsigned value, value_size;
    size_t width, rows;
};

struct host_node {
    void (*function)(void *data);
    void *data;
};

/* cudaMemAllocNodeParams */
struct allocation_node {
    struct ug_pool_properties pool;
    const void *accesses;
    size_t access_count, size;
    uint64_t address;
};

struct update_result {
    int result;
    ug_handle node, from_node;
};

/* cudaGraphNodeParams */
struct any_node {
    enum ug_node_type type;
    int reserved[3];
    union {
        struct kernel_node kernel;
        struct {
            int reserved[4];
            struct ug_copy_3d parameters;
        } copy;
        struct memset_node set;
        struct host_node host;
        struct allocation_node allocation;
        uint64_t freed;
    };
};

UG_CALL(cudaGraphCreate, (ug_handle * graph, unsigned flags), (graph, flags))
{
    if (!graph || flags)
        return ug_invalid("it needs a pointer for its result, and flags of 0");
    *graph = ug_new_handle(UG_GRAPH, UG_NEW(&ug_rt.arena, struct ug_graph, 1));
    return UG_CUDA_SUCCESS;
}

UG_CALL(cudaGraphDestroy, (ug_handle graph), (graph))
{
    enum ug_cuda_code code;
    ug_destroy_handle(graph, UG_GRAPH, &code);
    return code;
}

UG_CALL(cudaGraphClone, (ug_handle * clone, ug_handle handle), (clone, handle))
{
    enum ug_cuda_code code;
    const struct ug_graph *graph = ug_object_of(handle, UG_GRAPH, &code);
    if (!graph || !clone)
        return graph ? ug_no_result() : code;
    struct ug_graph *copy = UG_NEW(&ug_rt.arena, struct ug_graph, 1);
    UG_EACH (node, graph->nodes)
        ug_add_node(copy, (struct ug_graph_nodes){0}, &(*node)->work)->call = (*node)->call;
    for (size_t k = 0; graph->nodes.items && k < copy->nodes.count; k++)
        UG_EACH (earlier, graph->nodes.items[k]->after)
            UG_PUSH(&ug_rt.arena, copy->nodes.items[k]->after,
                    copy->nodes.items[(*earlier)->index]);
    *clone = ug_new_handle(UG_GRAPH, copy);
    return UG_CUDA_SUCCESS;
}

UG_CALL(cudaGraphGetNodes, (ug_handle handle, ug_handle *nodes, size_t *count),
        (handle, nodes, count))
{
    enum ug_cuda_code code;
    const struct ug_graph *graph = ug_object_of(handle, UG_GRAPH, &code);
    if (!graph || !count)
        return graph ? ug_no_result() : code;
    for (size_t k = 0; nodes && k < *count; k++)
        nodes[k] = k < graph->nodes.count ? graph->nodes.items[k]->handle : 0;
    *count = nodes ? UG_MIN(*count, graph->nodes.count) : graph->nodes.count;
    return UG_CUDA_SUCCESS;
}

static struct ug_graph_node *node_of(const struct ug_graph *graph, ug_handle handle,
                                     enum ug_cuda_code *code)
{
    struct ug_graph_node *node = ug_object_of(handle, UG_GRAPH_NODE, code);
    if (node && node->graph != graph)
        *code = ug_invalid("one of its nodes is of another graph");
    return *code ? NULL : node;
}

#define NODE_PARAMETERS ug_handle *added, ug_handle handle, const ug_handle *after, size_t count
#define NODE_ARGUMENTS added, handle, after, count

static enum ug_cuda_code add_node(NODE_PARAMETERS, const struct ug_work *work)
{
    enum ug_cuda_code code;
    struct ug_graph *graph = ug_object_of(handle, UG_GRAPH, &code);
    if (!graph || (code = ug_check_work(work)))
        return code;
    if (!added || (count && !after))
        return ug_invalid("it needs a pointer for its result, and its dependencies");
    struct ug_graph_nodes nodes = {0};
    for (size_t k = 0; k < count && !code; k++)
        UG_PUSH(&ug_rt.arena, nodes, node_of(graph, after[k], &code));
    if (!code)
        *added = ug_add_node(graph, nodes, work)->handle;
    return code;
}

static enum ug_cuda_code read_kernel(const struct kernel_node *node, struct ug_work *work)
{
    enum ug_cuda_code code;
    *work = (struct ug_work){0};
    if (!node)
        return ug_invalid("it is given no parameters");
    if (node->extra)
        return ug_not_supported("passing arguments as `extra`");
    ug_kernel_work(work, node->stub, node->grid, node->block, node->arguments, node->shared, &code);
    return code;
}

UG_CALL(cudaGraphAddEmptyNode, (NODE_PARAMETERS), (NODE_ARGUMENTS))
{
    return add_node(NODE_ARGUMENTS, &(struct ug_work){UG_NO_WORK});
}

UG_CALL(cudaGraphAddKernelNode, (NODE_PARAMETERS, const struct kernel_node *node),
        (NODE_ARGUMENTS, node))
{
    struct ug_work work;
    enum ug_cuda_code code = read_kernel(node, &work);
    return code ? code : add_node(NODE_ARGUMENTS, &work);
}

UG_CALL(cudaGraphAddMemcpyNode, (NODE_PARAMETERS, const struct ug_copy_3d *copy),
        (NODE_ARGUMENTS, copy))
{
    enum ug_cuda_code code = ug_check_3d(copy);
    return code ? code
                : add_node(
                      NODE_ARGUMENTS,
                      &(struct ug_work){UG_TRANSFER_WORK, .transfer = ug_transfer_3d(copy, true)});
}

UG_CALL(cudaGraphAddMemcpyNode1D,
        (NODE_PARAMETERS, uint64_t to, uint64_t from, size_t size, enum ug_direction direction),
        (NODE_ARGUMENTS, to, from, size, direction))
{
    return add_node(NODE_ARGUMENTS,
                    &(struct ug_work){UG_TRANSFER_WORK,
                                      .transfer = ug_linear(to, from, size, direction, true)});
}

UG_CALL(cudaGraphAddMemsetNode, (NODE_PARAMETERS, const struct memset_node *set),
        (NODE_ARGUMENTS, set))
{
    if (!set || (set->value_size != 1 && set->value_size != 2 && set->value_size != 4))
        return ug_invalid("its elements must have 1, 2 or 4 bytes");
    struct ug_transfer transfer = {
        {set->to, set->pitch}, .extent = {set->width * set->value_size, set->rows, 1},
        UG_HOST_TO_DEVICE,     true,
        set->value_size,       set->value};
    return add_node(NODE_ARGUMENTS, &(struct ug_work){UG_TRANSFER_WORK, .transfer = transfer});
}

UG_CALL(cudaGraphAddHostNode, (NODE_PARAMETERS, const struct host_node *host),
        (NODE_ARGUMENTS, host))
{
    if (!host)
        return ug_invalid("it is given no parameters");
    return add_node(NODE_ARGUMENTS,
                    &(struct ug_work){UG_HOST_WORK, .host = {host->function, .data = host->data}});
}

UG_CALL(cudaGraphAddMemAllocNode, (NODE_PARAMETERS, struct allocation_node *wish),
        (NODE_ARGUMENTS, wish))
{
    struct ug_work work = {UG_MEMORY_WORK};
    enum ug_cuda_code code = ug_check_pool(wish ? &wish->pool : NULL);
    if (!wish || code || (code = ug_reserve_for_graph(&wish->address, wish->size, &work.memory)))
        return code;
    /* The call's first argument is the node, and no name for the memory. */
    ug_allocation_at(ug_rt.m, wish->address)->area.object.name = NULL;
    return add_node(NODE_ARGUMENTS, &work);
}

UG_CALL(cudaGraphAddMemFreeNode, (NODE_PARAMETERS, uint64_t address), (NODE_ARGUMENTS, address))
{
    return add_node(NODE_ARGUMENTS,
                    &(struct ug_work){UG_MEMORY_WORK, .memory = {address, .frees = true}});
}

/* CUDA 13 put the edges' data before their count. */
UG_CALL(cudaGraphAddNode,
        (ug_handle * added, ug_handle handle, const ug_handle *after, size_t fourth, size_t fifth,
         size_t sixth),
        (added, handle, after, fourth, fifth, sixth))
{
    bool has_edges = ug_rt.toolkit >= UG_CUDA_13;
    struct any_node *node = ug_pointer(has_edges ? sixth : fifth);
    size_t count = has_edges ? fifth : fourth;
    if (has_edges && fourth)
        return ug_not_supported("data on an edge");
    if (!node)
        return ug_invalid("it is given no parameters");
    switch (node->type) {
    case UG_KERNEL_NODE:
        return answer_cudaGraphAddKernelNode(NODE_ARGUMENTS, &node->kernel);
    case UG_COPY_NODE:
        return answer_cudaGraphAddMemcpyNode(NODE_ARGUMENTS, &node->copy.parameters);
    case UG_MEMSET_NODE:
        return answer_cudaGraphAddMemsetNode(NODE_ARGUMENTS, &node->set);
    case UG_HOST_NODE:
        return answer_cudaGraphAddHostNode(NODE_ARGUMENTS, &node->host);
    case UG_ALLOCATION_NODE:
        return answer_cudaGraphAddMemAllocNode(NODE_ARGUMENTS, &node->allocation);
    case UG_FREE_NODE:
        return answer_cudaGraphAddMemFreeNode(NODE_ARGUMENTS, node->freed);
    case UG_EMPTY_NODE:
        return answer_cudaGraphAddEmptyNode(NODE_ARGUMENTS);
    default:
        return ug_not_supported(ug_format(&ug_rt.arena, "a node of type %u", node->type));
    }
}

UG_CALL(cudaGraphNodeGetType, (ug_handle handle, enum ug_node_type *type), (handle, type))
{
    enum ug_cuda_code code;
    const struct ug_graph_node *node = ug_object_of(handle, UG_GRAPH_NODE, &code);
    if (!node || !type)
        return node ? ug_no_result() : code;
    *type = node->work.kind == UG_KERNEL_WORK ? UG_KERNEL_NODE
            : node->work.kind == UG_HOST_WORK ? UG_HOST_NODE
            : node->work.kind == UG_MEMORY_WORK
                ? (node->work.memory.frees ? UG_FREE_NODE : UG_ALLOCATION_NODE)
            : node->work.kind == UG_NO_WORK  ? UG_EMPTY_NODE
            : node->work.transfer.value_size ? UG_MEMSET_NODE
                                             : UG_COPY_NODE;
    return UG_CUDA_SUCCESS;
}

/* CUDA 13 put the edges' data before their count. */
UG_CALL(cudaGraphAddDependencies,
        (ug_handle handle, const ug_handle *from, const ug_handle *to, size_t fourth, size_t fifth),
        (handle, from, to, fourth, fifth))
{
    enum ug_cuda_code code;
    const struct ug_graph *graph = ug_object_of(handle, UG_GRAPH, &code);
    size_t count = ug_rt.toolkit < UG_CUDA_13 ? fourth : fifth;
    if (graph && ug_rt.toolkit >= UG_CUDA_13 && fourth)
        return ug_not_supported("data on an edge");
    if (graph && count && (!from || !to))
        return ug_invalid("it is given no nodes");
    for (size_t k = 0; k < count && !code; k++) {
        struct ug_graph_node *earlier = node_of(graph, from[k], &code),
                             *later = earlier ? node_of(graph, to[k], &code) : NULL;
        if (later)
            ug_merge_nodes(&later->after, (struct ug_graph_nodes){&earlier, 1});
    }
    return code;
}

static enum ug_cuda_code change_kernel(struct ug_graph_node *node, const struct kernel_node *kernel)
{
    struct ug_work work;
    enum ug_cuda_code code = node->work.kind == UG_KERNEL_WORK
                                 ? read_kernel(kernel, &work)
                                 : ug_invalid("its node is no kernel's");
    if (!code && !(code = ug_check_work(&work)))
        node->work = ug_keep_work(&work);
    return code;
}

UG_CALL(cudaGraphKernelNodeSetParams, (ug_handle handle, const struct kernel_node *kernel),
        (handle, kernel))
{
    enum ug_cuda_code code;
    struct ug_graph_node *node = ug_object_of(handle, UG_GRAPH_NODE, &code);
    return node ? change_kernel(node, kernel) : code;
}

UG_CALL(cudaGraphExecKernelNodeSetParams,
        (ug_handle handle, ug_handle of, const struct kernel_node *kernel), (handle, of, kernel))
{
    enum ug_cuda_code code;
    struct ug_ready_graph *ready = ug_object_of(handle, UG_READY_GRAPH, &code);
    const struct ug_graph_node *node = ready ? node_of(ready->graph, of, &code) : NULL;
    if (!node)
        return code;
    return node->index < ready->count ? change_kernel(&ready->steps[node->index].node, kernel)
                                      : ug_invalid("its node was added after the instantiation");
}

#define INSTANTIATE_PARAMETERS (ug_handle * ready, ug_handle handle, uint64_t flags)

UG_GIVES(enum ug_cuda_code, cudaGraphInstantiate, INSTANTIATE_PARAMETERS, (ready, handle, flags),
         ug_real_instantiated(result, ready, handle))
{
    enum ug_cuda_code code;
    const struct ug_graph *graph = ug_object_of(handle, UG_GRAPH, &code);
    if (!graph || !ready)
        return graph ? ug_no_result() : code;
    struct ug_ready_graph *instance = ug_instantiate(graph);
    if (!instance)
        return ug_invalid("the graph's dependencies form a cycle");
    instance->frees_on_launch = flags & AUTO_FREE_ON_LAUNCH;
    *ready = ug_new_handle(UG_READY_GRAPH, instance);
    return UG_CUDA_SUCCESS;
}

UG_EXPORT(enum ug_cuda_code, answer_cudaGraphInstantiate, cudaGraphInstantiateWithFlags,
          cudaGraphInstantiateWithFlags, false, INSTANTIATE_PARAMETERS, (ready, handle, flags),
          ug_real_instantiated(result, ready, handle))

UG_GIVES(enum ug_cuda_code, cudaGraphExecUpdate,
         (ug_handle handle, ug_handle from, struct update_result *update), (handle, from, update),
         ug_real_instantiated(result, &handle, from))
{
    enum ug_cuda_code code;
    struct ug_ready_graph *ready = ug_object_of(handle, UG_READY_GRAPH, &code);
    const struct ug_graph *graph = ready ? ug_object_of(from, UG_GRAPH, &code) : NULL;
    if (!graph || !update)
        return graph ? ug_no_result() : code;
    *update = (struct update_result){ug_update_graph(ready, graph) ? UPDATED : TOPOLOGY_CHANGED};
    return update->result ? ug_failed_as(UG_CAUSE_COVERAGE, UG_CUDA_UPDATE_FAILURE,
                                         "instantiate the new graph",
                                         "the graph has other nodes or dependencies")
                          : UG_CUDA_SUCCESS;
}

UG_STREAM_CALL_THEN(cudaGraphLaunch, _ptsz, (ug_handle handle, ug_handle on), (handle, on),
                    ug_real_launched_graph(result, handle, on))
{
    enum ug_cuda_code code;
    struct ug_ready_graph *ready = ug_object_of(handle, UG_READY_GRAPH, &code);
    const struct ug_cuda_stream *stream = ready ? ug_waitable_stream(on, &code) : NULL;
    return stream ? ug_launch_graph(ready, stream) : code;
}

/* It only saves time at the first launch. */
UG_STREAM_CALL(cudaGraphUpload, _ptsz, (ug_handle handle, ug_handle on), (handle, on))
{
    enum ug_cuda_code code;
    if (ug_object_of(handle, UG_READY_GRAPH, &code))
        ug_waitable_stream(on, &code);
    return code;
}

UG_CALL(cudaGraphExecDestroy, (ug_handle handle), (handle))
{
    enum ug_cuda_code code;
    const struct ug_ready_graph *ready = ug_destroy_handle(handle, UG_READY_GRAPH, &code);
    if (ready)
        ug_retire_graph(ready);
    return code;
}
