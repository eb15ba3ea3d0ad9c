#include "flash.h"

#include <math.h>

#include "../fluids/co2.h"
#include "../fluids/water.h"
#include "saturation.h"

struct point {
    struct phase phase;
    double T, Q;
};

/* A root of a function that is negative at `low` and positive at `high`. */
struct search {
    double x, low, high;
    int low_tried, high_tried;
    double step, step_before;
};

static struct search begin_search(double x, double low, double high)
{
    struct search search = {fmin(fmax(x, low), high), low, high, low == 0, 0, high, high};
    return search;
}

/* One step of Newton's method, or of bisection where that strays or dawdles. An end is tried before
 * it is bisected towards, so that a root beyond it is known at once. Returns 1 after the last step.
 */
static int advance(struct search *search, double f, double slope)
{
    double x = search->x;
    if (f < 0) {
        search->low = x;
        search->low_tried = 1;
    } else {
        search->high = x;
        search->high_tried = 1;
    }
    double next = slope > 0 ? x - f / slope : f < 0 ? search->high : search->low;
    if (!(slope > 0) || fabs(next - x) > ROOT_TOLERANCE * x) {
        int dawdles = search->low_tried && search->high_tried &&
                      2 * fabs(next - x) > fabs(search->step_before);
        if (next <= search->low && !search->low_tried)
            next = search->low;
        else if (next >= search->high && !search->high_tried)
            next = search->high;
        else if (next <= search->low || next >= search->high || dawdles)
            next = (search->low + search->high) / 2;
    }
    search->step_before = search->step;
    search->step = next - x;
    search->x = next;
    return fabs(search->step) <= ROOT_TOLERANCE * x;
}

/* The single phase between two densities that has this pressure (PAIR_PT) or entropy (PAIR_ST). */
static int solve_density(const struct isotherm *line, int pair, double target, double low,
                         double high, struct point *point)
{
    const struct fluid *fluid = line->fluid;
    double as_ideal_gas =
        pair == PAIR_PT ? target / (fluid->R * line->T)
                        : fluid->rho_c * exp(line->ideal.t - line->ideal.value - target / fluid->R);
    struct search search = begin_search(low > 0 ? low : as_ideal_gas, low, high);
    if (!(search.x > 0))
        return FLASH_OUT_OF_RANGE;
    for (int k = 0, done = 0; k < MAX_ITERATIONS; k++) {
        struct phase at = phase_at(line, search.x);
        if (done) {
            point->phase = at;
            return FLASH_OK;
        }
        done = pair == PAIR_PT ? advance(&search, at.p - target, at.p_rho)
                               : advance(&search, target - at.s, at.p_T / (at.rho * at.rho));
    }
    return FLASH_NOT_CONVERGED;
}

static int from_pressure(const struct isotherm *line, double p, struct point *point)
{
    double rho_max = line->fluid->rho_max;
    if (!has_two_phases(line))
        return solve_density(line, PAIR_PT, p, 0, rho_max, point);
    double boiling = fitted_pressure(line), liquid, vapour;
    fitted_densities(line, &liquid, &vapour);
    if (fabs(p - boiling) < FIT_P_MARGIN * boiling) {
        struct saturation sat;
        if (saturate(line, &sat) != FLASH_OK)
            return FLASH_NOT_CONVERGED;
        boiling = sat.vapour.p;
        liquid = sat.liquid.rho;
        vapour = sat.vapour.rho;
    } else {
        double margin = FIT_RHO_MARGIN(1 - line->T / line->fluid->T_c);
        liquid *= 1 - margin;
        vapour *= 1 + margin;
    }
    return p < boiling ? solve_density(line, PAIR_PT, p, 0, vapour, point)
                       : solve_density(line, PAIR_PT, p, liquid, rho_max, point);
}

static int may_be_mixture(const struct isotherm *line, double rho)
{
    if (!has_two_phases(line))
        return 0;
    double margin = FIT_RHO_MARGIN(1 - line->T / line->fluid->T_c), liquid, vapour;
    fitted_densities(line, &liquid, &vapour);
    return rho > vapour * (1 - margin) && rho < liquid * (1 + margin);
}

static int from_density(const struct isotherm *line, double rho, struct point *point)
{
    if (may_be_mixture(line, rho)) {
        struct saturation sat;
        if (saturate(line, &sat) != FLASH_OK)
            return FLASH_NOT_CONVERGED;
        double liquid = sat.liquid.rho, vapour = sat.vapour.rho;
        if (rho > vapour && rho < liquid) {
            point->Q = (1 / rho - 1 / liquid) / (1 / vapour - 1 / liquid);
            point->phase = mixture(&sat, line->T, point->Q);
            return FLASH_OK;
        }
    }
    point->Q = -1;
    point->phase = phase_at(line, rho);
    return FLASH_OK;
}

/* Below 277 K a water mixture can share s and T with two liquids. The mixture is returned. */
static int from_entropy(const struct isotherm *line, double s, struct point *point)
{
    struct saturation sat;
    if (!has_two_phases(line))
        return solve_density(line, PAIR_ST, s, 0, line->fluid->rho_max, point);
    if (saturate(line, &sat) != FLASH_OK)
        return FLASH_NOT_CONVERGED;
    if (s > sat.vapour.s)
        return solve_density(line, PAIR_ST, s, 0, sat.vapour.rho, point);
    if (s < sat.liquid.s)
        return solve_density(line, PAIR_ST, s, sat.liquid.rho, line->fluid->rho_max, point);
    point->Q = (s - sat.liquid.s) / (sat.vapour.s - sat.liquid.s);
    point->phase = mixture(&sat, line->T, point->Q);
    return FLASH_OK;
}

static int from_quality(const struct isotherm *line, double Q, struct point *point)
{
    struct saturation sat;
    if (!has_two_phases(line))
        return line->T < line->fluid->T_c ? FLASH_CRITICAL : FLASH_OUT_OF_RANGE;
    if (saturate(line, &sat) != FLASH_OK)
        return FLASH_NOT_CONVERGED;
    point->Q = Q;
    point->phase = mixture(&sat, line->T, Q);
    return FLASH_OK;
}

/* At a fixed density the stable state's energy rises with T, through any change of phase. */
static int from_energy(const struct fluid *fluid, double rho, double u, struct point *point)
{
    struct search search =
        begin_search((real)1.05 * fluid->T_c, fluid->T_triple * (1 - SEARCH_SLACK),
                     fluid->T_max * (1 + SEARCH_SLACK));
    for (int k = 0, done = 0; k < MAX_ITERATIONS; k++) {
        struct isotherm line;
        set_isotherm(&line, fluid, point->T = search.x);
        int status = from_density(&line, rho, point);
        if (status != FLASH_OK || done)
            return status;
        done = advance(&search, point->phase.u - u, point->phase.cv);
    }
    return FLASH_NOT_CONVERGED;
}

static int within_temperatures(const struct fluid *fluid, double T)
{
    return T >= fluid->T_triple * (1 - RANGE_SLACK) && T <= fluid->T_max * (1 + RANGE_SLACK);
}

static int solve(const struct fluid *fluid, int pair, double first, double second,
                 struct point *point)
{
    int from_rho = pair == PAIR_DT || pair == PAIR_DU;
    if (pair == PAIR_QT && !(first >= 0 && first <= 1))
        return FLASH_BAD_QUALITY;
    if (!isfinite(first) || !isfinite(second) ||
        (from_rho && !(first > 0 && first < fluid->rho_max)))
        return FLASH_OUT_OF_RANGE;
    if (pair == PAIR_DU)
        return from_energy(fluid, first, second, point);
    if (!within_temperatures(fluid, second))
        return FLASH_OUT_OF_RANGE;
    struct isotherm line;
    set_isotherm(&line, fluid, point->T = second);
    point->Q = -1;
    switch (pair) {
    case PAIR_PT:
        return first > 0 ? from_pressure(&line, first, point) : FLASH_OUT_OF_RANGE;
    case PAIR_DT:
        return from_density(&line, first, point);
    case PAIR_ST:
        return from_entropy(&line, first, point);
    case PAIR_QT:
        return from_quality(&line, first, point);
    }
    return FLASH_OUT_OF_RANGE;
}

static int vet(const struct fluid *fluid, const struct point *point)
{
    const struct phase *at = &point->phase;
    if (!within_temperatures(fluid, point->T) || !(at->p <= fluid->p_max * (1 + RANGE_SLACK)))
        return FLASH_OUT_OF_RANGE;
    if (fabs(1 - point->T / fluid->T_c) < CRITICAL_THETA * (1 + SEARCH_SLACK) &&
        fabs(at->rho / fluid->rho_c - 1) < fluid->tip_width * sqrt(CRITICAL_THETA))
        return FLASH_CRITICAL;
    return FLASH_OK;
}

static struct state state_from(const struct fluid *fluid, int pair, double first, double second)
{
    struct point point;
    struct state state = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, 0};
    state.status = solve(fluid, pair, first, second, &point);
    if (state.status == FLASH_OK)
        state.status = vet(fluid, &point);
    if (state.status != FLASH_OK)
        return state;
    const struct phase *at = &point.phase;
    double u_rho = (at->p - point.T * at->p_T) / (at->rho * at->rho);
    state.rho = at->rho;
    state.u = at->u;
    state.p = at->p;
    state.T = point.T;
    state.s = at->s;
    state.Q = point.Q;
    state.dTdu_rho = 1 / at->cv;
    state.dTdrho_u = -u_rho / at->cv;
    state.dpdu_rho = at->p_T / at->cv;
    state.dpdrho_u = at->p_rho - at->p_T * u_rho / at->cv;
    state.c2 = state.dpdrho_u + state.dpdu_rho * at->p / (at->rho * at->rho);
    state.c2_vapour = state.c2;
    return state;
}

struct state flash(const struct fluid *fluid, int pair, double first, double second)
{
    struct state state = state_from(fluid, pair, first, second);
    if (state.status != FLASH_OK || state.Q < 0)
        return state;
    struct state vapour = state_from(fluid, PAIR_PT, state.p, state.T + SUPERHEAT);
    state.c2_vapour = vapour.c2;
    return vapour.status == FLASH_OK ? state : vapour;
}

const struct fluid *fluid_numbered(int number)
{
    return number == WATER ? &water : &co2;
}

void flash_points(const int *fluid, const int *pair, const double *first, const double *second,
                  struct state *states, int n)
{
    for (int i = 0; i < n; i++)
        states[i] = flash(fluid_numbered(fluid[i]), pair[i], first[i], second[i]);
}

void flash_cells(int fluid, int n, const double *rho, const double *u, double *p, double *T,
                 double *s, double *dpdrho_u, double *dpdu_rho, double *dTdrho_u, double *dTdu_rho,
                 double *c2, double *c2_vapour, int *status)
{
    for (int i = 0; i < n; i++) {
        struct state cell = flash(fluid_numbered(fluid), PAIR_DU, rho[i], u[i]);
        p[i] = cell.p;
        T[i] = cell.T;
        s[i] = cell.s;
        dpdrho_u[i] = cell.dpdrho_u;
        dpdu_rho[i] = cell.dpdu_rho;
        dTdrho_u[i] = cell.dTdrho_u;
        dTdu_rho[i] = cell.dTdu_rho;
        c2[i] = cell.c2;
        c2_vapour[i] = cell.c2_vapour;
        status[i] = cell.status;
    }
}
