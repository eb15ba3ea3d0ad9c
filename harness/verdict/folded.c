/* harness/verdict/folded.c: literals that stand for values which the other side computes.
 *
 * 4.188790f is the 4, the pi and the 3 of `4 * M_PI * r * r * r / 3`, which never meet there. So
 * its value is solved for: each literal is moved a little, and least squares finds the moves that
 * close the gap. They count if they are within the literals' last digits, and then do close it. */
#include "harness/measure/squares.h"
#include "harness/measure/thresholds.h"
#include "harness/verdict/ladder.h"
#include "harness/verdict/literals.h"
#include "harness/verdict/requests.h"
#include "harness/verdict/rules.h"

/* The share of its reach by which a literal is moved: too little to bend a curve or flip a branch.
 */
static const double step = 0x1p-10;

struct unknown {
    enum ug_side side;
    struct ug_constant literal;
    double reach;          /* relative to it */
    const float **effects; /* [output][element]: of its whole reach, in units of the element */
};

struct fit {
    UG_LIST(struct unknown) unknowns;
    size_t measured;
    const double *moves; /* in reaches, once they are solved for */
};

static struct fit find_unknowns(const struct ug_grounds *given, struct ug_arena *arena)
{
    struct fit fit = {0};
    double total = 0;
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        UG_EACH (literal, given->known.ladder->numbers[side])
            if (literal->constant->digits >= UG_FOLDED_DIGITS &&
                ug_is_in_doubt(given, side, literal))
                total +=
                    UG_PUSH(arena, fit.unknowns,
                            (struct unknown){side, *literal->constant, ug_reach_of(given, literal)})
                        ->reach;
    bool is_slight = given->known.sides->gap.worst <= UG_MOST_GAIN * total;
    double seconds = (double)fit.unknowns.count * given->known.ladder->seconds;
    return is_slight && fit.unknowns.count <= (size_t)UG_MOST_UNKNOWNS &&
                   seconds <= given->evidence.seconds_left
               ? fit
               : (struct fit){0};
}

static struct ug_constants with_move(struct ug_arena *arena, struct ug_constants list,
                                     const struct unknown *unknown, double move)
{
    list = ug_with_substitute(arena, list, &unknown->literal, unknown->literal.text);
    list.items[list.count - 1].nudge = move * unknown->reach;
    return list;
}

static double unit_of(const struct ug_target *target, size_t i)
{
    double size = fabs(ug_array_at(target->stick.want, i));
    return size > 0 ? size : ug_scale_of(target);
}

/* False if the ruling must wait, or the run did not end. */
static bool measure_effects(const struct ug_grounds *given, struct ug_ruling *ruling,
                            struct unknown *unknown, size_t number)
{
    const struct ug_comparison *sides = given->known.sides;
    struct ug_request request = ug_exact_run(given, "moved", unknown->side, sides->precision);
    request.number = (int)number;
    request.options.substitutes =
        with_move(ruling->arena, request.options.substitutes, unknown, step);
    const struct ug_trial *trial = ug_ask(given, ruling, request);
    ug_spend(ruling, trial);
    if (!ug_outputs_of(trial))
        return false;
    const struct ug_array *moved = trial->run.outputs,
                          *still = sides->exact[unknown->side]->run.outputs;
    unknown->effects = UG_NEW(ruling->arena, const float *, sides->count);
    for (size_t k = 0; k < sides->count; k++) {
        const struct ug_target *target = &sides->targets[k];
        float *effects = UG_NEW(ruling->arena, float, target->count);
        for (size_t i = 0; ug_is_float(target->type) && i < target->count; i++) {
            long double change = ug_array_difference(&moved[k], i, &still[k], i);
            float effect = (float)(change / step / unit_of(target, i));
            if (ug_is_compared(target, i) && isfinite(effect))
                effects[i] = unknown->side == UG_PORT ? effect : -effect;
        }
        unknown->effects[k] = effects;
    }
    return true;
}

/* What all the literals together leave open at an element, in its units. */
static double spread_at(const struct fit *fit, size_t k, size_t i)
{
    double spread = 0;
    UG_EACH (unknown, fit->unknowns)
        spread += fabsf(unknown->effects[k][i]);
    return spread;
}

/* NULL if a literal would have to move too far, or counts so often that a move says nothing. */
static const double *solve(const struct ug_comparison *sides, struct ug_arena *arena,
                           const struct fit *fit)
{
    size_t count = fit->unknowns.count;
    struct ug_squares squares = ug_squares_of(arena, count);
    double *row = UG_NEW(arena, double, count), total = 0;
    UG_EACH (unknown, fit->unknowns)
        total += unknown->reach;
    for (size_t k = 0; k < sides->count; k++) {
        const struct ug_target *target = &sides->targets[k];
        for (size_t i = 0; i < target->count; i++) {
            double spread = spread_at(fit, k, i), open = spread * unit_of(target, i);
            if (open > UG_MOST_GAIN * total * ug_scale_of(target))
                return NULL;
            /* An element that is known less well, such as a golden one, weighs less. */
            double weight = open / (open + target->noise[i] / UG_FIT_RESIDUE);
            if (!(weight > 0))
                continue;
            for (size_t n = 0; n < count; n++)
                row[n] = weight * fit->unknowns.items[n].effects[k][i] / spread;
            long double gap =
                ug_array_difference(target->stick.want, i, &ug_exact_port(sides)[k], i);
            ug_squares_add(&squares, row, weight * (double)(gap / open));
        }
    }
    const double *moves = ug_squares_solve(&squares);
    for (size_t n = 0; n < count; n++)
        if (!(fabs(moves[n]) <= 1))
            return NULL;
    return moves;
}

static void try_moves(const struct ug_grounds *given, struct ug_ruling *ruling,
                      const struct fit *fit)
{
    struct ug_comparison *sides = ug_comparison_copy(ruling->arena, given->known.sides);
    struct ug_constants *lists[] = {[UG_PORT] = &sides->matched, [UG_ORIGINAL] = &sides->refined};
    bool moves[UG_SIDE_COUNT] = {false};
    double furthest = 0;
    for (size_t n = 0; n < fit->unknowns.count; n++) {
        furthest = fmax(furthest, fabs(fit->moves[n]));
        const struct unknown *unknown = &fit->unknowns.items[n];
        *lists[unknown->side] =
            with_move(ruling->arena, *lists[unknown->side], unknown, fit->moves[n]);
        moves[unknown->side] = true;
    }
    bool ended = true;
    for (int side = 0; side < UG_SIDE_COUNT; side++) {
        struct ug_request request = ug_exact_run(given, "folded literals", side, sides->precision);
        request.options.substitutes = *lists[side];
        if (moves[side])
            ended &= ug_outputs_of(sides->exact[side] = ug_ask(given, ruling, request)) != NULL;
    }
    if (!ended)
        return;
    for (size_t k = 0; k < sides->count; k++) {
        struct ug_target *target = &sides->targets[k];
        double *floor = UG_NEW(ruling->arena, double, target->count);
        for (size_t i = 0; i < target->count; i++)
            if (spread_at(fit, k, i) > 0)
                floor[i] = UG_FIT_RESIDUE * furthest * spread_at(fit, k, i) * unit_of(target, i);
        target->floor = floor;
    }
    ug_adopt_references(ruling->arena, sides);
    sides->gap = ug_find_gap(sides, ug_exact_port(sides));
    sides->rungs = (__typeof__(sides->rungs)){UG_KEEP(ruling, sides->exact[UG_PORT]), 1};
    if (!sides->gap.count)
        ruling->known.sides = sides;
}

/* One run at a time, of which only the effects are kept. */
void ug_rule_folded_literals(const struct ug_grounds *given, struct ug_ruling *ruling)
{
    struct fit fit = given->progress ? *(const struct fit *)given->progress
                                     : find_unknowns(given, ruling->arena);
    if (fit.moves) {
        try_moves(given, ruling, &fit);
    } else if (fit.measured < fit.unknowns.count) {
        fit.unknowns.items = ug_copy(ruling->arena, fit.unknowns.items,
                                     fit.unknowns.count * sizeof *fit.unknowns.items);
        if (!measure_effects(given, ruling, &fit.unknowns.items[fit.measured], fit.measured))
            return;
        fit.measured++;
        ug_again(ruling, fit);
    } else if (fit.measured) {
        fit.moves = solve(given->known.sides, ruling->arena, &fit);
        if (fit.moves)
            ug_again(ruling, fit);
    }
}
