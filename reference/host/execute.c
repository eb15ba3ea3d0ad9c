/* reference/host/execute.c: one run of a lifted `run` block, from the job's buffers to its outputs.
 */
#include "reference/device/arrays.h"
#include "reference/exec/storage.h"
#include "reference/exec/tags.h"
#include "reference/exec/warp.h"
#include "reference/host/cuda.h"
#include "reference/number/system.h"
#include "reference/reference.h"

/* See base/lifted.h. */
static uint64_t place_slots(struct ug_emulator *device, const struct ug_job *job)
{
    struct ug_machine *m = &device->machine;
    size_t buffers = job->buffers.count;
    uint64_t slots = ug_allocate(m, 8 * (2 * buffers + job->params.count), UG_ON_HOST);
    for (size_t k = 0; k < buffers && !m->status.stopped; k++) {
        struct ug_cell address = {ug_emulator_place(device, &job->buffers.items[k], k)};
        ug_poke(m, ug_allocation_at(m, slots), 8 * k, 8, address);
        ug_poke(m, ug_allocation_at(m, slots), 8 * (buffers + k), 8,
                (struct ug_cell){job->buffers.items[k].count});
    }
    for (size_t k = 0; k < job->params.count && !m->status.stopped; k++) {
        const struct ug_param *param = &job->params.items[k];
        ug_poke(m, ug_allocation_at(m, slots), 8 * (2 * buffers + k), 8,
                (struct ug_cell){param->bits,
                                 ug_is_float(param->type) ? m->numbers->tagging->literal : 0});
    }
    return slots;
}

static void read_outputs(struct ug_emulator *device, const struct ug_job *job, uint64_t slots)
{
    struct ug_machine *m = &device->machine;
    struct ug_run *run = m->run;
    m->now.insn = NULL;
    run->outputs = UG_NEW(&run->arena, struct ug_array, job->outputs.count);
    if (ug_numbers_record(m->numbers)) {
        run->tape = UG_NEW(&run->arena, struct ug_tape, 1);
        *run->tape =
            (struct ug_tape){.outputs = UG_NEW(&run->arena, uint32_t *, job->outputs.count),
                             m->now.program->sites.items,
                             m->now.program->sites.count};
    }
    for (size_t k = 0; k < job->outputs.count && !m->status.failed; k++) {
        const struct ug_view *view = &job->outputs.items[k];
        const char *name = job->buffers.items[view->buffer].name;
        uint64_t address = ug_peek(m, ug_allocation_at(m, slots), 8 * view->buffer, 8).bits;
        uint32_t *nodes =
            run->tape ? run->tape->outputs[k] = UG_NEW(&run->arena, uint32_t, view->count) : NULL;
        if (!ug_emulator_read_array(device, address, view, name, &run->outputs[k], nodes))
            ug_give_up(&m->now, UG_CAUSE_CASE,
                       "when `run` ends, %s no longer points to %zu elements", name, view->count);
    }
}

bool ug_execute(const struct ug_program *program, const struct ug_job *job,
                const struct ug_run_options *options, struct ug_run *run, struct ug_error *err)
{
    struct ug_emulator device;
    struct ug_machine *m = &device.machine;
    struct ug_arena scratch = {0};
    UG_LIST(struct ug_literal) given = {0};
    UG_EACH (param, job->params)
        if (ug_is_float(param->type) && param->text)
            UG_PUSH(&scratch, given, (struct ug_literal){param->text});
    ug_emulator_open(&device, program, given.items, given.count, options, run, err);
    ug_arena_free(&scratch);
    UG_PUSH(&m->arena, m->externs.libraries, ug_cuda_runtime(&device));
    uint64_t slots = m->status.stopped ? 0 : place_slots(&device, job);
    if (!m->status.stopped) {
        ug_start_warp(m, &m->host, program->run, 1, ug_lend(m, &slots, sizeof slots, UG_ON_HOST));
        ug_run_warp(m, &m->host);
    }
    if (!m->status.stopped)
        read_outputs(&device, job, slots);
    bool ran = ug_emulator_close(&device);
    if (device.crew.is_troubled) {
        struct ug_run_options alone = *options;
        alone.threads = 1;
        ug_run_free(run);
        return ug_execute(program, job, &alone, run, err);
    }
    if (m->status.failed)
        run->outputs = NULL;
    return ran;
}
