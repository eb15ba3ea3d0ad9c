// The phase boundary by Maxwell's construction. Nothing here calls the flash: see
// ../../faults/flash-stack for what happens when it does.
#pragma once
#include "helmholtz.cuh"

struct Densities {
    real liquid, vapour;
};

__device__ inline bool has_two_phases(const Isotherm &line)
{
    return line.theta > CRITICAL_THETA;
}

__device__ __noinline__ real fit_sum(const fit_term *fit, real theta)
{
    real ln_theta = log(theta), sum = 0;
    for (const fit_term *term = fit; term < fit + FIT_TERMS; term++)
        sum += term->n * exp(term->t * ln_theta);
    return sum;
}

__device__ inline real fitted_pressure(const Isotherm &line)
{
    return line.f.p_c * exp(line.tau * fit_sum(line.f.fit_p, line.theta));
}

__device__ inline Densities fitted_densities(const Isotherm &line)
{
    const fluid &f = line.f;
    real excess = fit_sum(f.fit_liquid, line.theta);
    if (line.theta >= TIP_THETA)
        return {f.rho_c * (1 + excess),
                f.rho_c * exp(line.tau * fit_sum(f.fit_vapour, line.theta))};
    excess = fmin(excess, f.tip_width * sqrt(line.theta));
    return {f.rho_c * (1 + excess), f.rho_c * (1 - excess)};
}

struct Saturation {
    Phase liquid, vapour;

    // Newton's method for equal pressures and Gibbs energies. False if it does not converge.
    __device__ __noinline__ bool solve(const Isotherm &line, Densities rho)
    {
        real last = 1;
        for (int k = 0; k < MAX_ITERATIONS && 0 < rho.vapour && rho.vapour < rho.liquid; k++) {
            liquid = line.at(rho.liquid);
            vapour = line.at(rho.vapour);
            if (!(liquid.p_rho > 0 && vapour.p_rho > 0))
                return false;
            if (last < MAXWELL_TOLERANCE)
                return true;
            real gap = rho.liquid - rho.vapour;
            real dp = (vapour.p - liquid.p) / gap, dg = (vapour.g - liquid.g) / gap;
            Densities step = {rho.liquid * (dp - dg * rho.vapour) / liquid.p_rho,
                              rho.vapour * (dp - dg * rho.liquid) / vapour.p_rho};
            real size = fmax(fabs(step.liquid) / gap, fabs(step.vapour) / fmin(rho.vapour, gap));
            if (size < QUADRATIC_STEP && 2 * size > last)
                return true;
            rho = {rho.liquid + step.liquid, rho.vapour + step.vapour};
            last = size;
        }
        return false;
    }

    // The equilibrium mixture with vapour mass fraction Q, as if it were one phase.
    __device__ Phase mixture(real T, real Q) const
    {
        real v_liquid = 1 / liquid.rho, v_vapour = 1 / vapour.rho;
        real slope = (vapour.s - liquid.s) / (v_vapour - v_liquid); // Clausius and Clapeyron
        real cv_liquid = liquid.cv + T * square((slope - liquid.p_T) * v_liquid) / liquid.p_rho;
        real cv_vapour = vapour.cv + T * square((slope - vapour.p_T) * v_vapour) / vapour.p_rho;
        auto blend = [Q](real of_liquid, real of_vapour) {
            return of_liquid + Q * (of_vapour - of_liquid);
        };
        Phase mix = vapour; // whose pressure suffers no cancellation
        mix.rho = 1 / blend(v_liquid, v_vapour);
        mix.u = blend(liquid.u, vapour.u);
        mix.s = blend(liquid.s, vapour.s);
        mix.cv = blend(cv_liquid, cv_vapour);
        mix.p_rho = 0;
        mix.p_T = slope;
        return mix;
    }
};
