/* reference/exec/tree.c: the part of std::map and std::set that libstdc++ does not keep in its
 * headers. The tree is left unbalanced: its order is all that a program can see. */
#include "reference/exec/externs.h"

/* A node's fields. The header node's are the root, the first and the last. */
enum { COLOUR = 0, PARENT = 8, LEFT = 16, RIGHT = 24, IS_HEADER = 0, IS_NODE = 1 };

static uint64_t link_of(const struct ug_call *call, uint64_t node, int field)
{
    return call->m->faulted ? 0 : ug_call_read(call, node + field, 8);
}

static void set_link(const struct ug_call *call, uint64_t node, int field, uint64_t to)
{
    ug_call_write(call, node + field, 8, to);
}

static bool is_header(const struct ug_call *call, uint64_t node)
{
    return call->m->faulted || ug_call_read(call, node + COLOUR, 4) == IS_HEADER;
}

static uint64_t neighbour(const struct ug_call *call, uint64_t node, int side)
{
    int other = LEFT + RIGHT - side;
    if (is_header(call, node))
        return link_of(call, node, RIGHT);
    uint64_t next = link_of(call, node, side);
    if (next) {
        for (uint64_t child; (child = link_of(call, next, other));)
            next = child;
        return next;
    }
    for (next = link_of(call, node, PARENT);
         !is_header(call, next) && link_of(call, next, side) == node;
         next = link_of(call, next, PARENT))
        node = next;
    return next;
}

static uint64_t run_step(const struct ug_call *call)
{
    return neighbour(call, call->x[0], (int)call->variant);
}

static uint64_t run_insert(const struct ug_call *call)
{
    int side = call->x[0] & 1 ? LEFT : RIGHT;
    uint64_t node = call->x[1], parent = call->x[2], header = call->x[3];
    ug_call_write(call, node + COLOUR, 4, IS_NODE);
    set_link(call, node, PARENT, parent);
    set_link(call, node, LEFT, 0);
    set_link(call, node, RIGHT, 0);
    for (int end = LEFT; end <= RIGHT; end += RIGHT - LEFT)
        if (parent == header || (end == side && link_of(call, header, end) == parent))
            set_link(call, header, end, node);
    set_link(call, parent, parent == header ? PARENT : side, node);
    return 0;
}

static void replace(const struct ug_call *call, uint64_t node, uint64_t with)
{
    uint64_t parent = link_of(call, node, PARENT);
    set_link(call, parent,
             is_header(call, parent)               ? PARENT
             : link_of(call, parent, LEFT) == node ? LEFT
                                                   : RIGHT,
             with);
    if (with)
        set_link(call, with, PARENT, parent);
}

static uint64_t run_erase(const struct ug_call *call)
{
    uint64_t node = call->x[0], header = call->x[1], next = neighbour(call, node, RIGHT);
    uint64_t left = link_of(call, node, LEFT), right = link_of(call, node, RIGHT);
    if (link_of(call, header, RIGHT) == node)
        set_link(call, header, RIGHT, neighbour(call, node, LEFT));
    if (link_of(call, header, LEFT) == node)
        set_link(call, header, LEFT, next);
    if (left && right) {
        set_link(call, next, LEFT, left);
        set_link(call, left, PARENT, next);
    }
    replace(call, node, right ? right : left);
    return node;
}

const struct ug_extern ug_tree_externs[] = {
    {"_ZSt18_Rb_tree_increment*", run_step, RIGHT},
    {"_ZSt18_Rb_tree_decrement*", run_step, LEFT},
    {"_ZSt29_Rb_tree_insert_and_rebalance*", run_insert},
    {"_ZSt28_Rb_tree_rebalance_for_erase*", run_erase},
    {0},
};
