/* reference/trace/graph.h: what the analyses of a tape share. */
#pragma once
#include "reference/number/function.h"
#include "reference/run/run.h"
#include "reference/run/tape.h"

static inline int ug_operand_count(const struct ug_node *node)
{
    return node->kind == UG_NODE_OPERATION ? ug_functions[node->fn].arity : 0;
}

/* A negation that was done on the bits belongs to no instruction. */
static inline bool ug_has_instruction(const struct ug_node *node)
{
    return node->kind == UG_NODE_OPERATION && node->id != UINT32_MAX;
}

/* The derivative of an operation's value by each operand; 0 where it has none. */
void ug_partials(const struct ug_tape *tape, const struct ug_node *node, double partials[3]);

/* On entry `weights` holds, for each node up to `last`, how much it counts by itself. On return it
 * holds the derivative by that node of the weighted sum. */
void ug_spread_weights(const struct ug_tape *tape, uint32_t last, double *weights);

/* Marks every node that a marked node was computed from. */
void ug_mark_ancestors(const struct ug_tape *tape, uint8_t *marks);

/* Where the node is written: for a literal its text, which may be far from its use. */
struct ug_place ug_node_place(const struct ug_run *run, const struct ug_node *node);
