/* harness/verdict/requests.h: the kinds of run that rules ask for. */
#pragma once
#include "harness/verdict/rule.h"

/* In the executor, with the subject's limits and seed added to `options`. */
struct ug_request ug_run_of(const struct ug_grounds *given, const char *name, enum ug_side side,
                            int number, struct ug_run_options options);
/* In MPFR, with the port's matched literals. Its number is its precision. */
struct ug_request ug_exact_run(const struct ug_grounds *given, const char *name, enum ug_side side,
                               int precision);
/* The port in MPFR, with each result rounded as its own types do. */
struct ug_request ug_rounded_run(const struct ug_grounds *given, const char *name);
/* One build of the port, with exact instructions and subnormals. */
struct ug_request ug_careful_run(const struct ug_grounds *given, bool shipping);
/* Compiled, and run once. */
struct ug_request ug_native_of(const struct ug_grounds *given, const char *name, enum ug_side side);
/* An exact run whose close calls go as written, and whose literals mean their bits unless `texts`.
 */
struct ug_request ug_compiled_run(const struct ug_grounds *given, enum ug_side side, bool texts);
