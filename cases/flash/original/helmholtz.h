/* The equation of state: properties of one homogeneous phase at a density and a temperature. */
#pragma once
#include "../fluids/fluid.h"

/* A part of phi and its derivatives, each times its variables: `dt` is delta tau phi_delta_tau. */
struct energy {
    double value, d, dd, t, tt, dt;
};

/* Everything that depends on the temperature alone. */
struct isotherm {
    const struct fluid *fluid;
    double T, tau;
    struct energy ideal;            /* less its ln delta */
    double weight[MAX_POWER_TERMS]; /* n tau^t */
};

struct phase {
    double rho, p, u, s, cv;
    double p_rho, p_T; /* at constant T, and at constant rho */
    double g;          /* the Gibbs energy */
};

void set_isotherm(struct isotherm *line, const struct fluid *fluid, double T);
struct energy residual_energy(const struct isotherm *line, double delta);
struct phase phase_at(const struct isotherm *line, double rho);
