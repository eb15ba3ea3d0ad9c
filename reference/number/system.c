/* reference/number/system.c: a wide number system from its start to what it leaves in the run. */
#include <stdlib.h>

#include "reference/number/pool.h"

uint32_t ug_add_node(struct ug_wide *wide, struct ug_node node)
{
    if (!wide->recording)
        return 0;
    if (wide->tape.count == wide->tape_capacity) {
        size_t capacity = UG_MAX(2 * wide->tape_capacity, 4096U);
        struct ug_node *nodes =
            capacity <= UG_MAX_NODES ? realloc(wide->tape.nodes, capacity * sizeof node) : NULL;
        wide->recording = nodes;
        if (!nodes)
            return 0;
        wide->tape.nodes = nodes;
        wide->tape_capacity = capacity;
    }
    wide->tape.nodes[wide->tape.count] = node;
    return (uint32_t)wide->tape.count++;
}

struct ug_wide *ug_wide_open(const struct ug_program *program, const struct ug_job *job,
                             const struct ug_run_options *options, struct ug_run *run)
{
    struct ug_wide *wide = UG_NEW(&run->arena, struct ug_wide, 1);
    wide->program = program;
    wide->job = job;
    wide->options = options;
    wide->run = run;
    wide->is_noisy = options->system == UG_SYSTEM_MPFR && options->model == UG_MODEL_NOISY;
    /* A double has room for the noise of anything narrower, and is far quicker. */
    wide->in_mpfr = options->system == UG_SYSTEM_MPFR &&
                    (!wide->is_noisy || program->computes_in_double || options->record);
    wide->precision = UG_MIN(UG_MAX(options->precision, 64), UG_MAX_LIMBS * GMP_NUMB_BITS);
    wide->limb_count = wide->in_mpfr ? (wide->precision + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS : 0;
    wide->stride = sizeof(struct ug_entry) + wide->limb_count * sizeof(mp_limb_t);
    wide->noise = options->seed * 0xd1342543de82ef95U;
    wide->promoted = UG_NEW(&run->arena, bool, program->sites.count);
    wide->lost_at = UG_NEW(&run->arena, bool, program->sites.count);
    wide->derived = UG_NEW(&run->arena, struct ug_constant, program->float_insns);
    wide->literal_sizes = UG_NEW(&run->arena, float, UINT16_MAX + 1);
    wide->lead = wide;
    for (size_t site = 1; site < program->sites.count; site++)
        UG_EACH (line, options->promoted)
            wide->promoted[site] |= line->line == program->sites.items[site].line &&
                                    strcmp(line->file, program->sites.items[site].file) == 0;
    run->activity.items = UG_NEW(&run->arena, struct ug_activity, program->float_insns);
    run->activity.count = run->activity.capacity = program->float_insns;
    wide->recording = wide->in_mpfr && options->record;
    ug_add_node(wide, (struct ug_node){.kind = UG_NODE_GIVEN});
    return wide;
}

void ug_wide_follow(struct ug_wide *wide, struct ug_wide *lead, pthread_mutex_t *lock)
{
    wide->lead = lead;
    wide->lock = lock;
    wide->literal_sizes = lead->literal_sizes;
}

void ug_wide_hand_in(struct ug_wide *wide)
{
    struct ug_wide *lead = wide->lead;
    for (size_t id = 0; id < wide->program->float_insns; id++) {
        struct ug_activity *own = &wide->run->activity.items[id];
        lead->run->activity.items[id].count += own->count;
        lead->run->activity.items[id].magnitude += own->magnitude;
        *own = (struct ug_activity){0};
        if (wide->derived[id].text && !lead->derived[id].text) {
            lead->derived[id] = wide->derived[id];
            lead->derived[id].text = ug_strdup(&lead->run->arena, wide->derived[id].text);
        }
    }
    for (size_t site = 0; site < wide->program->sites.count; site++)
        lead->lost_at[site] |= wide->lost_at[site];
    for (size_t k = 0; k <= UG_MIN(lead->literals.count, UINT16_MAX); k++)
        lead->literal_uses[k] |= wide->literal_uses[k];
}

static int by_value(const void *a, const void *b)
{
    const struct ug_constant *left = a, *right = b;
    if (left->type != right->type)
        return (int)left->type - (int)right->type;
    return (left->bits > right->bits) - (left->bits < right->bits);
}

/* In an order that does not depend on which thread met what first. A tape has its own numbering. */
static void list_findings(struct ug_wide *wide)
{
    struct ug_run *run = wide->run;
    for (size_t k = 0; k < UG_MIN(run->constants.count, UINT16_MAX); k++) {
        run->constants.items[k].compared = wide->literal_uses[k + 1] & UG_COMPARED;
        run->constants.items[k].computed = wide->literal_uses[k + 1] & UG_COMPUTED;
    }
    if (run->constants.count && !wide->options->record)
        qsort(run->constants.items, run->constants.count, sizeof *run->constants.items, by_value);
    for (size_t id = 0; id < wide->program->float_insns; id++)
        if (wide->derived[id].text)
            UG_PUSH(&run->arena, run->derived, wide->derived[id]);
    for (size_t site = 1; site <= wide->program->sites.count; site++)
        if (wide->lost_at[site % wide->program->sites.count])
            UG_PUSH(&run->arena, run->losses,
                    wide->program->sites.items[site % wide->program->sites.count]);
}

void ug_wide_close(struct ug_wide *wide)
{
    struct ug_run *run = wide->run;
    if (wide->lead != wide)
        return;
    list_findings(wide);
    if (wide->recording && run->tape) {
        run->tape->nodes = wide->tape.nodes;
        run->tape->count = wide->tape.count;
    } else {
        run->tape = NULL;
        free(wide->tape.nodes);
    }
    free(wide->entries);
    free(wide->marks);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}
