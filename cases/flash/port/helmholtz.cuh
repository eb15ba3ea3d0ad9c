// The equation of state on the device. -DREAL=float builds everything in single precision.
#pragma once
#include "../fluids/fluid.h"

// A part of phi and its derivatives, each times its variables: `dt` is delta tau phi_delta_tau.
struct Energy {
    real value, d, dd, t, tt, dt;

    // Adds the term v, given the derivatives of ln v in the same scaled form.
    __device__ void add(real v, real ln_d, real ln_dd, real ln_t, real ln_tt, real ln_dt)
    {
        value += v;
        d += v * ln_d;
        dd += v * (ln_d * ln_d + ln_dd);
        t += v * ln_t;
        tt += v * (ln_t * ln_t + ln_tt);
        dt += v * (ln_d * ln_t + ln_dt);
    }
};

struct Phase {
    real rho, p, u, s, cv;
    real p_rho, p_T; // at constant T, and at constant rho
    real g;          // the Gibbs energy
};

__device__ inline real square(real x)
{
    return x * x;
}

__device__ inline real whole_power(real x, int exponent)
{
    real product = exponent & 1 ? x : 1;
    while (exponent >>= 1) {
        x *= x;
        if (exponent & 1)
            product *= x;
    }
    return product;
}

// A fluid at one temperature. The solvers mostly vary the density, so the powers of tau are kept.
struct Isotherm {
    const fluid &f;
    real T, tau;
    real theta;   // 1 - T / T_c
    Energy ideal; // less its ln delta
    real weight[MAX_POWER_TERMS];

    __device__ __noinline__ Isotherm(const fluid &of, real kelvin)
        : f(of), T(kelvin), tau(of.T_c / kelvin), theta((of.T_c - kelvin) / of.T_c)
    {
        real ln_tau = log(tau), linear = (f.a2 + f.offset2) * tau;
        ideal = {f.a1 + f.offset1 + linear + f.a3 * ln_tau, 1, -1, linear + f.a3, -f.a3, 0};
        for (int k = 0; k < EINSTEIN_TERMS; k++) {
            real n = f.einstein[k].n, x = f.einstein[k].g * tau;
            real frozen = exp(-x), occupancy = frozen / (1 - frozen);
            ideal.value += n * log(1 - frozen);
            ideal.t += n * x * occupancy;
            ideal.tt -= n * x * x * occupancy * (1 + occupancy);
        }
        for (int k = 0; k < f.power_count; k++) {
            real t = f.power[k].t;
            weight[k] = f.power[k].n * (t == (int)t ? whole_power(tau, (int)t) : exp(t * ln_tau));
        }
    }

    __device__ Energy power_terms(const real *delta_to) const
    {
        real value = 0, d = 0, dd = 0, t = 0, tt = 0, dt = 0;
        real decay = 1, fall = 0;
        const power_term *term = f.power;
        for (int k = 0, c = 0, count = f.power_count; k < count; k++, term++) {
            // The rows come in order of c, so each exponential is taken once.
            if (term->c != c) {
                c = term->c;
                decay = exp(-delta_to[c]);
                fall = c * delta_to[c];
            }
            real v = weight[k] * decay * delta_to[term->d];
            real by_delta = term->d - fall;
            real v_d = v * by_delta, v_t = v * term->t;
            value += v;
            d += v_d;
            dd += v_d * (by_delta - 1) - v * c * fall;
            t += v_t;
            tt += v_t * (term->t - 1);
            dt += v_t * by_delta;
        }
        return {value, d, dd, t, tt, dt};
    }

    __device__ void add_gaussian(Energy &sum, const gaussian_term &g, const real *delta_to) const
    {
        real delta = delta_to[1];
        real exponent = g.eta * square(delta - g.epsilon) + g.beta * square(tau - g.gamma);
        if (exponent > NEGLIGIBLE_EXPONENT)
            return;
        real v = g.n * delta_to[g.d] * whole_power(tau, g.t) * exp(-exponent);
        sum.add(v, g.d - 2 * g.eta * delta * (delta - g.epsilon), -g.d - 2 * g.eta * delta_to[2],
                g.t - 2 * g.beta * tau * (tau - g.gamma), -g.t - 2 * g.beta * tau * tau, 0);
    }

    __device__ void add_critical(Energy &sum, const critical_term &c, real delta) const
    {
        real x = delta - 1, y = tau - 1, q = 1 / c.beta;
        real exponent = c.C * x * x + c.D * y * y;
        if (exponent > NEGLIGIBLE_EXPONENT)
            return;
        real inner = 0, outer = 0;
        if (x != 0) {
            real ln_x = log(fabs(x));
            inner = c.A * exp((q - 2) * ln_x);
            outer = c.B * exp((2 * c.a - 2) * ln_x);
        }
        real z = inner * x * x - y, z_d = q * inner * x, z_dd = q * (q - 1) * inner;
        real Delta = z * z + outer * x * x;
        if (Delta == 0)
            return;
        // The derivatives of ln Delta.
        real twice = 2 / Delta;
        real l_d = twice * (z * z_d + c.a * outer * x), l_t = -twice * z;
        real l_dd = twice * (z_d * z_d + z * z_dd + c.a * (2 * c.a - 1) * outer) - l_d * l_d;
        real l_tt = twice - l_t * l_t, l_dt = -twice * z_d - l_d * l_t;
        sum.add(c.n * delta * exp(c.b * log(Delta) - exponent),
                1 + delta * (c.b * l_d - 2 * c.C * x), delta * delta * (c.b * l_dd - 2 * c.C) - 1,
                tau * (c.b * l_t - 2 * c.D * y), tau * tau * (c.b * l_tt - 2 * c.D),
                delta * tau * c.b * l_dt);
    }

    __device__ Energy residual(real delta) const
    {
        real delta_to[MAX_D + 1];
        delta_to[0] = 1;
        delta_to[1] = delta;
        for (int d = 2; d <= MAX_D; d++)
            delta_to[d] = delta_to[d / 2] * delta_to[d - d / 2];
        Energy sum = power_terms(delta_to);
        for (int k = 0; k < f.gaussian_count; k++)
            add_gaussian(sum, f.gaussian[k], delta_to);
        for (int k = 0; k < f.critical_count; k++)
            add_critical(sum, f.critical[k], delta);
        return sum;
    }

    // One homogeneous phase, stable or not.
    __device__ __noinline__ Phase at(real rho) const
    {
        real delta = rho / f.rho_c, RT = f.R * T;
        Energy r = residual(delta);
        real phi = ideal.value + log(delta) + r.value, phi_t = ideal.t + r.t, Z = 1 + r.d;
        Phase phase;
        phase.rho = rho;
        phase.p = rho * RT * Z;
        phase.u = RT * phi_t;
        phase.s = f.R * (phi_t - phi);
        phase.cv = -f.R * (ideal.tt + r.tt);
        phase.p_rho = RT * (Z + r.d + r.dd);
        phase.p_T = rho * f.R * (Z - r.dt);
        phase.g = RT * (phi + Z);
        return phase;
    }
};
