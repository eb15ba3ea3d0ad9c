/* harness/search/flips.c: drives each comparison of either side to the outcomes that it has not
 * had, and each divisor, root and rounding to its edge. What that uncovers is driven in turn. */
#include "base/dictionary.h"
#include "harness/measure/thresholds.h"
#include "harness/search/solve.h"
#include "harness/search/strategies.h"
#include "reference/trace/graph.h"

enum { ALL_OUTCOMES = UG_LESS | UG_EQUAL | UG_GREATER };
enum { MOST_GOALS = 4096, MOST_WAITING = 64, ATTEMPTS = 3, KEPT_INSTANCES = 12, INPUTS_A_STEP = 3 };
/* Of one outcome of one goal, in one input. */
enum { INSTANCES_SOLVED = 4 };

#define WORK_OF_NODE 0.1
/* For the solving of one input. */
#define WORK_TO_SOLVE 5e4

/* An instruction, over all that has been traced. */
struct goal {
    int seen, wanted; /* outcomes */
    int attempts[UG_GREATER + 1];
    /* In the latest trace: first the one closest to a tie, and then a sample. */
    enum ug_side side;
    size_t met;
    double closest;
    struct ug_margin instances[KEPT_INSTANCES];
};

struct flips {
    UG_LIST(struct goal) goals;
    struct ug_dictionary numbers; /* of the goals, from 1 */
    UG_LIST(struct ug_point) waiting;
    size_t turn;
};

/* The outcomes that are wanted of the node, if any. */
static int margin_of(const struct ug_tape *tape, const struct ug_node *node,
                     struct ug_margin *margin)
{
    uint32_t a = node->operands[0], b = node->operands[1];
    bool is_decision = node->kind == UG_NODE_DECISION;
    if (!is_decision && !ug_has_instruction(node))
        return 0;
    int fn = !is_decision ? node->fn : b ? UG_FN_MIN : UG_FN_TRUNC;
    *margin = (struct ug_margin){a};
    switch (fn) {
    case UG_FN_MIN:
    case UG_FN_MAX:
        margin->right = b;
        return ALL_OUTCOMES;
    case UG_FN_COPYSIGN:
        margin->left = b;
        return ALL_OUTCOMES;
    case UG_FN_ABS:
        return ALL_OUTCOMES;
    case UG_FN_RINT ... UG_FN_ROUND:
        margin->offset = rint(2 * tape->nodes[a].value) / 2;
        return UG_EQUAL;
    case UG_FN_DIV:
    case UG_FN_FMOD:
        margin->left = b;
        return UG_EQUAL;
    case UG_FN_MUL: /* a square touches 0 and never crosses it, which only its root shows */
    case UG_FN_FMA:
        return a == b ? UG_EQUAL : 0;
    case UG_FN_RCP:
    case UG_FN_SQRT:
    case UG_FN_RSQRT:
    case UG_FN_LOG ... UG_FN_POW:
        return UG_EQUAL;
    default:
        return 0;
    }
}

/* Comparisons have no number of their own, so their literals tell those of one line apart. */
static struct goal *goal_of(struct ug_hunt *hunt, struct flips *flips, enum ug_side side,
                            const struct ug_tape *tape, const struct ug_node *node)
{
    uint64_t key[] = {side, node->kind, node->fn, tape->sites[node->site].line, node->id, 0, 0};
    for (int n = 0; node->kind == UG_NODE_DECISION && n < 2; n++) {
        const struct ug_node *operand = &tape->nodes[node->operands[n]];
        key[5 + n] = operand->kind == UG_NODE_LITERAL ? ug_double_bits(operand->value)
                     : operand->kind == UG_NODE_INPUT ? operand->operands[0] + 1
                                                      : 0;
    }
    uint32_t number = ug_dictionary_get(&flips->numbers, key, sizeof key);
    if (!number && flips->goals.count < MOST_GOALS) {
        UG_PUSH(&hunt->arena, flips->goals, (struct goal){.side = side});
        number = *ug_dictionary_at(&hunt->arena, &flips->numbers, key, sizeof key) =
            (uint32_t)flips->goals.count;
    }
    return number ? &flips->goals.items[number - 1] : NULL;
}

static void meet(struct goal *goal, struct ug_dice *dice, struct ug_margin margin, double value)
{
    size_t place = goal->met < KEPT_INSTANCES ? goal->met : 1 + ug_below(dice, goal->met);
    if (place < KEPT_INSTANCES)
        goal->instances[place] = margin;
    if (!goal->met++ || fabs(value) < goal->closest) {
        goal->closest = fabs(value);
        goal->instances[0] = margin;
    }
    goal->seen |= ug_outcome(value, 0);
}

static void survey(struct ug_hunt *hunt, struct flips *flips, struct ug_dice *dice,
                   enum ug_side side, const struct ug_tape *tape)
{
    for (const struct ug_node *node = tape->nodes + 1; node < tape->nodes + tape->count; node++) {
        struct ug_margin margin;
        int wanted = margin_of(tape, node, &margin);
        struct goal *goal = wanted && margin.left ? goal_of(hunt, flips, side, tape, node) : NULL;
        if (!goal)
            continue;
        goal->wanted = wanted;
        meet(goal, dice, margin,
             tape->nodes[margin.left].value - (margin.right ? tape->nodes[margin.right].value : 0) -
                 margin.offset);
    }
    hunt->lab.work += WORK_OF_NODE * (double)tape->count;
}

static void trace(void *tapes, struct ug_specimen *specimen, size_t index)
{
    (void)index;
    struct ug_run_options options = {UG_SYSTEM_MPFR, .precision = UG_FIRST_PRECISION,
                                     .record = true, .record_decisions = true};
    for (int side = 0; side <= specimen->subject.has_original; side++) {
        const struct ug_trial *trial = ug_specimen_run(specimen, "traced", side, options);
        ((const struct ug_tape **)tapes)[side] = ug_outputs_of(trial) ? trial->run.tape : NULL;
    }
}

static bool is_open(const struct goal *goal, int outcome)
{
    return goal->met && (goal->wanted & ~goal->seen & outcome) &&
           goal->attempts[outcome] < ATTEMPTS * INPUTS_A_STEP;
}

static bool drive(const struct ug_solver *solver, struct ug_dice *dice, struct goal *goal,
                  int outcome)
{
    size_t count = UG_MIN(goal->met, KEPT_INSTANCES), solved = 0, first = 0;
    if (goal->attempts[outcome]++)
        first = ug_below(dice, count);
    for (size_t k = 0; k < count && solved < INSTANCES_SOLVED && k < 2 + 3 * solved; k++)
        solved += ug_solve(solver, dice, goal->instances[(first + k) % count], outcome);
    return solved;
}

/* Branches come before ties. False if it sets no lever. */
static bool drive_all(struct ug_hunt *hunt, struct flips *flips, struct ug_dice *dice,
                      const struct ug_solver solvers[UG_SIDE_COUNT])
{
    static const int outcomes[] = {UG_LESS, UG_GREATER, UG_EQUAL};
    size_t count = flips->goals.count, first = count ? ug_below(dice, count) : 0;
    double last_work = hunt->lab.work + WORK_TO_SOLVE;
    bool has_moved = false;
    for (size_t n = 0; n < count * UG_COUNT(outcomes) && hunt->lab.work < last_work; n++) {
        struct goal *goal = &flips->goals.items[(first + n) % count];
        if (is_open(goal, outcomes[n / count]))
            has_moved |= drive(&solvers[goal->side], dice, goal, outcomes[n / count]);
    }
    return has_moved;
}

static size_t propose(struct ug_arena *arena, struct ug_hunt *hunt, struct flips *flips,
                      const struct ug_specimen *specimen,
                      const struct ug_tape *const tapes[UG_SIDE_COUNT], struct ug_point *points)
{
    struct ug_dice dice = ug_dice_for(hunt->space.origin.seed, "flips", flips->turn);
    struct ug_levers levers = ug_levers_open(arena, &hunt->lab, specimen);
    struct ug_solver solvers[UG_SIDE_COUNT] = {0};
    size_t count = 0;
    UG_EACH (goal, flips->goals)
        goal->met = 0;
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        if (!tapes[side])
            continue;
        survey(hunt, flips, &dice, side, tapes[side]);
        solvers[side] =
            (struct ug_solver){tapes[side], &levers, UG_NEW(arena, uint32_t, tapes[side]->count)};
    }
    for (int k = 0; k < INPUTS_A_STEP; k++)
        if (drive_all(hunt, flips, &dice, solvers))
            points[count++] = ug_pull_levers(arena, &levers);
    return count;
}

/* The newest input first: it is the one that may reach further. */
static bool step(struct ug_hunt *hunt, void *state)
{
    struct flips *flips = state;
    if (!flips->turn++ && hunt->space.own.drawn.count)
        UG_PUSH(&hunt->arena, flips->waiting,
                hunt->screen.work <= hunt->home.work ? hunt->space.origin : hunt->home.point);
    if (!flips->waiting.count)
        return false;
    struct ug_arena scratch = {0};
    struct ug_specimen specimen = {flips->waiting.items[--flips->waiting.count]};
    const struct ug_tape *tapes[UG_SIDE_COUNT] = {0};
    struct ug_point points[INPUTS_A_STEP];
    enum ug_sign signs[INPUTS_A_STEP];
    ug_examine(&hunt->lab, &specimen, 1, trace, tapes);
    size_t count = specimen.is_ready ? propose(&scratch, hunt, flips, &specimen, tapes, points) : 0;
    ug_specimen_free(&specimen);
    ug_try(hunt, points, count, signs);
    for (size_t k = 0; k < count && flips->waiting.count < MOST_WAITING; k++)
        if (signs[k] != UG_OUTSIDE)
            UG_PUSH(&hunt->arena, flips->waiting,
                    ug_point_copy(&hunt->arena, &hunt->space, &points[k]));
    ug_arena_free(&scratch);
    return true;
}

const struct ug_strategy ug_flips = {"flipping branches", 3, sizeof(struct flips), step};
