#include "reference/guest/brackets.h"

#include "reference/guest/arithmetic.h"
#include "reference/guest/survey.h"
#include "reference/number/function.h"

/* Two steps reach cpu from cpu + atol + rtol * |cpu|. */
enum { REMEMBERED = 16, DEEPEST = 2, MOST_ORIGINS = 7, MOST_TRIES = 4096 };
/* With only one side to go by, a factor is a tolerance if it is within 1 / this of one. */
enum { TIGHT = 8 };

struct step {
    struct ug_hook_site *site;
    double values[2], result;
    ug_tag tags[2];
};

/* An operand of a comparison, or a value that it was made from. */
struct origin {
    double value;
    ug_tag tag;
    const struct ug_host_statement *step; /* NULL for the operand itself */
    int operand, depth;
};

struct origins {
    struct origin items[MOST_ORIGINS]; /* the nearest first */
    size_t count;
};

/* A comparison, read as one of `gpu` with `cpu` that leaves some room. One of the two is an operand
 * itself. */
struct view {
    int operand; /* the GPU's */
    struct origin gpu, cpu;
    double room; /* by which the GPU's operand would exceed the other, were the two equal */
};

struct comparison {
    const struct ug_host_statement *statement;
    struct origins sides[2]; /* in its latest turn */
    unsigned tries;
    bool is_settled, has_held;
    struct ug_tap tap; /* with a key, if it is worth one */
    uint64_t step;     /* the key of the statement that makes its bound */
};

static struct {
    struct step steps[REMEMBERED];
    uint64_t step_count;
    UG_LIST(struct comparison) comparisons;
    uint32_t latest; /* of those, from 1 */
} search;

static const struct step *step_giving(double value)
{
    for (uint64_t k = search.step_count; k && k + REMEMBERED > search.step_count; k--) {
        const struct step *step = &search.steps[(k - 1) % REMEMBERED];
        if (step->result == value || (float)step->result == value)
            return step;
    }
    return NULL;
}

static struct origins origins_of(enum ug_type type, struct ug_cell cell)
{
    struct origins found = {{{ug_value_of(type, cell.bits), cell.tag}}, 1};
    for (size_t k = 0; k < found.count && found.items[k].depth < DEEPEST; k++) {
        const struct step *step = step_giving(found.items[k].value);
        if (!step)
            continue;
        const struct ug_host_statement *statement = step->site->state;
        bool commutes = statement->op.mode == UG_FN_ADD || statement->op.mode == UG_FN_MUL;
        step->site->is_wanted = true;
        for (int n = 0; n <= commutes && step->values[0] != step->values[1]; n++)
            found.items[found.count++] = (struct origin){step->values[n], step->tags[n], statement,
                                                         n, found.items[k].depth + 1};
    }
    return found;
}

enum { MOST_VIEWS = 4 * MOST_ORIGINS };

struct views {
    struct view items[MOST_VIEWS];
    size_t count;
};

static struct views views_of(const struct comparison *comparison)
{
    struct views views = {0};
    for (int operand = 0; operand < 2; operand++) {
        const struct origins *ours = &comparison->sides[operand],
                             *theirs = &comparison->sides[!operand];
        UG_EACH (gpu, *ours)
            UG_EACH (cpu, *theirs) {
                double room = ours->items->value - gpu->value - (theirs->items->value - cpu->value);
                if (!gpu->step != !cpu->step && room != 0 && ug_survey_is_result(gpu->tag) &&
                    ug_survey_relates((struct ug_cell[]){{0, gpu->tag}, {0, cpu->tag}}, 0))
                    views.items[views.count++] = (struct view){operand, *gpu, *cpu, room};
            }
    }
    return views;
}

static void adopt(struct comparison *comparison, const struct view *view)
{
    const struct ug_host_statement *statement = comparison->statement;
    const struct origin *centre = view->gpu.step ? &view->gpu : &view->cpu;
    comparison->step = centre->step->key;
    comparison->tap =
        ug_survey_meeting(statement, statement->op.from, view->operand, view->gpu.tag);
    comparison->tap.bracket = (struct ug_bracket){
        comparison->step, centre->operand, view->gpu.step ? view->operand : !view->operand,
        statement->op.mode & ug_outcome(view->operand ? -view->room : view->room, 0)};
}

/* Two comparisons of the same values, that leave room on either side. */
static bool try_as_pair(struct comparison *first, struct comparison *second)
{
    struct views earlier = views_of(first), later = views_of(second);
    UG_EACH (a, earlier)
        UG_EACH (b, later)
            if (a->gpu.value == b->gpu.value && a->cpu.value == b->cpu.value &&
                (a->room < 0) != (b->room < 0) && isfinite(a->room - b->room)) {
                adopt(first, a);
                adopt(second, b);
                second->tap.kind = UG_TAP_TEST;
                second->tap.meeting = first->tap.key;
                return first->is_settled = second->is_settled = true;
            }
    return false;
}

/* The second comparison is never reached while the first fails. */
static void try_alone(struct comparison *comparison, bool result)
{
    struct views views = views_of(comparison);
    const struct view *best = NULL;
    UG_EACH (view, views) {
        int fn = view->cpu.depth == 1 ? view->cpu.step->op.mode : -1;
        bool is_tolerance = fn == UG_FN_ADD || fn == UG_FN_SUB ||
                            (fn >= 0 && TIGHT * fabs(view->room) <= fabs(view->cpu.value));
        if (is_tolerance && (!best || fabs(view->room) < fabs(best->room)))
            best = view;
    }
    if (best && !comparison->tap.key && !comparison->has_held) {
        adopt(comparison, best);
        comparison->tap.bracket.is_one_sided = true;
    }
    comparison->has_held |= !comparison->tap.key || result == comparison->tap.bracket.holds;
}

static void compare(struct ug_host_statement *statement, const struct ug_cell x[2], bool result)
{
    if (!statement->bracket) {
        UG_PUSH(&ug_guest.arena, search.comparisons, (struct comparison){statement});
        statement->bracket = (uint32_t)search.comparisons.count;
    }
    struct comparison *comparison = &search.comparisons.items[statement->bracket - 1];
    if (comparison->is_settled)
        return;
    for (int k = 0; k < 2; k++)
        comparison->sides[k] = origins_of(statement->op.from, x[k]);
    if (comparison->sides[0].count + comparison->sides[1].count == 2) {
        comparison->has_held = true;
        comparison->is_settled = ++comparison->tries > MOST_TRIES;
        return;
    }
    struct comparison *earlier =
        search.latest ? &search.comparisons.items[search.latest - 1] : NULL;
    search.latest = statement->bracket;
    if (earlier && earlier != comparison && !earlier->is_settled &&
        try_as_pair(earlier, comparison))
        return;
    try_alone(comparison, result);
    /* A relative tolerance leaves no room around zero. */
    comparison->is_settled =
        comparison->has_held && x[0].bits && x[1].bits && ++comparison->tries > MOST_TRIES;
}

void ug_seek_brackets(struct ug_hook_site *site, struct ug_host_statement *statement,
                      const struct ug_cell x[2], uint64_t result)
{
    const struct ug_fpop *op = &statement->op;
    int fn = op->mode;
    if (!ug_is_float(op->from))
        return;
    if (op->kind == UG_FP_COMPARE) {
        if (!ug_tests_equality(op) && (ug_surveyed(x[0].tag) || ug_surveyed(x[1].tag)))
            compare(statement, x, result);
    } else if (statement->operation->kind == UG_DOES_FUNCTION &&
               (fn == UG_FN_ADD || fn == UG_FN_SUB || fn == UG_FN_MUL || fn == UG_FN_DIV)) {
        search.steps[search.step_count++ % REMEMBERED] =
            (struct step){site,
                          {ug_value_of(op->from, x[0].bits), ug_value_of(op->from, x[1].bits)},
                          ug_value_of(op->type, result),
                          {x[0].tag, x[1].tag}};
    }
}

void ug_list_brackets(void)
{
    struct ug_taps *found = &ug_guest.account.found;
    UG_EACH (comparison, search.comparisons) {
        if (!comparison->tap.key || (comparison->tap.bracket.is_one_sided && comparison->has_held))
            continue;
        size_t kept = 0;
        UG_EACH (tap, *found)
            if (tap->key != comparison->tap.key && tap->key != comparison->step)
                found->items[kept++] = *tap;
        found->count = kept;
        UG_PUSH(&ug_guest.arena, *found, comparison->tap);
    }
}
