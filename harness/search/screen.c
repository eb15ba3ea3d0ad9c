#include "harness/search/screen.h"

#include <float.h>

#include "harness/measure/arrays.h"
#include "harness/measure/gap.h"
#include "harness/measure/thresholds.h"
#include "harness/verdict/findings.h"

/* What stands out against the case's own input, or against rounding, does so by this factor. */
#define MARGIN 16.0
/* An element is measured against its own size and this share of its output's scale. */
#define FLOOR 0x1p-10
/* A false alarm below this is a literal's or a method's gap, and will come again. */
#define LARGEST_LEARNT_GAP 1e-4
/* As written, sides that differ by less may have merely rounded differently. */
#define LEAST_JUMP_ULPS 256
/* A thread that outlasts the whole of the case's own run by so much is taken to hang. */
enum { STEP_MARGIN = 64, SPARE_STEPS = 1000000 };

/* From the cheapest, with the bits that each keeps. */
static const struct ug_run_options raisings[] = {
    {UG_SYSTEM_DOUBLE},
    {UG_SYSTEM_DOUBLE_DOUBLE},
    {UG_SYSTEM_MPFR, .precision = 255},
};

static int bits_of(const struct ug_run_options *raised)
{
    return ug_types[UG_DOUBLE].precision * (raised->system == UG_SYSTEM_DOUBLE ? 1 : 2);
}

/* One output of both sides. */
struct pair {
    const struct ug_check *check;
    const struct ug_array *written[UG_SIDE_COUNT], *raised[UG_SIDE_COUNT];
    double scale;
    double epsilon, shrinkage; /* of the raised runs; and their errors against those as written */
};

static double finite_distance(const struct ug_array *a, const struct ug_array *b, size_t i)
{
    double distance = ug_distance(a, b, i);
    return isfinite(distance) ? distance : 0;
}

static double gap_at(const struct pair *pair, size_t i, double size)
{
    double gap = ug_distance(pair->raised[UG_PORT], pair->raised[UG_ORIGINAL], i);
    if (!ug_is_float(pair->written[UG_PORT]->type))
        return gap != 0;
    double noise = pair->epsilon * (size + pair->scale);
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        noise += pair->shrinkage * finite_distance(pair->written[side], pair->raised[side], i);
    /* A method's allowance was chosen on samples, and the worst input would always exceed it. */
    double allowed = pair->check->budget.method * pair->scale;
    return gap > MARGIN * fmax(MARGIN * noise, allowed) ? gap / size : 0;
}

static double jump_at(const struct pair *pair, size_t i, double size)
{
    double jump = finite_distance(pair->written[UG_PORT], pair->written[UG_ORIGINAL], i);
    enum ug_type type = pair->written[UG_PORT]->type;
    if (!ug_is_float(type))
        return jump != 0;
    return jump > LEAST_JUMP_ULPS * ug_ulp(type, pair->scale) ? jump / size : 0;
}

static void compare(const struct pair *pair, struct ug_signs *signs)
{
    const struct ug_array *want = pair->raised[UG_ORIGINAL];
    for (size_t i = 0; i < want->count; i++) {
        double size = fabs(ug_array_at(want, i)) + FLOOR * pair->scale + DBL_MIN;
        if (!ug_is_selected(pair->check, i) || ug_is_unwritten(want, i) || !isfinite(size))
            continue;
        bool is_unwritten = ug_is_unwritten(pair->raised[UG_PORT], i);
        double gap = is_unwritten ? INFINITY : gap_at(pair, i, size), jump = jump_at(pair, i, size);
        if (gap > signs->gap || (!signs->gap && jump > signs->jump)) {
            signs->spot = (struct ug_spot){i, want->count};
            signs->cause = is_unwritten ? UG_CAUSE_UNWRITTEN : UG_CAUSE_LOGIC;
        }
        signs->gap = fmax(signs->gap, gap);
        signs->jump = fmax(signs->jump, jump);
    }
}

static const struct ug_trial *checked_run(const struct ug_screen *screen,
                                          struct ug_specimen *specimen, enum ug_side side)
{
    struct ug_run_options options = {.limits.steps = side == UG_PORT ? screen->steps : 0,
                                     .outlasts_refusal = true,
                                     .check = true,
                                     .covers = true};
    return ug_specimen_run(specimen, "checked", side, options);
}

static const struct ug_array *raised_outputs(const struct ug_screen *screen,
                                             struct ug_specimen *specimen, enum ug_side side)
{
    struct ug_run_options options = screen->raised;
    options.limits.steps = side == UG_PORT ? screen->steps : 0;
    options.outlasts_refusal = true;
    return ug_outputs_of(ug_specimen_run(specimen, "raised", side, options));
}

static double scale_of(const struct ug_check *check, const struct ug_array *array)
{
    return ug_yardstick(array, check->selected, check->budget, array->type).scale;
}

/* False if a side does not come to its end when it is raised. */
static bool compare_all(const struct ug_screen *screen, struct ug_specimen *specimen,
                        struct ug_signs *signs)
{
    const struct ug_array *written[UG_SIDE_COUNT], *raised[UG_SIDE_COUNT];
    for (int side = UG_SIDE_COUNT; side-- > 0;) {
        written[side] = ug_outputs_of(checked_run(screen, specimen, side));
        if (!written[side] || !(raised[side] = raised_outputs(screen, specimen, side)))
            return false;
    }
    for (size_t k = 0; k < specimen->subject.checks.count; k++) {
        const struct ug_check *check = &specimen->subject.checks.items[k];
        int bits = bits_of(&screen->raised);
        int narrow = UG_MAX(ug_types[written[UG_PORT][k].type].precision, FLT_MANT_DIG);
        double scale = scale_of(check, &raised[UG_ORIGINAL][k]);
        compare(&(struct pair){check,
                               {&written[UG_PORT][k], &written[UG_ORIGINAL][k]},
                               {&raised[UG_PORT][k], &raised[UG_ORIGINAL][k]},
                               check->budget.method > 0 ? fmax(scale, screen->scales[k]) : scale,
                               ldexp(1, -bits),
                               ldexp(1, narrow - bits)},
                signs);
    }
    return true;
}

static bool original_faults(const struct ug_screen *screen, struct ug_specimen *specimen)
{
    const struct ug_trial *trial = checked_run(screen, specimen, UG_ORIGINAL);
    struct ug_findings fresh = {0};
    ug_take_new(&specimen->runs.arena, &fresh, screen->originals_faults, trial->run.findings);
    return !ug_outputs_of(trial) || fresh.count;
}

/* The first that the case does not allow, but for refused launches, which go to `launch`. */
static const struct ug_finding *first_fault(const struct ug_specimen *specimen,
                                            const struct ug_trial *trial,
                                            const struct ug_finding **launch)
{
    UG_EACH (finding, trial->run.findings) {
        if (ug_allowance_for(&specimen->subject, finding))
            continue;
        if (finding->cause != UG_CAUSE_LAUNCH)
            return *launch ? *launch : finding;
        *launch = *launch ? *launch : finding;
    }
    return NULL;
}

static struct ug_signs signs_of(const struct ug_screen *screen, struct ug_specimen *specimen)
{
    bool has_original = specimen->subject.has_original;
    if (has_original && original_faults(screen, specimen))
        return (struct ug_signs){UG_OUTSIDE};
    const struct ug_trial *port = checked_run(screen, specimen, UG_PORT);
    if (port->error)
        return (struct ug_signs){UG_OUTSIDE};
    const struct ug_finding *launch = NULL, *fault = first_fault(specimen, port, &launch);
    /* Only the shipping build has frames of the true size. */
    if (!fault && !launch && port->run.facts.recursion)
        fault = first_fault(specimen,
                            ug_specimen_run(specimen, "emulated", UG_PORT,
                                            (struct ug_run_options){.shipping = true}),
                            &launch);
    if (fault)
        return (struct ug_signs){UG_SUSPECT, fault->cause};
    struct ug_signs signs = {UG_QUIET};
    bool is_compared = has_original && compare_all(screen, specimen, &signs);
    if (launch && (signs.gap > screen->gap || !is_compared))
        return (struct ug_signs){UG_SUSPECT, UG_CAUSE_LAUNCH};
    if (launch)
        return (struct ug_signs){UG_OUTSIDE, .idle_launch = launch->place};
    signs.sign = signs.gap > screen->gap                                       ? UG_SUSPECT
                 : signs.jump > screen->jump || (has_original && !is_compared) ? UG_HINT
                                                                               : UG_QUIET;
    return signs;
}

struct screening {
    const struct ug_screen *screen;
    struct ug_signs *signs;
};

static void screen_one(void *context, struct ug_specimen *specimen, size_t index)
{
    const struct screening *screening = context;
    screening->signs[index] = signs_of(screening->screen, specimen);
}

void ug_screen_all(struct ug_lab *lab, const struct ug_screen *screen,
                   struct ug_specimen *specimens, struct ug_signs *signs, size_t count)
{
    for (size_t k = 0; k < count; k++)
        signs[k] = (struct ug_signs){UG_OUTSIDE};
    ug_examine(lab, specimens, count, screen_one, &(struct screening){screen, signs});
}

struct calibration {
    struct ug_arena *arena;
    struct ug_screen screen;
    bool is_done;
};

static void calibrate(void *context, struct ug_specimen *specimen, size_t index)
{
    (void)index;
    struct calibration *own = context;
    struct ug_screen *screen = &own->screen;
    const struct ug_trial *port = checked_run(screen, specimen, UG_PORT),
                          *reference = checked_run(screen, specimen, ug_reference_side(specimen));
    if (!ug_outputs_of(port) || !ug_outputs_of(reference))
        return;
    size_t count = specimen->subject.checks.count;
    struct ug_signs signs = {0};
    screen->scales = UG_NEW(own->arena, double, count);
    for (size_t k = 0; k < count; k++)
        screen->scales[k] =
            scale_of(&specimen->subject.checks.items[k], &reference->run.outputs[k]);
    ug_take_new(own->arena, &screen->originals_faults, (struct ug_findings){0},
                reference->run.findings);
    own->is_done = !specimen->subject.has_original || compare_all(screen, specimen, &signs);
    screen->steps = SPARE_STEPS + STEP_MARGIN * port->run.facts.steps;
    screen->gap = MARGIN * signs.gap;
    screen->jump = MARGIN * signs.jump;
    screen->work = specimen->work;
}

static bool has_double_output(const struct ug_case *loaded)
{
    UG_EACH (view, loaded->jobs[UG_PORT].outputs)
        if (view->type == UG_DOUBLE)
            return true;
    return false;
}

/* It takes the cheapest precision at which the sides agree about as well as at any. */
bool ug_screen_open(struct ug_lab *lab, struct ug_screen *screen)
{
    bool is_open = false;
    for (size_t k = has_double_output(&lab->space->own); k < UG_COUNT(raisings); k++) {
        struct calibration own = {&lab->arena, {raisings[k]}};
        struct ug_specimen specimen = {lab->space->origin};
        ug_examine(lab, &specimen, 1, calibrate, &own);
        ug_specimen_free(&specimen);
        bool is_closer = own.is_done && (!is_open || MARGIN * own.screen.gap < screen->gap);
        if (is_closer)
            *screen = own.screen;
        is_open |= own.is_done;
        if (is_open && (!screen->gap || (!is_closer && screen->gap < LARGEST_LEARNT_GAP)))
            break;
    }
    return is_open;
}

void ug_screen_learn(struct ug_screen *screen, const struct ug_signs *signs)
{
    if (signs->gap < LARGEST_LEARNT_GAP)
        screen->gap = fmax(screen->gap, 4 * signs->gap);
}

static void find_singularity(void *is_singular, struct ug_specimen *specimen, size_t index)
{
    (void)index;
    const struct ug_array *exact[UG_SIDE_COUNT];
    struct ug_run_options options = {UG_SYSTEM_MPFR, .precision = UG_CONFIRMING_PRECISION};
    for (int side = 0; side < UG_SIDE_COUNT; side++)
        if (!(exact[side] = ug_outputs_of(ug_specimen_run(specimen, "exact", side, options))))
            return;
    for (size_t k = 0; k < specimen->subject.checks.count; k++)
        for (size_t i = 0; i < exact[UG_ORIGINAL][k].count; i++)
            *(bool *)is_singular |= ug_is_selected(&specimen->subject.checks.items[k], i) &&
                                    !isfinite(ug_wide_value(&exact[UG_ORIGINAL][k], i)) &&
                                    ug_distance(&exact[UG_PORT][k], &exact[UG_ORIGINAL][k], i) != 0;
}

bool ug_is_singular(struct ug_lab *lab, const struct ug_point *point)
{
    bool is_singular = false;
    struct ug_specimen specimen = {*point};
    if (!lab->space->own.has_original)
        return false;
    ug_examine(lab, &specimen, 1, find_singularity, &is_singular);
    ug_specimen_free(&specimen);
    return is_singular;
}
