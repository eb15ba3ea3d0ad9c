/* reference/exec/execute.c: one run, from the job's buffers to its outputs. */
#include <stdlib.h>

#include "reference/check/check.h"
#include "reference/exec/crew.h"
#include "reference/run/tape.h"

void ug_give_up(struct ug_machine *m, enum ug_cause cause, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!m->failed)
        ug_error_set(m->err, cause, ug_place_of(m, ug_site_now(m)), "%s",
                     ug_vformat(&m->arena, format, args));
    va_end(args);
    m->failed = m->stopped = true;
}

uint64_t ug_random_below(struct ug_machine *m, uint64_t limit)
{
    m->random = m->random * 6364136223846793005U + 1442695040888963407U;
    return (uint64_t)((unsigned __int128)m->random * limit >> 64);
}

static void choose_fast_cases(struct ug_machine *m)
{
    uint8_t *plain = m->cases[false], *tagged = m->cases[true];
    for (int fast = 0; fast < UG_FAST_ADD_F32; fast++)
        plain[fast] = fast;
    for (int fast = UG_FAST_ADD_F32; fast < UG_FAST_WIDE; fast++) {
        plain[fast] = m->wide ? UG_FAST_WIDE : fast;
        tagged[fast] = m->wide ? UG_FAST_WIDE : UG_FAST_NONE;
    }
    for (int fast = UG_FAST_LOAD32; m->wide && fast <= UG_FAST_BRANCH; fast++)
        tagged[fast] = fast;
    tagged[UG_FAST_MOV] = UG_FAST_TAGGED_MOV;
    if (m->keeps_stores)
        plain[UG_FAST_STORE32] = plain[UG_FAST_STORE64] = UG_FAST_NONE;
    if (m->wide && m->options->record)
        plain[UG_FAST_ADD32] = plain[UG_FAST_MUL32] = plain[UG_FAST_MAD32] = UG_FAST_NONE;
}

static void place_variables(struct ug_machine *m)
{
    UG_PUSH(&m->arena, m->allocations, (struct ug_storage){0});
    for (size_t k = 1; k < m->program->variables.count && !m->stopped; k++) {
        const struct ug_variable *variable = &m->program->variables.items[k];
        struct ug_storage *storage = UG_PUSH(
            &m->arena, m->allocations,
            (struct ug_storage){(uint8_t *)variable->initial, .size = variable->object.size,
                                .fill = variable->initial && m->wide ? UG_TAG_LITERAL : 0,
                                .owner = UG_ANYWHERE, .is_borrowed = true,
                                .is_constant = variable->is_constant, .object = variable->object});
        if (!variable->initial)
            ug_provide(m, storage, variable->object.size);
    }
}

static void record_inputs(struct ug_machine *m, struct ug_storage *storage, size_t number,
                          struct ug_field field)
{
    const struct ug_buffer *buffer = storage->buffer;
    unsigned size = ug_types[field.type].size;
    for (size_t i = 0;
         ug_is_float(field.type) && i < UG_MIN(buffer->count, UG_MAX_NODES) && !m->stopped; i++) {
        uint64_t at = i * buffer->element_size + field.offset;
        struct ug_cell cell = ug_peek(m, storage, at, size);
        cell.tag = ug_wide_input(m->wide, field.type, cell.bits, number, i);
        ug_poke(m, storage, at, size, cell);
        ug_make_room(m);
    }
}

static uint64_t place_buffer(struct ug_machine *m, size_t number)
{
    const struct ug_buffer *buffer = &m->job->buffers.items[number];
    enum ug_owner owner = buffer->on_host ? UG_ON_HOST : UG_ON_DEVICE;
    uint64_t size = buffer->count * buffer->element_size;
    uint64_t address =
        buffer->bytes ? ug_lend(m, buffer->bytes, size, owner) : ug_allocate(m, size, owner);
    struct ug_storage *storage = ug_allocation_at(m, address);
    if (!storage)
        return 0;
    storage->buffer = buffer;
    storage->object = (struct ug_object){buffer->name, size, (uint32_t)buffer->element_size};
    if (!m->wide || !buffer->bytes)
        return address;
    storage->fill = !buffer->fields.count && buffer->type >= UG_FLOAT ? UG_TAG_FLOAT : 0;
    if (m->options->record && m->options->system == UG_SYSTEM_MPFR &&
        ug_resolve(m, address, true).storage) {
        UG_EACH (field, buffer->fields)
            record_inputs(m, storage, number, *field);
        if (!buffer->fields.count)
            record_inputs(m, storage, number, (struct ug_field){.type = buffer->type});
    }
    return address;
}

/* See base/lifted.h. */
static uint64_t place_slots(struct ug_machine *m)
{
    const struct ug_job *job = m->job;
    size_t buffers = job->buffers.count;
    uint64_t slots = ug_allocate(m, 8 * (2 * buffers + job->params.count), UG_ON_HOST);
    for (size_t k = 0; k < buffers && !m->stopped; k++) {
        struct ug_cell address = {place_buffer(m, k)};
        ug_poke(m, ug_allocation_at(m, slots), 8 * k, 8, address);
        ug_poke(m, ug_allocation_at(m, slots), 8 * (buffers + k), 8,
                (struct ug_cell){job->buffers.items[k].count});
    }
    for (size_t k = 0; k < job->params.count && !m->stopped; k++) {
        const struct ug_param *param = &job->params.items[k];
        ug_poke(m, ug_allocation_at(m, slots), 8 * (2 * buffers + k), 8,
                (struct ug_cell){param->bits,
                                 m->wide && ug_is_float(param->type) ? UG_TAG_LITERAL : 0});
    }
    return slots;
}

void ug_open_machine(struct ug_machine *m, const struct ug_program *program,
                     const struct ug_job *job, const struct ug_run_options *options,
                     struct ug_run *run, struct ug_error *err)
{
    bool is_ieee = options->system == UG_SYSTEM_IEEE;
    *run = (struct ug_run){.facts.stack_limit = options->limits.stack};
    *m = (struct ug_machine){
        program,
        job,
        options,
        run,
        err,
        .wide = is_ieee ? NULL : ug_wide_open(program, job, options, run),
        .ieee = {is_ieee ? options->direction : UG_NEAREST, options->exact_instructions},
        .checks = is_ieee && options->check,
        .keeps_stores = is_ieee && options->check && options->record,
        .warp = &m->host,
        .stack_limit = options->limits.stack,
        .random = options->seed,
        .host.width = 1};
    m->spare_frames = UG_NEW(&m->arena, struct ug_frame *, 2 * program->functions.count);
    m->shared_limits = UG_NEW(&m->arena, uint64_t, program->functions.count);
    m->externs = UG_NEW(&m->arena, const struct ug_extern *, program->functions.count);
    ug_reports_open(m);
    choose_fast_cases(m);
}

static void close_machine(struct ug_machine *m)
{
    for (size_t k = 0; !m->is_worker && k < m->allocations.count; k++)
        ug_release(m, &m->allocations.items[k]);
    ug_release(m, &m->host.stack);
    UG_EACH (block, m->blocks) {
        for (size_t k = 0; k < m->program->shared.count; k++)
            ug_release(m, &(*block)->shared[k]);
        for (size_t k = 0; k < UG_COUNT((*block)->warps); k++)
            ug_release(m, &(*block)->warps[k].stack);
    }
    if (m->wide)
        ug_wide_close(m->wide);
    if (m->is_worker)
        ug_run_free(m->run);
    ug_arena_free(&m->arena);
}

bool ug_execute(const struct ug_program *program, const struct ug_job *job,
                const struct ug_run_options *options, struct ug_run *run, struct ug_error *err)
{
    struct ug_machine machine, *m = &machine;
    ug_open_machine(m, program, job, options, run, err);
    ug_make_room(m);
    place_variables(m);
    uint64_t slots = m->stopped ? 0 : place_slots(m);
    if (!m->stopped) {
        ug_start_warp(m, &m->host, program->run, 1, ug_lend(m, &slots, sizeof slots, UG_ON_HOST));
        ug_run_warp(m, &m->host);
    }
    if (!m->stopped)
        ug_read_outputs(m, slots);
    ug_reports_close(m);
    ug_each_machine(m, close_machine);
    if (m->needs_one_thread) {
        struct ug_run_options alone = *options;
        alone.threads = 1;
        ug_run_free(run);
        return ug_execute(program, job, &alone, run, err);
    }
    if (m->failed)
        run->outputs = NULL;
    /* What cannot be run after a bug is most likely the bug's doing. */
    return !m->failed || m->faulted;
}

void ug_run_free(struct ug_run *run)
{
    if (run->tape)
        free(run->tape->nodes);
    ug_arena_free(&run->arena);
    *run = (struct ug_run){0};
}
