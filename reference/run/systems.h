/* reference/run/systems.h: every number system, and the `struct ug_arith` that it is. */
#pragma once

#define UG_SYSTEMS(ROW)                                                                            \
    ROW(UG_SYSTEM_IEEE, ug_ieee)              /* each type as the GPU has it */                    \
    ROW(UG_SYSTEM_DOUBLE, ug_doubles)         /* every float a double */                           \
    ROW(UG_SYSTEM_MPFR, ug_mpfr)              /* at the run's precision: the reference */          \
    ROW(UG_SYSTEM_ROUNDED, ug_mpfr_rounded)   /* MPFR, rounded as written but for exemptions */    \
    ROW(UG_SYSTEM_NOISE, ug_mpfr_noisy)       /* results move by about what rounding could */      \
    ROW(UG_SYSTEM_COMPILED, ug_mpfr_compiled) /* MPFR, with literals and ties as written */        \
    ROW(UG_SYSTEM_DOUBLE_DOUBLE, ug_double_doubles)

#define UG_SYSTEM_NAME(name, arith) name,
enum ug_system { UG_SYSTEMS(UG_SYSTEM_NAME) UG_SYSTEM_COUNT };
