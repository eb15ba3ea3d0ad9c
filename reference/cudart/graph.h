/* reference/cudart/graph.h: work that is recorded once, and then launched as a whole. */
#pragma once
#include "reference/cudart/work.h"

struct ug_graph_node {
    const struct ug_graph *graph;
    size_t index;
    ug_handle handle;
    struct ug_work work;
    struct ug_api_call call;     /* that added it */
    struct ug_graph_nodes after; /* its dependencies */
};

struct ug_graph {
    struct ug_graph_nodes nodes;
};

/* A graph's nodes as they were when it was instantiated. */
struct ug_ready_graph {
    const struct ug_graph *graph;
    struct ug_graph_step {
        struct ug_graph_node node;
        struct ug_cuda_stream *lane;
        struct ug_moment end;
    } * steps; /* by index */
    size_t count, *order;
    bool frees_on_launch; /* what its last launch left allocated */
    struct ug_moment end; /* of its latest launch */
};

/* The work has been checked. */
struct ug_graph_node *ug_add_node(struct ug_graph *graph, struct ug_graph_nodes after,
                                  const struct ug_work *work);
/* Adds those that it lacks. */
void ug_merge_nodes(struct ug_graph_nodes *into, struct ug_graph_nodes nodes);
/* Whether every node is one of these, or is among what they depend on. */
bool ug_nodes_cover(const struct ug_graph *graph, struct ug_graph_nodes last);

/* NULL if the dependencies form a cycle. */
struct ug_ready_graph *ug_instantiate(const struct ug_graph *graph);
/* False if the graph has other nodes or dependencies. */
bool ug_update_graph(struct ug_ready_graph *ready, const struct ug_graph *graph);
enum ug_cuda_code ug_launch_graph(struct ug_ready_graph *ready,
                                  const struct ug_cuda_stream *stream);
void ug_retire_graph(const struct ug_ready_graph *ready);
