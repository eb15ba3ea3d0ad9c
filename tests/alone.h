/* tests/alone.h: one kernel of a side, launched in this process, for tests that make hundreds of
 * runs: each run of a twin decodes all of its kernels anew.
 *
 * The kernel takes (const float *x, float *y, int *k, int v). The job has those three buffers, and
 * the params which, blocks, threads and v. */
#pragma once
#include "reference/device/arrays.h"
#include "reference/ptx/load.h"
#include "tests/side.h"

enum { DYNAMIC_SHARED_BYTES = 256 };

/* `left_out` is as in ug_pass_options. */
static inline const struct ug_program *decode_side(struct side *side, const char *left_out,
                                                   struct ug_error *err)
{
    struct ug_units units;
    return units_of_side(side, &units, err)
               ? ug_program_of_units(&side->loaded.arena, units, (struct ug_pass_options){left_out},
                                     err)
               : NULL;
}

/* As run_side. */
static inline bool launch_alone(const struct side *side, const struct ug_program *program,
                                const char *name, struct ug_run_options options, struct ug_run *run,
                                struct ug_error *err)
{
    const struct ug_job *job = side->job;
    const struct ug_param *params = job->params.items;
    struct ug_emulator device;
    uint64_t at[3];
    options.limits = side->loaded.limits;
    ug_emulator_open(&device, program, NULL, 0, &options, run, err);
    for (size_t k = 0; k < UG_COUNT(at); k++)
        at[k] = ug_emulator_place(&device, &job->buffers.items[k], k);
    const char *mangled = ug_format(&run->arena, "_Z%zu%sPKfPfPii", strlen(name), name);
    ug_emulator_launch(&device, UG_HOST_STREAM,
                       (struct ug_launch_request){
                           ug_unit_kernel(program, NULL, mangled),
                           {(uint32_t)params[1].bits, 1, 1},
                           {(uint32_t)params[2].bits, 1, 1},
                           DYNAMIC_SHARED_BYTES,
                           .arguments = (const void *[]){&at[0], &at[1], &at[2], &params[3].bits}});
    if (!device.machine.status.stopped)
        run->outputs = UG_NEW(&run->arena, struct ug_array, job->outputs.count);
    for (size_t k = 0; run->outputs && k < job->outputs.count; k++) {
        const struct ug_view *view = &job->outputs.items[k];
        ug_emulator_read_array(&device, at[view->buffer], view,
                               job->buffers.items[view->buffer].name, &run->outputs[k], NULL);
    }
    return ug_emulator_close(&device);
}
