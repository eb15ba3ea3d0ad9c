#include "helmholtz.h"

#include <math.h>

void set_isotherm(struct isotherm *line, const struct fluid *fluid, double T)
{
    double tau = fluid->T_c / T;
    double linear = (fluid->a2 + fluid->offset2) * tau;
    struct energy ideal = {0, 1, -1, linear + fluid->a3, -fluid->a3, 0};
    ideal.value = fluid->a1 + fluid->offset1 + linear + fluid->a3 * log(tau);
    for (int k = 0; k < EINSTEIN_TERMS; k++) {
        double n = fluid->einstein[k].n, x = fluid->einstein[k].g * tau;
        double e = exp(-x);
        ideal.value += n * log(1 - e);
        ideal.t += n * x * e / (1 - e);
        ideal.tt -= n * x * x * e / ((1 - e) * (1 - e));
    }
    line->fluid = fluid;
    line->T = T;
    line->tau = tau;
    line->ideal = ideal;
    for (int k = 0; k < fluid->power_count; k++)
        line->weight[k] = fluid->power[k].n * pow(tau, fluid->power[k].t);
}

static struct energy power_terms(const struct isotherm *line, const double *delta_to)
{
    double decay[MAX_C + 1];
    decay[0] = 1;
    for (int c = 1; c <= MAX_C; c++)
        decay[c] = exp(-delta_to[c]);
    double value = 0, d = 0, dd = 0, t = 0, tt = 0, dt = 0;
    const struct power_term *term = line->fluid->power;
    for (int k = 0, count = line->fluid->power_count; k < count; k++, term++) {
        double v = line->weight[k] * delta_to[term->d] * decay[term->c];
        double fall = term->c * delta_to[term->c];
        double slope = term->d - fall;
        value += v;
        d += v * slope;
        dd += v * (slope * (slope - 1) - term->c * fall);
        t += v * term->t;
        tt += v * term->t * (term->t - 1);
        dt += v * slope * term->t;
    }
    struct energy sum = {value, d, dd, t, tt, dt};
    return sum;
}

static void add_gaussian(struct energy *sum, const struct gaussian_term *term, double delta,
                         double tau)
{
    double x = delta - term->epsilon, y = tau - term->gamma;
    double exponent = term->eta * x * x + term->beta * y * y;
    if (exponent > NEGLIGIBLE_EXPONENT)
        return;
    double v = term->n * pow(delta, term->d) * pow(tau, term->t) * exp(-exponent);
    double by_delta = term->d - 2 * term->eta * delta * x;
    double by_tau = term->t - 2 * term->beta * tau * y;
    sum->value += v;
    sum->d += v * by_delta;
    sum->dd += v * (by_delta * by_delta - term->d - 2 * term->eta * delta * delta);
    sum->t += v * by_tau;
    sum->tt += v * (by_tau * by_tau - term->t - 2 * term->beta * tau * tau);
    sum->dt += v * by_delta * by_tau;
}

/* The term is n F G, with F = Delta^b and G = delta psi. No formula divides by delta - 1. */
static void add_critical(struct energy *sum, const struct critical_term *term, double delta,
                         double tau)
{
    double x = delta - 1, y = tau - 1, a = term->a, b = term->b;
    double exponent = term->C * x * x + term->D * y * y;
    if (exponent > NEGLIGIBLE_EXPONENT)
        return;
    double q = 1 / term->beta;
    double inner = term->A * pow(fabs(x), q - 2), outer = term->B * pow(fabs(x), 2 * a - 2);
    double theta = inner * x * x - y, theta_d = q * inner * x;
    double Delta = theta * theta + outer * x * x;
    if (Delta == 0)
        return;
    double Delta_d = 2 * theta * theta_d + 2 * a * outer * x;
    double Delta_dd =
        2 * theta_d * theta_d + 2 * theta * q * (q - 1) * inner + 2 * a * (2 * a - 1) * outer;

    double F = pow(Delta, b), F1 = b * F / Delta, F2 = (b - 1) * F1 / Delta;
    double F_d = F1 * Delta_d, F_dd = F1 * Delta_dd + F2 * Delta_d * Delta_d;
    double F_t = -2 * theta * F1, F_tt = 2 * F1 + 4 * theta * theta * F2;
    double F_dt = -2 * theta_d * F1 - 2 * theta * F2 * Delta_d;

    double psi = term->n * exp(-exponent), by_x = -2 * term->C * x, by_y = -2 * term->D * y;
    double G = delta * psi, G_d = psi + G * by_x;
    double G_dd = 2 * psi * by_x + G * (by_x * by_x - 2 * term->C);
    double G_t = G * by_y, G_tt = G * (by_y * by_y - 2 * term->D), G_dt = G_d * by_y;

    sum->value += F * G;
    sum->d += delta * (F_d * G + F * G_d);
    sum->dd += delta * delta * (F_dd * G + 2 * F_d * G_d + F * G_dd);
    sum->t += tau * (F_t * G + F * G_t);
    sum->tt += tau * tau * (F_tt * G + 2 * F_t * G_t + F * G_tt);
    sum->dt += delta * tau * (F_dt * G + F_d * G_t + F_t * G_d + F * G_dt);
}

struct energy residual_energy(const struct isotherm *line, double delta)
{
    const struct fluid *fluid = line->fluid;
    double delta_to[MAX_D + 1];
    delta_to[0] = 1;
    for (int d = 1; d <= MAX_D; d++)
        delta_to[d] = delta_to[d - 1] * delta;
    struct energy sum = power_terms(line, delta_to);
    for (int k = 0; k < fluid->gaussian_count; k++)
        add_gaussian(&sum, &fluid->gaussian[k], delta, line->tau);
    for (int k = 0; k < fluid->critical_count; k++)
        add_critical(&sum, &fluid->critical[k], delta, line->tau);
    return sum;
}

struct phase phase_at(const struct isotherm *line, double rho)
{
    double R = line->fluid->R, T = line->T, delta = rho / line->fluid->rho_c;
    struct energy r = residual_energy(line, delta);
    double phi = line->ideal.value + log(delta) + r.value, phi_t = line->ideal.t + r.t;
    struct phase phase;
    phase.rho = rho;
    phase.p = rho * R * T * (1 + r.d);
    phase.u = R * T * phi_t;
    phase.s = R * (phi_t - phi);
    phase.cv = -R * (line->ideal.tt + r.tt);
    phase.p_rho = R * T * (1 + 2 * r.d + r.dd);
    phase.p_T = rho * R * (1 + r.d - r.dt);
    phase.g = R * T * (phi + 1 + r.d);
    return phase;
}
