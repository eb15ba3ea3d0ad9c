// The flash on the device: the stable state of a fluid from two of its properties.
#pragma once
#include "saturation.cuh"
#include "search.cuh"

// One thread's solve. Each from_* leaves its answer in the members, and returns a status.
struct Flash {
    const fluid &f;
    Phase phase;
    real T, Q;

    __device__ explicit Flash(const fluid &of) : f(of), Q(-1)
    {
    }

    __device__ flash_status mix(const Saturation &sat, real quality)
    {
        Q = quality;
        phase = sat.mixture(T, Q);
        return FLASH_OK;
    }

    // The single phase between two densities that has this pressure (PAIR_PT) or entropy.
    __device__ __noinline__ flash_status find_density(const Isotherm &line, input_pair pair,
                                                      real target, real low, real high)
    {
        real start = low;
        if (low == 0) // as an ideal gas
            start = pair == PAIR_PT ? target / (f.R * T)
                                    : f.rho_c * exp(line.ideal.t - line.ideal.value - target / f.R);
        if (!(start > 0))
            return FLASH_OUT_OF_RANGE;
        Search rho(start, low, high);
        bool done = false;
        for (int k = 0; k < MAX_ITERATIONS; k++) {
            phase = line.at(rho.x);
            if (done)
                return FLASH_OK;
            done = pair == PAIR_PT ? rho.advance(phase.p - target, phase.p_rho)
                                   : rho.advance(target - phase.s, phase.p_T / square(rho.x));
        }
        return FLASH_NOT_CONVERGED;
    }

    __device__ flash_status from_pressure(const Isotherm &line, real p)
    {
        if (!(p > 0))
            return FLASH_OUT_OF_RANGE;
        if (!has_two_phases(line))
            return find_density(line, PAIR_PT, p, 0, f.rho_max);
        Densities fit = fitted_densities(line);
        real boiling = fitted_pressure(line), margin = FIT_RHO_MARGIN(line.theta);
        Densities edge = {fit.liquid * (1 - margin), fit.vapour * (1 + margin)};
        if (fabs(p - boiling) < FIT_P_MARGIN * boiling) {
            Saturation sat;
            if (!sat.solve(line, fit))
                return FLASH_NOT_CONVERGED;
            boiling = sat.vapour.p;
            edge = {sat.liquid.rho, sat.vapour.rho};
        }
        return p < boiling ? find_density(line, PAIR_PT, p, 0, edge.vapour)
                           : find_density(line, PAIR_PT, p, edge.liquid, f.rho_max);
    }

    __device__ __noinline__ flash_status from_density(const Isotherm &line, real rho)
    {
        if (has_two_phases(line)) {
            Densities fit = fitted_densities(line);
            real margin = FIT_RHO_MARGIN(line.theta);
            if (rho > fit.vapour * (1 - margin) && rho < fit.liquid * (1 + margin)) {
                Saturation sat;
                if (!sat.solve(line, fit))
                    return FLASH_NOT_CONVERGED;
                real liquid = sat.liquid.rho, vapour = sat.vapour.rho;
                if (rho > vapour && rho < liquid)
                    return mix(sat, vapour * (liquid - rho) / (rho * (liquid - vapour)));
            }
        }
        Q = -1;
        phase = line.at(rho);
        return FLASH_OK;
    }

    // Below 277 K a water mixture can share s and T with two liquids. The mixture is returned.
    __device__ flash_status from_entropy(const Isotherm &line, real s)
    {
        if (!has_two_phases(line))
            return find_density(line, PAIR_ST, s, 0, f.rho_max);
        Saturation sat;
        if (!sat.solve(line, fitted_densities(line)))
            return FLASH_NOT_CONVERGED;
        if (s > sat.vapour.s)
            return find_density(line, PAIR_ST, s, 0, sat.vapour.rho);
        if (s < sat.liquid.s)
            return find_density(line, PAIR_ST, s, sat.liquid.rho, f.rho_max);
        return mix(sat, (s - sat.liquid.s) / (sat.vapour.s - sat.liquid.s));
    }

    __device__ flash_status from_quality(const Isotherm &line, real quality)
    {
        if (!has_two_phases(line))
            return line.theta > 0 ? FLASH_CRITICAL : FLASH_OUT_OF_RANGE;
        Saturation sat;
        return sat.solve(line, fitted_densities(line)) ? mix(sat, quality) : FLASH_NOT_CONVERGED;
    }

    // At a fixed density the stable state's energy rises with T, through any change of phase.
    __device__ flash_status from_energy(real rho, real u)
    {
        Search kelvin((real)1.05 * f.T_c, f.T_triple * (1 - SEARCH_SLACK),
                      f.T_max * (1 + SEARCH_SLACK));
        bool done = false;
        for (int k = 0; k < MAX_ITERATIONS; k++) {
            T = kelvin.x;
            flash_status status = from_density(Isotherm(f, T), rho);
            if (status != FLASH_OK || done)
                return status;
            done = kelvin.advance(phase.u - u, phase.cv);
        }
        return FLASH_NOT_CONVERGED;
    }

    __device__ bool has_valid_temperature() const
    {
        return T >= f.T_triple * (1 - RANGE_SLACK) && T <= f.T_max * (1 + RANGE_SLACK);
    }

    __device__ flash_status from_pair(input_pair pair, real first, real second)
    {
        if (pair == PAIR_QT && !(first >= 0 && first <= 1))
            return FLASH_BAD_QUALITY;
        if (!isfinite(first) || !isfinite(second))
            return FLASH_OUT_OF_RANGE;
        if ((pair == PAIR_DT || pair == PAIR_DU) && (first <= 0 || first >= f.rho_max))
            return FLASH_OUT_OF_RANGE;
        if (pair == PAIR_DU)
            return from_energy(first, second);
        T = second;
        if (!has_valid_temperature())
            return FLASH_OUT_OF_RANGE;
        Isotherm line(f, T);
        return pair == PAIR_PT   ? from_pressure(line, first)
               : pair == PAIR_DT ? from_density(line, first)
               : pair == PAIR_ST ? from_entropy(line, first)
               : pair == PAIR_QT ? from_quality(line, first)
                                 : FLASH_OUT_OF_RANGE;
    }

    __device__ flash_status vet() const
    {
        if (!has_valid_temperature() || !(phase.p <= f.p_max * (1 + RANGE_SLACK)))
            return FLASH_OUT_OF_RANGE;
        bool at_tip = fabs(f.T_c - T) < f.T_c * CRITICAL_THETA * (1 + SEARCH_SLACK) &&
                      fabs(phase.rho - f.rho_c) < f.rho_c * f.tip_width * sqrt(CRITICAL_THETA);
        return at_tip ? FLASH_CRITICAL : FLASH_OK;
    }

    // c2_vapour is left equal to c2.
    __device__ __noinline__ state solve(input_pair pair, real first, real second)
    {
        flash_status status = from_pair(pair, first, second);
        if (status == FLASH_OK)
            status = vet();
        if (status != FLASH_OK)
            return {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, status};
        state out = {phase.rho, phase.u, phase.p, T, phase.s, Q};
        real volume2 = 1 / square(phase.rho);
        out.dTdu_rho = 1 / phase.cv;
        out.dTdrho_u = (T * phase.p_T - phase.p) * volume2 * out.dTdu_rho;
        out.dpdu_rho = phase.p_T * out.dTdu_rho;
        out.dpdrho_u = phase.p_rho + phase.p_T * out.dTdrho_u;
        out.c2 = out.c2_vapour = phase.p_rho + T * phase.p_T * out.dpdu_rho * volume2;
        return out;
    }
};

// `first` and `second` are in the order of the pair's name.
__device__ inline state flash(const fluid &f, input_pair pair, real first, real second)
{
    state out = Flash(f).solve(pair, first, second);
    if (out.status != FLASH_OK || out.Q < 0)
        return out;
    state vapour = Flash(f).solve(PAIR_PT, out.p, out.T + SUPERHEAT);
    out.c2_vapour = vapour.c2;
    return vapour.status == FLASH_OK ? out : vapour;
}
