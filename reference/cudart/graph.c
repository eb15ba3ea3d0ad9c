/* Each chain of nodes runs on a stream of its own, so that nodes race as streams do. */
#include "reference/cudart/graph.h"

#include "reference/cudart/failures.h"
#include "reference/cudart/handles.h"

void ug_merge_nodes(struct ug_graph_nodes *into, struct ug_graph_nodes nodes)
{
    UG_EACH (node, nodes) {
        size_t k = 0;
        while (k < into->count && into->items[k] != *node)
            k++;
        if (k == into->count)
            UG_PUSH(&ug_rt.arena, *into, *node);
    }
}

struct ug_graph_node *ug_add_node(struct ug_graph *graph, struct ug_graph_nodes after,
                                  const struct ug_work *work)
{
    struct ug_graph_node *node = UG_NEW(&ug_rt.arena, struct ug_graph_node, 1);
    *node = (struct ug_graph_node){graph, graph->nodes.count, ug_new_handle(UG_GRAPH_NODE, node),
                                   ug_keep_work(work), ug_api};
    ug_merge_nodes(&node->after, after);
    return *UG_PUSH(&ug_rt.arena, graph->nodes, node);
}

/* In a capture, a node depends only on earlier ones. */
bool ug_nodes_cover(const struct ug_graph *graph, struct ug_graph_nodes last)
{
    bool *is_covered = UG_NEW(&ug_rt.arena, bool, graph->nodes.count);
    UG_EACH (node, last)
        is_covered[(*node)->index] = true;
    for (size_t k = graph->nodes.count; k--;) {
        if (!is_covered[k])
            return false;
        UG_EACH (earlier, graph->nodes.items[k]->after)
            is_covered[(*earlier)->index] = true;
    }
    return true;
}

/* False until all that it depends on have their lanes. */
static bool place(struct ug_ready_graph *ready, struct ug_graph_step *step, bool *is_continued)
{
    UG_EACH (earlier, step->node.after)
        if (!ready->steps[(*earlier)->index].lane)
            return false;
    UG_EACH (earlier, step->node.after)
        if (!step->lane && !is_continued[(*earlier)->index]) {
            is_continued[(*earlier)->index] = true;
            step->lane = ready->steps[(*earlier)->index].lane;
        }
    if (!step->lane)
        step->lane = ug_new_stream("a branch of a graph", false);
    return true;
}

struct ug_ready_graph *ug_instantiate(const struct ug_graph *graph)
{
    size_t count = graph->nodes.count, placed = 0;
    struct ug_ready_graph *ready = UG_NEW(&ug_rt.arena, struct ug_ready_graph, 1);
    *ready = (struct ug_ready_graph){graph, UG_NEW(&ug_rt.arena, struct ug_graph_step, count),
                                     count, UG_NEW(&ug_rt.arena, size_t, count)};
    bool *is_continued = UG_NEW(&ug_rt.arena, bool, count);
    for (size_t k = 0; k < count; k++)
        ready->steps[k].node = *graph->nodes.items[k];
    for (size_t before = SIZE_MAX; placed < count && placed != before;) {
        before = placed;
        for (size_t k = 0; k < count; k++)
            if (!ready->steps[k].lane && place(ready, &ready->steps[k], is_continued))
                ready->order[placed++] = k;
    }
    return placed == count ? ready : NULL;
}

static bool is_alike(const struct ug_graph_node *a, const struct ug_graph_node *b)
{
    bool is_same = a->work.kind == b->work.kind && a->after.count == b->after.count;
    for (size_t k = 0; is_same && k < a->after.count; k++)
        is_same = a->after.items[k]->index == b->after.items[k]->index;
    return is_same;
}

bool ug_update_graph(struct ug_ready_graph *ready, const struct ug_graph *graph)
{
    if (graph->nodes.count != ready->count)
        return false;
    for (size_t k = 0; k < ready->count; k++)
        if (!is_alike(&ready->steps[k].node, graph->nodes.items[k]))
            return false;
    for (size_t k = 0; k < ready->count; k++)
        ready->steps[k].node = *graph->nodes.items[k];
    return true;
}

static bool holds_memory(const struct ug_ready_graph *ready)
{
    for (size_t k = 0; k < ready->count; k++) {
        const struct ug_work *work = &ready->steps[k].node.work;
        if (work->kind == UG_MEMORY_WORK && !work->memory.frees &&
            ug_graph_holds(work->memory.address))
            return true;
    }
    return false;
}

enum ug_cuda_code ug_launch_graph(struct ug_ready_graph *ready, const struct ug_cuda_stream *stream)
{
    struct ug_api_call call = ug_api;
    enum ug_cuda_code code = UG_CUDA_SUCCESS;
    if (!ready->frees_on_launch && holds_memory(ready))
        return ug_failed(
            UG_CUDA_INVALID_VALUE,
            "free it first, or instantiate with cudaGraphInstantiateFlagAutoFreeOnLaunch",
            "what the graph's last launch allocated has not been freed");
    ug_await(stream, ready->end);
    ug_mark_end(stream, &ready->end);
    for (size_t k = 0; k < ready->count && !code && !ug_rt.m->status.stopped; k++) {
        struct ug_graph_step *step = &ready->steps[ready->order[k]];
        ug_await(step->lane, ready->end);
        UG_EACH (earlier, step->node.after)
            ug_await(step->lane, ready->steps[(*earlier)->index].end);
        ug_api.name = step->node.call.name;
        ug_api.site = step->node.call.site;
        /* Its memory may have been freed since. */
        code = step->node.work.kind == UG_TRANSFER_WORK ? ug_check_work(&step->node.work) : 0;
        if (step->node.work.kind == UG_MEMORY_WORK)
            code = ug_do_memory_work(&step->node.work.memory, step->lane);
        else if (!code)
            ug_do_work(&step->node.work, step->lane, true);
        ug_mark_end(step->lane, &step->end);
    }
    ug_api = call;
    for (size_t k = 0; k < ready->count; k++)
        ug_await(stream, ready->steps[k].end);
    ug_mark_end(stream, &ready->end);
    return code;
}

void ug_retire_graph(const struct ug_ready_graph *ready)
{
    for (size_t k = 0; k < ready->count; k++)
        ug_retire_stream(ready->steps[k].lane);
}
