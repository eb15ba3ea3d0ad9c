/* reference/exec/compute.h: the instructions that make one result from registers, with its tag. */
#pragma once
#include "reference/exec/machine.h"

/* The present instruction, for these lanes. */
void ug_compute(struct ug_machine *m, uint32_t mask);
/* What the present atomic makes of x[0] in memory and its operands, in a storage that `is_shared`.
 */
struct ug_cell ug_compute_update(struct ug_machine *m, uint32_t lane, struct ug_cell x[3],
                                 bool is_shared);

_Static_assert(UG_OP_FROM_INTEGER - UG_OP_FLOAT == UG_FP_FROM_INTEGER,
               "the kinds are in one order");

static inline struct ug_fpop ug_fpop_of(const struct ug_frame *frame, const struct ug_insn *insn)
{
    return (struct ug_fpop){insn->op - UG_OP_FLOAT,
                            insn->type,
                            insn->from,
                            insn->mode,
                            insn->rounding,
                            insn->src_count,
                            insn->fast != UG_FAST_NONE,
                            frame->file.width == 1,
                            insn->flags,
                            insn->id,
                            ug_site(frame, insn),
                            insn->d,
                            {insn->a, insn->b, insn->c}};
}
