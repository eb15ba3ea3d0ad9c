/* harness/pairing/kinship.h: whether what a program subtracts from its GPU's results is a CPU
 * version of them, by the dataflow of both.
 *
 * Programs also subtract an analytic solution, their input, or the last iterate, and those differ
 * from the results with no bug. A CPU version starts from the values that the kernels start from,
 * and does about as much with them. */
#pragma once
#include "reference/run/tape.h"
#include "reference/run/visit.h"

/* Of a meeting of floats, in a recorded run that kept its tape. */
bool ug_is_cpu_version(const struct ug_account *traced, const struct ug_reading *meeting);

/* Whether two floats from the first run in MPFR differ by more than its noise, however little. */
bool ug_differ_faintly(const struct ug_datum *a, const struct ug_datum *b, double scale);

static inline bool ug_is_on_device(const struct ug_account *account, const struct ug_node *node)
{
    return node->kind == UG_NODE_OPERATION && node->id < account->device_operations;
}
