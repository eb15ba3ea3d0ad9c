/* The phase boundary, and the mixtures inside it. */
#pragma once
#include "helmholtz.h"

struct saturation {
    struct phase liquid, vapour;
};

/* False at and above the critical point, and just below it. */
int has_two_phases(const struct isotherm *line);
double fitted_pressure(const struct isotherm *line);
void fitted_densities(const struct isotherm *line, double *liquid, double *vapour);
/* Finds the two densities of equal pressure and Gibbs energy. Returns a flash_status. */
int saturate(const struct isotherm *line, struct saturation *sat);
/* The equilibrium mixture with vapour mass fraction Q, as if it were one phase. */
struct phase mixture(const struct saturation *sat, double T, double Q);
