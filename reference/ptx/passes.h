/* reference/ptx/passes.h: from decoded text to code that is quick to interpret.
 *
 * Debug builds are mostly copies, calls and spills. These passes remove those and nothing else:
 * every float operation that matters, and every access that a checker could object to, stays. */
#pragma once
#include "reference/ptx/program.h"

struct ug_pass {
    struct ug_program *program;
    struct ug_arena *arena; /* for the body, until the function is laid out */
    struct ug_arena scratch;
    struct ug_body *body;
    struct ug_function *function;
    const struct ug_pass_options *options;
    int depth;
};

/* How often each register is written and read. A parameter counts as written once. */
struct ug_uses {
    uint32_t *writes, *reads;
};
struct ug_uses ug_count_usage(struct ug_pass *pass);

/* Passes delete an instruction by making it the label that nothing uses. */
static inline void ug_delete(struct ug_insn *insn)
{
    *insn = (struct ug_insn){.op = UG_OP_LABEL};
}

/* Whether a run must learn that it was passed. */
static inline bool ug_has_way(const struct ug_insn *insn)
{
    return insn->way > 1;
}

static inline struct ug_insn ug_note_of(uint32_t way, uint32_t site)
{
    return (struct ug_insn){UG_OP_NOTE_WAY, .site = site, .way = way ^ 1};
}

static inline bool ug_falls_through(const struct ug_insn *insn)
{
    return insn->op == UG_OP_BRANCH ? insn->src_count != 0 : !ug_op_is(insn, UG_ENDS_PATH);
}

static inline void ug_append_move(struct ug_pass *pass, uint32_t to, uint32_t from, uint32_t site)
{
    ug_append(pass->arena, pass->body, (struct ug_insn){UG_OP_MOV, .site = site}, 1, 1,
              (uint32_t[]){to, from});
}

/* Turns an instruction with one result into another operation, keeping that result and its site.
 * True, for a fold to return. */
bool ug_rewrite(struct ug_pass *pass, struct ug_insn *insn, struct ug_insn as, size_t count,
                const uint32_t *sources);

/* Makes the function's chart, from the labels without a number that stand for locations. */
void ug_chart_flow(struct ug_pass *pass);
void ug_inline_calls(struct ug_pass *pass);
/* Drops jumps to jumps, unused labels and unreachable code. */
void ug_tidy_flow(struct ug_pass *pass);
/* Makes "read before it is set" explicit, which lets the other passes trust single writes. */
void ug_mark_undefined(struct ug_pass *pass);
/* Copies, constants, repeated integer work, and address arithmetic. */
void ug_propagate(struct ug_pass *pass);
/* Locals whose address is only ever used in place become registers. */
void ug_scalarise(struct ug_pass *pass);
void ug_remove_dead(struct ug_pass *pass);
/* Lets "t = op; x = t" write x directly. Last, since it makes single writes into several. */
void ug_coalesce(struct ug_pass *pass);
/* Fuses a multiplication into an addition, where ptxas does. */
void ug_contract(struct ug_pass *pass);
/* Recognises the plain read that starts a compare-and-swap loop. */
void ug_mark_swap_loops(struct ug_pass *pass);
/* Recognises the volatile read of a flag that a loop waits for, which is as good as an atomic one.
 */
void ug_mark_polls(struct ug_pass *pass);
void ug_warn_of_promotions(struct ug_pass *pass);
/* Makes the function's laid_out body, and leaves the pass at that. */
void ug_lay_out(struct ug_pass *pass);
