#include "harness/search/hunt.h"

#include <math.h>

#include "harness/check/check.h"
#include "harness/search/replay.h"
#include "harness/search/shrink.h"

/* The work that each second of a search buys. It leaves room for a machine half as fast. */
#define WORK_A_SECOND 0.5e6
#define WORK_OF_BATCH 2.5e5
#define CHEAP_WORK 4e4
/* A whole check costs about as much as so many screenings. */
#define SCREENINGS_A_CHECK 8
/* A witness is worth shrinking whatever the budget was. */
#define WORK_TO_SHRINK 6e6
/* Hints are followed up while false alarms have had less than this share of the work. */
#define SHARE_FOR_HINTS 0.2

static void add_foothold(struct ug_hunt *hunt, const struct ug_point *point,
                         const struct ug_case *loaded, double work)
{
    struct ug_foothold foothold = {ug_point_bare(&hunt->arena, &hunt->space, point), work};
    UG_EACH (drawn, loaded->drawn)
        foothold.draws += (*drawn)->count;
    const struct ug_foothold *home = &hunt->home;
    if (!hunt->footholds.count ||
        (home->work > CHEAP_WORK ? work < home->work
                                 : work <= CHEAP_WORK && foothold.draws > home->draws))
        hunt->home = foothold;
    UG_PUSH(&hunt->arena, hunt->footholds, foothold);
}

bool ug_hunt_open(struct ug_hunt *hunt, const struct ug_case_file *file,
                  const struct ug_case_choice *choice, const struct ug_check_options *options,
                  struct ug_error *err)
{
    *hunt = (struct ug_hunt){.budget = WORK_A_SECOND * options->search};
    if (!ug_space_open(&hunt->space, file, choice, err) ||
        !ug_lab_open(&hunt->lab, &hunt->space, options, err))
        return false;
    if (!ug_screen_open(&hunt->lab, &hunt->screen))
        return ug_fail(err, UG_CAUSE_UNSETTLED, UG_NOWHERE,
                       "a side does not come to its end on the case's own input, or not soon");
    add_foothold(hunt, &hunt->space.origin, &hunt->space.own, hunt->screen.work);
    hunt->lab.work = 0;
    return true;
}

void ug_hunt_close(struct ug_hunt *hunt)
{
    ug_lab_close(&hunt->lab);
    ug_space_close(&hunt->space);
    ug_arena_free(&hunt->arena);
}

size_t ug_batch_size(double work)
{
    return (size_t)UG_MAX(1, UG_MIN(WORK_OF_BATCH / work, UG_LARGEST_BATCH));
}

void ug_check_point(const struct ug_hunt *hunt, const struct ug_point *point,
                    const struct ug_check_options *options, struct ug_result *result)
{
    struct ug_arena arena = {0};
    struct ug_witness witness = ug_witness_of(&arena, &hunt->space, point);
    struct ug_case_choice choice = ug_witness_choice(
        &arena, &witness, (struct ug_case_choice){.cancel = hunt->space.choice.cancel});
    ug_check(hunt->space.file, &choice, options, result);
    ug_arena_adopt(&result->arena, &arena);
}

static struct ug_signs screen_alone(struct ug_hunt *hunt, const struct ug_point *point)
{
    struct ug_specimen specimen = {*point};
    struct ug_signs signs;
    ug_screen_all(&hunt->lab, &hunt->screen, &specimen, &signs, 1);
    ug_specimen_free(&specimen);
    return signs;
}

/* One sign, as it is followed up. */
struct trail {
    struct ug_hunt *hunt;
    struct ug_signs signs;
    double work;         /* of screening its input */
    enum ug_cause cause; /* by the full rules */
};

static enum ug_cause confirm(const struct trail *trail, const struct ug_point *point)
{
    struct ug_hunt *hunt = trail->hunt;
    struct ug_result result;
    ug_check_point(hunt, point, &hunt->lab.options, &result);
    enum ug_cause cause = result.verdict == UG_BUG ? ug_result_cause(&result) : UG_CAUSE_NONE;
    ug_arena_free(&result.arena);
    hunt->confirmations++;
    hunt->lab.work += SCREENINGS_A_CHECK * trail->work;
    return cause;
}

static bool is_defined_there(const struct trail *trail, const struct ug_point *point)
{
    return trail->cause != UG_CAUSE_LOGIC || !ug_is_singular(&trail->hunt->lab, point);
}

static bool shows_sign(void *context, const struct ug_point *point, struct ug_spot *spot)
{
    const struct trail *trail = context;
    struct ug_signs signs = screen_alone(trail->hunt, point);
    *spot = signs.spot;
    return signs.sign >= UG_MAX(trail->signs.sign, UG_HINT) && signs.cause == trail->signs.cause;
}

static bool shows_bug(void *context, const struct ug_point *point, struct ug_spot *spot)
{
    const struct trail *trail = context;
    struct ug_signs signs = screen_alone(trail->hunt, point);
    *spot = signs.spot;
    return signs.sign >= trail->signs.sign && confirm(trail, point) == trail->cause &&
           is_defined_there(trail, point);
}

/* Notes these sizes, if they are larger and the smallest input's pins show the bug with them too.
 */
static bool widen_to(struct trail *trail, const double *params, size_t every)
{
    struct ug_hunt *hunt = trail->hunt;
    struct ug_point point = ug_point_copy(&hunt->arena, &hunt->space, &hunt->smallest);
    struct ug_strings settings = {0};
    for (size_t k = 0; k < hunt->space.knobs.count; k++) {
        const struct ug_knob *knob = &hunt->space.knobs.items[k];
        if (knob->is_size && params[k] > point.params[k])
            UG_ADD(
                &hunt->arena, &settings,
                ug_format(&hunt->arena, "%s=%s", knob->name,
                          ug_literal_spell(&hunt->arena, knob->type, point.params[k] = params[k])));
    }
    if (every)
        point.pins = ug_repeat_pins(&hunt->arena, &point.pins, every);
    if (!settings.count || !shows_sign(trail, &point, &(struct ug_spot){0}) ||
        !is_defined_there(trail, &point))
        return false;
    hunt->wider = settings;
    hunt->every = every;
    return true;
}

/* Odd, so that the pins visit every lane, and long enough to leave most elements right. */
static size_t period_of(const struct ug_point *point)
{
    size_t span = 0;
    UG_EACH (pins, point->pins)
        for (size_t i = span; i < pins->count; i++)
            span = isnan(pins->values[i]) ? span : i + 1;
    return span ? 2 * span + 3 : 0;
}

/* One wrong element is mended by many a change. Many, among more that are right, by few. */
static void widen(struct trail *trail, const double *found_at)
{
    struct ug_hunt *hunt = trail->hunt;
    const struct ug_space *space = &hunt->space;
    size_t every = period_of(&hunt->smallest);
    double *large = UG_NEW(&hunt->arena, double, space->knobs.count), work = hunt->screen.work;
    for (size_t k = 0; k < space->knobs.count; k++) {
        const struct ug_knob *knob = &space->knobs.items[k];
        large[k] =
            ug_knob_snap(knob, ug_prime_above(2 * fmax(knob->own, hunt->smallest.params[k])));
        work *= knob->is_size ? fmax(large[k] / fmax(knob->own, 1), 1) : 1;
    }
    const double *sizes[] = {space->origin.params, work <= WORK_OF_BATCH ? large : NULL, found_at};
    for (size_t k = 0; k < UG_COUNT(sizes); k++)
        if (sizes[k] &&
            ((every && widen_to(trail, sizes[k], every)) || widen_to(trail, sizes[k], 0)))
            return;
}

struct ug_witness ug_witness_of_bug(struct ug_arena *arena, const struct ug_hunt *hunt)
{
    struct ug_witness witness = ug_witness_of(arena, &hunt->space, &hunt->smallest);
    witness.wider = hunt->wider;
    witness.every = hunt->every;
    return witness;
}

/* The screen shrinks quickly, but may end at a false alarm beside the bug. */
static bool pursue(struct trail *trail, const struct ug_point *point)
{
    struct ug_hunt *hunt = trail->hunt;
    if (!(trail->cause = confirm(trail, point)) || (hunt->cause && trail->cause != UG_CAUSE_LOGIC))
        return false;
    struct ug_shrinking task = {&hunt->lab, shows_sign, trail, WORK_TO_SHRINK};
    struct ug_point smallest = ug_shrink(&hunt->arena, &task, point, trail->signs.spot);
    if (confirm(trail, &smallest) != trail->cause || !is_defined_there(trail, &smallest)) {
        if (!is_defined_there(trail, point))
            return false;
        task.shows = shows_bug;
        smallest = ug_shrink(&hunt->arena, &task, point, trail->signs.spot);
    }
    hunt->cause = trail->cause;
    hunt->smallest = smallest;
    hunt->wider = (struct ug_strings){0};
    hunt->every = 0;
    if (ug_is_sought_wider(trail->cause))
        widen(trail, point->params);
    return true;
}

void ug_follow_up(struct ug_hunt *hunt, const struct ug_point *point)
{
    struct trail trail = {hunt, screen_alone(hunt, point), hunt->home.work};
    if (trail.signs.sign != UG_OUTSIDE)
        pursue(&trail, point);
}

static bool is_worth_pursuing(const struct ug_hunt *hunt, const struct ug_signs *signs)
{
    if (hunt->cause)
        return hunt->cause != UG_CAUSE_LOGIC && signs->cause == UG_CAUSE_LOGIC &&
               signs->sign == UG_SUSPECT;
    if (signs->sign == UG_HINT)
        return hunt->wasted <= SHARE_FOR_HINTS * hunt->lab.work;
    /* An earlier input of the batch may have taught the screen better. */
    return signs->sign == UG_SUSPECT && (!signs->gap || signs->gap > hunt->screen.gap);
}

static void take_in(struct ug_hunt *hunt, const struct ug_specimen *specimen,
                    const struct ug_signs *signs)
{
    const struct ug_point *point = &specimen->point;
    hunt->inputs += specimen->is_ready;
    hunt->outside += specimen->is_ready && signs->sign == UG_OUTSIDE && !signs->idle_launch.file;
    if (signs->idle_launch.file && !hunt->idle_launch.file) {
        hunt->idle_launch = (struct ug_place){ug_strdup(&hunt->arena, signs->idle_launch.file),
                                              signs->idle_launch.line};
        hunt->idle_input = ug_point_copy(&hunt->arena, &hunt->space, point);
    }
    for (size_t k = 0; signs->sign == UG_QUIET && k < specimen->runs.trials.count; k++) {
        const struct ug_trial *trial = specimen->runs.trials.items[k];
        ug_coverage_merge(&hunt->arena, &hunt->coverage[trial->request.side], &trial->run.coverage);
    }
    if (signs->sign == UG_QUIET && !point->pins.count)
        add_foothold(hunt, point, &specimen->loaded, specimen->work);
    double before = hunt->lab.work;
    if (is_worth_pursuing(hunt, signs) && !ug_deadline_passed(hunt->lab.means.deadline) &&
        !pursue(&(struct trail){hunt, *signs, specimen->work}, point)) {
        hunt->wasted += hunt->lab.work - before;
        ug_screen_learn(&hunt->screen, signs);
    }
}

void ug_try(struct ug_hunt *hunt, const struct ug_point *points, size_t count, enum ug_sign *signs)
{
    struct ug_specimen specimens[UG_LARGEST_BATCH];
    struct ug_signs all[UG_LARGEST_BATCH];
    for (size_t k = 0; k < count; k++)
        specimens[k].point = points[k];
    ug_screen_all(&hunt->lab, &hunt->screen, specimens, all, count);
    for (size_t k = 0; k < count; k++) {
        take_in(hunt, &specimens[k], &all[k]);
        ug_specimen_free(&specimens[k]);
        if (signs)
            signs[k] = all[k].sign;
    }
}
