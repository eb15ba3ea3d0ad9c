#include "reference/amend/origins.h"

#include "reference/amend/phrase.h"

enum { MOST_REGISTERS = 64 };

struct slice {
    struct {
        uint32_t reg;
        int distance;
    } steps[MOST_REGISTERS];
    size_t count;
};

static void reach(struct slice *slice, uint32_t reg, int distance)
{
    for (size_t k = 0; k < slice->count; k++)
        if (slice->steps[k].reg == reg)
            return;
    if (slice->count == MOST_REGISTERS)
        return;
    slice->steps[slice->count].reg = reg;
    slice->steps[slice->count++].distance = distance;
}

/* A variable that changes is told by its first value. */
static const struct ug_insn *first_value(const struct ug_outline *outline, uint32_t reg,
                                         bool *changes)
{
    const char *name = outline->registers[reg].name;
    const struct ug_insn *insn = outline->registers[reg].first;
    for (int step = 0; insn && insn->op == UG_OP_MOV && step < MOST_REGISTERS; step++) {
        const struct ug_register_facts *from = &outline->registers[insn->regs[1]];
        *changes |= outline->registers[insn->regs[0]].writes > 1;
        if (!from->first || !name || from->name != name)
            break;
        insn = from->first;
    }
    return insn;
}

static void slice_access(const struct ug_outline *outline, const struct ug_insn *access,
                         struct ug_index_origins *origins)
{
    struct slice slice = {0};
    reach(&slice, ug_sources(access)[0], 1);
    for (size_t k = 0; k < slice.count; k++) {
        const struct ug_register_facts *facts = &outline->registers[slice.steps[k].reg];
        bool changes = false;
        const struct ug_insn *maker = first_value(outline, slice.steps[k].reg, &changes);
        if (!maker || facts->is_argument)
            continue;
        bool is_origin = facts->name && maker->site && maker->site != access->site;
        if (is_origin)
            UG_PUSH(outline->arena, *origins,
                    (struct ug_index_origin){
                        ug_place_in(outline, access), ug_place_in(outline, maker),
                        ug_array_of(outline, ug_sources(access)[0]),
                        ug_format(outline->arena, "%s %s %s", facts->name,
                                  changes ? "starts at" : "=", ug_phrase_result(outline, maker)),
                        slice.steps[k].distance, access->op != UG_OP_LOAD, changes});
        for (size_t n = 0; n < maker->src_count; n++)
            reach(&slice, ug_sources(maker)[n], slice.steps[k].distance + is_origin);
    }
}

void ug_find_origins(const struct ug_outline *outline, const bool *is_wanted,
                     struct ug_index_origins *origins)
{
    UG_EACH (insn, outline->body->code)
        if (insn->site && is_wanted[insn->site] && ug_op_is(insn, UG_ACCESSES))
            slice_access(outline, insn, origins);
}
