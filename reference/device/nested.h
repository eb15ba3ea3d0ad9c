/* reference/device/nested.h: the CUDA runtime as kernels call it. The grids that a kernel launches
 * run one by one once it has ended, which is one of the orders that CUDA allows. */
#pragma once
#include "reference/device/heap.h"
#include "reference/device/request.h"
#include "reference/exec/externs.h"

struct ug_nested_launches {
    struct ug_device_heap *heap;
    UG_LIST(struct ug_launch_request) prepared;      /* their parameters are being written */
    UG_LIST(struct ug_launch_request) issued, tails; /* by the present grid, in order */
    UG_LIST(struct ug_launch_request) waiting;       /* the next is the last */
};

struct ug_library ug_nested_library(struct ug_nested_launches *nested);
/* Call when a grid has ended. False if no launch is left, or the run has stopped. */
bool ug_next_nested_launch(struct ug_machine *m, struct ug_nested_launches *nested,
                           struct ug_launch_request *request);
