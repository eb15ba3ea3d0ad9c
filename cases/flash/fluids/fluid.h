/* What the original and the port share: the form of a fluid's tables, and the solvers' settings.
 *
 * With delta = rho / rho_c and tau = T_c / T, the Helmholtz energy is R T phi, and phi is the sum
 * of the terms below. Units are SI, per kilogram. */
#pragma once

#ifndef REAL
#define REAL double
#endif
typedef REAL real;

#ifdef __CUDACC__
#define TABLE __constant__ const
#else
#define TABLE static const
#endif

enum { EINSTEIN_TERMS = 5, FIT_TERMS = 6, MAX_POWER_TERMS = 51, MAX_D = 15, MAX_C = 6 };

/* n ln(1 - exp(-g tau)) */
struct einstein_term {
    real n, g;
};

/* n delta^d tau^t exp(-delta^c), with no exponential where c is 0 */
struct power_term {
    real n;
    int d;
    real t;
    int c;
};

/* n delta^d tau^t exp(-eta (delta - epsilon)^2 - beta (tau - gamma)^2) */
struct gaussian_term {
    real n;
    int d, t;
    real eta, epsilon, beta, gamma;
};

/* n Delta^b delta exp(-C x - D (tau - 1)^2), where x = (delta - 1)^2 and
 * Delta = (1 - tau + A x^(1 / (2 beta)))^2 + B x^a */
struct critical_term {
    real n, a, b, beta, A, B, C, D;
};

/* n (1 - T / T_c)^t, in the ancillary fits of the saturation line */
struct fit_term {
    real n, t;
};

#define ROWS(table) (table), sizeof(table) / sizeof((table)[0])

struct fluid {
    real R, T_c, rho_c, p_c;
    real T_triple, T_max, rho_max, p_max;
    /* The ideal gas: ln delta + (a1 + offset1) + (a2 + offset2) tau + a3 ln tau */
    real a1, a2, a3, offset1, offset2;
    /* At the tip of the dome, delta tends to 1 +- tip_width sqrt(1 - T / T_c). */
    real tip_width;
    const struct power_term *power;
    int power_count;
    const struct gaussian_term *gaussian;
    int gaussian_count;
    const struct critical_term *critical;
    int critical_count;
    const struct einstein_term *einstein;
    const struct fit_term *fit_p, *fit_liquid, *fit_vapour;
};

enum input_pair { PAIR_PT, PAIR_DT, PAIR_ST, PAIR_DU, PAIR_QT };

enum flash_status {
    FLASH_OK,
    FLASH_BAD_QUALITY,
    FLASH_OUT_OF_RANGE,
    FLASH_NOT_CONVERGED,
    FLASH_CRITICAL, /* so near the critical point that double cannot tell the phase */
};

/* With any status but FLASH_OK, every number is NaN. */
struct state {
    real rho, u, p, T, s;
    real Q;                                      /* vapour mass fraction; -1 for a single phase */
    real dpdrho_u, dpdu_rho, dTdrho_u, dTdu_rho; /* dpdrho_u is dp/drho at constant u */
    real c2, c2_vapour;                          /* sound speeds squared */
    int status;
};

#define MAX_ITERATIONS 100
/* A last step this small, once taken, leaves an error below rounding. */
#define ROOT_TOLERANCE ((real)1e-12)
#define MAXWELL_TOLERANCE ((real)1e-8)
/* Below this size Newton's steps shrink quadratically, unless rounding has the last word. */
#define QUADRATIC_STEP ((real)0.03)
/* A bell-shaped term is below 1e-25 once its exponent passes this. */
#define NEGLIGIBLE_EXPONENT 80
/* A state on the edge of the range may be rounded across it. */
#define RANGE_SLACK ((real)1e-9)
/* A search reaches this far past the range, so that a root beyond the range is seen to be so. */
#define SEARCH_SLACK ((real)1e-4)
/* How far the ancillary fits may be trusted, relatively, at theta = 1 - T / T_c. */
#define FIT_P_MARGIN ((real)5e-4)
#define FIT_RHO_MARGIN(theta) ((theta) > (real)0.005 ? (real)0.004 : (real)0.015)
/* Below this theta the density fits are too poor to start from. */
#define TIP_THETA ((real)3e-5)
/* Below this theta, rounding in double is a hundredth of the gap between the phases. */
#define CRITICAL_THETA ((real)2e-8)
/* In kelvin: c2_vapour is that of the vapour this far above the boiling point. */
#define SUPERHEAT ((real)0.1)
