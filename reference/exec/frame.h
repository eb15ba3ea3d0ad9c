/* reference/exec/frame.h: the registers and stack of each call. */
#pragma once
#include "reference/exec/machine.h"

/* NULL if the run had to stop. */
struct ug_frame *ug_push_frame(struct ug_machine *m, const struct ug_function *function,
                               struct ug_frame *caller, uint32_t lanes);
void ug_leave_frame(struct ug_machine *m, struct ug_frame *frame, uint32_t lanes);
/* Memory that lasts until the present call returns. */
uint64_t ug_allocate_on_stack(struct ug_machine *m, uint32_t lane, uint64_t size);

_Static_assert(UG_OP_FROM_INTEGER - UG_OP_FLOAT == UG_FP_FROM_INTEGER,
               "the kinds are in one order");

static inline struct ug_fpop ug_fpop_of(const struct ug_insn *insn)
{
    return (struct ug_fpop){insn->op - UG_OP_FLOAT,
                            insn->type,
                            insn->from,
                            insn->mode,
                            insn->rounding,
                            insn->src_count,
                            insn->fast != UG_FAST_NONE,
                            .flags = insn->flags,
                            insn->id,
                            .result = insn->d,
                            {insn->a, insn->b, insn->c}};
}

/* A float instruction of this frame, as its number system is given it. */
static inline struct ug_fpop *ug_fpop_at(struct ug_machine *m, const struct ug_frame *frame,
                                         const struct ug_insn *insn)
{
    struct ug_fpop *op = &m->frames.fpops[insn->id];
    op->site = ug_site(frame, insn);
    return op;
}
