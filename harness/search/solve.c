#include "harness/search/solve.h"

#include <stdlib.h>

#include "reference/trace/graph.h"

/* What lies further back than so many nodes is taken as constant. */
enum { MOST_NODES = 1 << 14, FEW_INPUTS = 8, MOST_PROBED = 24, PROBES = 12, PASSES = 3 };
enum { HALVINGS = 64 };

#define WORK_OF_NODE 0.015

struct handle {
    struct ug_lever *lever;
    size_t i;
    double *value; /* in the cone */
    double low, high;
    double start, end, gain; /* its value; its end that helps; and by how much that would */
};

/* The nodes that a margin is made of, as a tape of their own. */
struct cone {
    struct ug_arena arena;
    struct ug_lab *lab;
    struct ug_tape tape;
    struct ug_margin margin;
    UG_LIST(struct handle) handles; /* the inputs that may move */
    UG_LIST(bool *) holds;
    double direction; /* in which the margin is to pass 0 */
    bool takes_tie;
};

static int ascending(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void take_input(struct cone *cone, const struct ug_levers *levers, struct ug_node *node)
{
    size_t i = node->operands[1];
    struct ug_lever *lever = ug_lever_for(levers, node->operands[0], i, node->value);
    if (!lever)
        return;
    node->value = isnan(lever->target[i]) ? node->value : lever->target[i];
    UG_PUSH(&cone->arena, cone->holds, &lever->is_held[i]);
    if (!lever->is_held[i])
        UG_PUSH(&cone->arena, cone->handles,
                (struct handle){lever, i, &node->value, fmin(lever->at_low[i], lever->at_high[i]),
                                fmax(lever->at_low[i], lever->at_high[i]), node->value});
}

static void copy_node(struct cone *cone, const struct ug_solver *solver, uint32_t at)
{
    struct ug_node *node = &cone->tape.nodes[solver->places[at]];
    *node = solver->tape->nodes[at];
    if (node->kind == UG_NODE_INPUT)
        take_input(cone, solver->levers, node);
    if (node->kind == UG_NODE_LITERAL)
        node->value = ug_value_of(node->type, ug_nearest_bits(node->type, node->value));
    for (int n = 0, count = ug_operand_count(node); n < count; n++) {
        bool is_cut_off = node->operands[n] && !solver->places[node->operands[n]];
        node->operands[n] = solver->places[node->operands[n]];
        node->kind = is_cut_off ? UG_NODE_GIVEN : node->kind;
    }
}

static void extract(struct cone *cone, const struct ug_solver *solver, struct ug_margin margin)
{
    UG_LIST(uint32_t) found = {0};
    const uint32_t roots[] = {margin.left, margin.right};
    for (size_t k = 0; k <= found.count; k++) {
        const struct ug_node *node = k ? &solver->tape->nodes[found.items[k - 1]] : NULL;
        for (int n = 0; n < (node ? ug_operand_count(node) : 2) && found.count < MOST_NODES; n++) {
            uint32_t operand = node ? node->operands[n] : roots[n];
            if (operand && !solver->places[operand])
                solver->places[*UG_PUSH(&cone->arena, found, operand)] = true;
        }
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, ascending);
    cone->tape =
        (struct ug_tape){UG_NEW(&cone->arena, struct ug_node, found.count + 1), found.count + 1};
    UG_EACH (at, found) {
        solver->places[*at] = (uint32_t)(at - found.items + 1);
        copy_node(cone, solver, *at);
    }
    cone->margin = (struct ug_margin){solver->places[margin.left], solver->places[margin.right],
                                      margin.offset};
    UG_EACH (at, found)
        solver->places[*at] = 0;
}

static double margin_now(struct cone *cone)
{
    struct ug_node *nodes = cone->tape.nodes;
    for (struct ug_node *node = nodes + 1; node < nodes + cone->tape.count; node++) {
        double x[3] = {0};
        for (int n = 0; n < UG_MIN(ug_operand_count(node), 3); n++)
            x[n] = nodes[node->operands[n]].value;
        if (node->kind == UG_NODE_OPERATION)
            node->value = ug_function_double(node->fn, x);
    }
    cone->lab->work += WORK_OF_NODE * (double)cone->tape.count;
    return nodes[cone->margin.left].value - nodes[cone->margin.right].value - cone->margin.offset;
}

/* Above 0 once it has flipped. */
static double progress(struct cone *cone)
{
    double margin = cone->direction * margin_now(cone);
    return isnan(margin) ? -INFINITY : margin;
}

static bool is_there(const struct cone *cone, double progress)
{
    return progress > 0 || (progress == 0 && cone->takes_tie);
}

static void set(const struct handle *handle, double value)
{
    *handle->value =
        fmin(fmax(ug_drawn_step(handle->lever->drawn, value, 0), handle->low), handle->high);
}

/* The comparison has flipped with the handle where it is, and had not with it at `before`. */
static void settle(struct cone *cone, struct ug_dice *dice, const struct handle *handle,
                   double before)
{
    static const double steps_off[] = {0, 0, 0, 1, -1, 32, -32, 2048, -2048};
    double far = *handle->value, after = far;
    bool is_tie = cone->takes_tie && progress(cone) == 0;
    for (int k = 0; k < HALVINGS && !is_tie; k++) {
        set(handle, before / 2 + after / 2);
        if (*handle->value == before || *handle->value == after)
            break;
        double now = progress(cone);
        *(is_there(cone, now) ? &after : &before) = *handle->value;
        is_tie = cone->takes_tie && now == 0;
    }
    if (cone->takes_tie) {
        double step = ug_ulp(handle->lever->drawn->type, after != 0 ? after : far * 0x1p-10);
        set(handle, after + step * steps_off[ug_below(dice, UG_COUNT(steps_off))]);
        return;
    }
    /* The less it moves, the likelier the branches on the way stay as they were. */
    set(handle, after + (far - after) * ug_any_scale(dice, 4));
    if (!is_there(cone, progress(cone)))
        set(handle, far);
}

/* Leaves the handle at its best probe. */
static bool probe(struct cone *cone, struct ug_dice *dice, const struct handle *handle)
{
    double before = *handle->value, best = before, most = progress(cone);
    double span = handle->high - handle->low;
    for (int k = 0; k < PROBES; k++) {
        set(handle, k == 0   ? 0
                    : k == 1 ? handle->low
                    : k == 2 ? handle->high
                    : k % 2  ? ug_between(dice, handle->low, handle->high)
                             : best + span * ug_any_scale(dice, 12) * ug_between(dice, -1, 1));
        double now = progress(cone);
        if (is_there(cone, now)) {
            settle(cone, dice, handle, before);
            return true;
        }
        best = now > most ? *handle->value : best;
        most = fmax(most, now);
    }
    *handle->value = best;
    return false;
}

static bool move_one_by_one(struct cone *cone, struct ug_dice *dice)
{
    size_t count = cone->handles.count, first = ug_below(dice, count);
    for (size_t k = 0; k < UG_MIN(PASSES * count, MOST_PROBED); k++)
        if (probe(cone, dice, &cone->handles.items[(first + k) % count]))
            return true;
    return false;
}

static int by_gain(const void *a, const void *b)
{
    const struct handle *left = a, *right = b;
    if (left->gain != right->gain)
        return left->gain > right->gain ? -1 : 1;
    return left->value < right->value ? -1 : 1;
}

static void rank_handles(struct cone *cone)
{
    double *weights = UG_NEW(&cone->arena, double, cone->tape.count);
    margin_now(cone);
    weights[cone->margin.left] += cone->direction;
    weights[cone->margin.right] -= cone->direction;
    ug_spread_weights(&cone->tape, (uint32_t)cone->tape.count - 1, weights);
    UG_EACH (handle, cone->handles) {
        const struct ug_node *node = (const struct ug_node *)handle->value;
        double slope = weights[node - cone->tape.nodes];
        handle->start = *handle->value;
        handle->end = slope > 0 ? handle->high : slope < 0 ? handle->low : handle->start;
        handle->gain = slope * (handle->end - handle->start);
    }
    qsort(cone->handles.items, cone->handles.count, sizeof(struct handle), by_gain);
}

static double move_first(struct cone *cone, size_t count, double share)
{
    for (size_t k = 0; k < cone->handles.count; k++) {
        const struct handle *handle = &cone->handles.items[k];
        set(handle, handle->start + (k < count) * share * (handle->end - handle->start));
    }
    return progress(cone);
}

/* For a sum of many: as few as will do go to the end that helps. Where all the way is too far, as
 * for a variance that is to vanish, it keeps the best share of the way. */
static bool move_together(struct cone *cone, struct ug_dice *dice)
{
    rank_handles(cone);
    size_t too_few = 0, enough = cone->handles.count;
    double share = 1, most = move_first(cone, enough, share);
    for (int k = 1; k <= PROBES && !is_there(cone, most); k++) {
        double tried = k < PROBES ? pow(0.7, k) : 0, now = move_first(cone, enough, tried);
        share = now > most ? tried : share;
        most = fmax(most, now);
    }
    while (is_there(cone, most) && enough - too_few > 1) {
        size_t middle = (too_few + enough) / 2;
        *(is_there(cone, move_first(cone, middle, share)) ? &enough : &too_few) = middle;
    }
    move_first(cone, enough, share);
    if (is_there(cone, most))
        settle(cone, dice, &cone->handles.items[enough - 1], cone->handles.items[enough - 1].start);
    return is_there(cone, most);
}

static bool flip(struct cone *cone, struct ug_dice *dice, int outcome)
{
    double margin = margin_now(cone);
    cone->takes_tie = outcome == UG_EQUAL;
    cone->direction = outcome == UG_LESS || (cone->takes_tie && margin > 0) ? -1 : 1;
    if (!cone->handles.count || is_there(cone, progress(cone)))
        return false;
    for (int pass = 0; cone->handles.count > FEW_INPUTS && pass < PASSES; pass++)
        if (move_together(cone, dice))
            return true;
    return move_one_by_one(cone, dice);
}

bool ug_solve(const struct ug_solver *solver, struct ug_dice *dice, struct ug_margin margin,
              int outcome)
{
    struct cone cone = {.lab = solver->levers->lab};
    extract(&cone, solver, margin);
    bool has_flipped = flip(&cone, dice, outcome);
    for (size_t k = 0; has_flipped && k < cone.handles.count; k++) {
        const struct handle *handle = &cone.handles.items[k];
        const struct ug_case *loaded = &solver->levers->specimen->loaded;
        if (*handle->value != ug_input_at(loaded, handle->lever->drawn, handle->i))
            handle->lever->target[handle->i] = *handle->value;
    }
    for (size_t k = 0; has_flipped && k < cone.holds.count; k++)
        *cone.holds.items[k] = true;
    ug_arena_free(&cone.arena);
    return has_flipped;
}
