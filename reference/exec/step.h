/* reference/exec/step.h: the instructions that leave their lanes together, but for loads and
 * stores. */
#pragma once
#include "reference/exec/machine.h"

void ug_step_lanes(struct ug_machine *m, uint32_t mask);

UG_INLINE uint32_t ug_lanes_where(const uint64_t *predicate)
{
    uint64_t lanes = 0;
    for (uint64_t lane = 0; lane < UG_LANES; lane++)
        lanes |= (uint64_t)(predicate[lane] != 0) << lane;
    return (uint32_t)lanes;
}
