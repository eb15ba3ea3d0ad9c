#include "saturation.h"

#include <math.h>

int has_two_phases(const struct isotherm *line)
{
    return 1 - line->T / line->fluid->T_c > CRITICAL_THETA;
}

static double fit_sum(const struct isotherm *line, const struct fit_term *fit)
{
    double log_theta = log(1 - line->T / line->fluid->T_c), sum = 0;
    for (int k = 0; k < FIT_TERMS; k++)
        sum += fit[k].n * exp(fit[k].t * log_theta);
    return sum;
}

double fitted_pressure(const struct isotherm *line)
{
    return line->fluid->p_c * exp(line->tau * fit_sum(line, line->fluid->fit_p));
}

void fitted_densities(const struct isotherm *line, double *liquid, double *vapour)
{
    const struct fluid *fluid = line->fluid;
    double theta = 1 - line->T / fluid->T_c, excess = fit_sum(line, fluid->fit_liquid);
    if (theta < TIP_THETA) {
        excess = fmin(excess, fluid->tip_width * sqrt(theta));
        *vapour = fluid->rho_c * (1 - excess);
    } else {
        *vapour = fluid->rho_c * exp(line->tau * fit_sum(line, fluid->fit_vapour));
    }
    *liquid = fluid->rho_c * (1 + excess);
}

/* Newton's method on both densities, using dg = dp / rho along the isotherm. */
int saturate(const struct isotherm *line, struct saturation *sat)
{
    double liquid, vapour, last = 1;
    fitted_densities(line, &liquid, &vapour);
    for (int k = 0; k < MAX_ITERATIONS && vapour > 0 && liquid > vapour; k++) {
        sat->liquid = phase_at(line, liquid);
        sat->vapour = phase_at(line, vapour);
        if (!(sat->liquid.p_rho > 0 && sat->vapour.p_rho > 0))
            break;
        if (last < MAXWELL_TOLERANCE)
            return FLASH_OK;
        double dp = sat->vapour.p - sat->liquid.p, dg = sat->vapour.g - sat->liquid.g;
        double width = liquid - vapour;
        double liquid_step = (dp - dg * vapour) * liquid / (width * sat->liquid.p_rho);
        double vapour_step = (dp - dg * liquid) * vapour / (width * sat->vapour.p_rho);
        double size = fmax(fabs(liquid_step) / width, fabs(vapour_step) / fmin(vapour, width));
        if (size < QUADRATIC_STEP && 2 * size > last)
            return FLASH_OK;
        liquid += liquid_step;
        vapour += vapour_step;
        last = size;
    }
    return FLASH_NOT_CONVERGED;
}

/* The heat that a saturated phase takes for each kelvin along the boundary, less its work. */
static double boundary_cv(const struct phase *phase, double T, double slope)
{
    double excess = (slope - phase->p_T) / phase->rho;
    return phase->cv + T * excess * excess / phase->p_rho;
}

struct phase mixture(const struct saturation *sat, double T, double Q)
{
    const struct phase *L = &sat->liquid, *V = &sat->vapour;
    struct phase mix = *V;
    mix.rho = 1 / ((1 - Q) / L->rho + Q / V->rho);
    mix.u = (1 - Q) * L->u + Q * V->u;
    mix.s = (1 - Q) * L->s + Q * V->s;
    mix.p_rho = 0;
    mix.p_T = (V->s - L->s) / (1 / V->rho - 1 / L->rho);
    mix.cv = (1 - Q) * boundary_cv(L, T, mix.p_T) + Q * boundary_cv(V, T, mix.p_T);
    return mix;
}
