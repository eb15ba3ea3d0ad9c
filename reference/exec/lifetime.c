#include "reference/exec/lifetime.h"

#include "reference/exec/collector.h"
#include "reference/exec/storage.h"
#include "reference/number/system.h"

static void open_any(struct ug_machine *m, const struct ug_program *program,
                     const struct ug_run_options *options, struct ug_run *run, struct ug_error *err)
{
    *run = (struct ug_run){.facts.stack_limit = options->limits.stack};
    *m = (struct ug_machine){options, run, .status.err = err, .now = {program, &m->status},
                             .turns.random = options->seed};
    m->frames.spare = UG_NEW(&m->arena, struct ug_frame *, program->functions.count);
    m->frames.fpops = UG_NEW(&m->arena, struct ug_fpop, program->float_insns);
    m->externs.bindings = UG_NEW(&m->arena, struct ug_library, program->functions.count);
}

void ug_open_machine(struct ug_machine *m, const struct ug_program *program,
                     const struct ug_numbering *numbering, const struct ug_run_options *options,
                     struct ug_run *run, struct ug_error *err)
{
    open_any(m, program, options, run, err);
    m->numbers = ug_numbers_open(numbering, options, run, NULL);
    ug_join_collector(m, NULL);
    ug_open_heap(m);
    ug_make_room(m);
}

void ug_open_worker(struct ug_machine *m, struct ug_machine *lead, struct ug_run *run,
                    struct ug_error *err)
{
    open_any(m, lead->now.program, lead->options, run, err);
    m->numbers = ug_numbers_open(lead->numbers->program, m->options, run, lead->numbers);
    m->heap = lead->heap;
    m->externs.libraries = lead->externs.libraries;
    ug_join_collector(m, lead);
}

void ug_close_machine(struct ug_machine *lead)
{
    UG_ANNOUNCE(lead->audience, close);
    lead->audience.count = 0;
    UG_EACH (storage, lead->heap->allocations)
        ug_release(lead, storage);
    ug_numbers_close(lead->numbers);
    /* The lead is last, since its arena holds the workers. */
    for (size_t k = lead->collector->machines.count; k--;) {
        struct ug_machine *m = lead->collector->machines.items[k];
        ug_each_private_storage(m, ug_release);
        if (m != lead)
            ug_arena_free(&m->run->arena);
        ug_arena_free(&m->arena);
    }
}
