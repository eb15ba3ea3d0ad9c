/* reference/exec/outputs.c: what the buffers hold when the run block ends. */
#include "reference/check/check.h"
#include "reference/run/tape.h"

static void flag(struct ug_machine *m, struct ug_array *array, size_t i, uint8_t flags)
{
    array->flags = array->flags ? array->flags : UG_NEW(&m->run->arena, uint8_t, array->count);
    array->flags[i] |= flags;
}

static void read_plain(struct ug_machine *m, const struct ug_view *view,
                       const struct ug_storage *storage, uint64_t start, struct ug_array *array)
{
    unsigned size = ug_types[view->type].size;
    *array =
        (struct ug_array){view->type, view->count, ug_alloc(&m->run->arena, view->count * size)};
    if (view->stride == size)
        memcpy(array->data, storage->bytes + start, view->count * size);
    for (size_t i = 0; view->stride != size && i < view->count; i++)
        memcpy((char *)array->data + i * size, storage->bytes + start + i * view->stride, size);
    for (size_t i = 0; (storage->tags || storage->fill) && i < view->count && !m->failed; i++) {
        uint64_t at = start + i * view->stride;
        if (storage->tags && !storage->tags[at / 4] && !storage->tags[(at + size - 1) / 4])
            continue;
        ug_tag tag = ug_peek(m, storage, at, size).tag;
        ug_make_room(m);
        if (m->wide && tag == UG_TAG_LOST)
            flag(m, array, i, UG_FROM_BITS);
        else if (m->checks && tag && !(tag >> UG_ORIGIN_SHIFT))
            flag(m, array, i, UG_UNWRITTEN);
        else if (m->checks && tag && ug_unwritten_is_news(m, tag))
            ug_report_unwritten(m, 0, tag,
                                ug_format(&m->arena, "reaches the output %s[%zu]",
                                          m->job->buffers.items[view->buffer].name, i));
    }
}

static void read_wide(struct ug_machine *m, const struct ug_view *view,
                      const struct ug_storage *storage, uint64_t start, struct ug_array *array,
                      uint32_t *nodes)
{
    *array = (struct ug_array){UG_DOUBLE, view->count, UG_NEW(&m->run->arena, double, view->count)};
    if (m->options->system == UG_SYSTEM_MPFR)
        array->tail = UG_NEW(&m->run->arena, double, view->count);
    for (size_t i = 0; i < view->count && !m->failed; i++) {
        uint64_t at = start + i * view->stride;
        ug_tag tag = storage->tags ? storage->tags[at / 4] : storage->fill;
        if (view->type == UG_FLOAT && !nodes && ((tag & UG_RESIDUAL_BIT) || tag == UG_TAG_FLOAT)) {
            ((double *)array->data)[i] =
                ug_with_residual(ug_float_of(*(const ug_word *)(storage->bytes + at)), tag);
            continue;
        }
        struct ug_cell cell = ug_peek(m, storage, at, ug_types[view->type].size);
        uint32_t node = ug_wide_output(m->wide, view->type, cell, array, i);
        if (nodes)
            nodes[i] = node;
        ug_make_room(m);
    }
}

static void read_output(struct ug_machine *m, size_t number, uint64_t address)
{
    const struct ug_view *view = &m->job->outputs.items[number];
    struct ug_run *run = m->run;
    struct ug_region region = ug_resolve(m, address, false);
    uint64_t start = address - region.base + view->offset;
    uint64_t extent =
        view->count ? (view->count - 1) * view->stride + ug_types[view->type].size : 0;
    if (!region.storage || region.stride ||
        (extent && (start > region.size || extent > region.size - start))) {
        ug_give_up(m, UG_CAUSE_CASE, "when `run` ends, %s no longer points to %zu elements",
                   m->job->buffers.items[view->buffer].name, view->count);
        return;
    }
    uint32_t *nodes =
        run->tape ? run->tape->outputs[number] = UG_NEW(&run->arena, uint32_t, view->count) : NULL;
    if (m->wide && ug_is_float(view->type))
        read_wide(m, view, region.storage, start, &run->outputs[number], nodes);
    else
        read_plain(m, view, region.storage, start, &run->outputs[number]);
    if (!run->stores)
        return;
    run->stores[number] = UG_NEW(&run->arena, struct ug_place, view->count);
    for (size_t i = 0; region.storage->store_sites && i < view->count; i++)
        run->stores[number][i] =
            ug_place_of(m, region.storage->store_sites[(start + i * view->stride) / 4]);
}

void ug_read_outputs(struct ug_machine *m, uint64_t slots)
{
    struct ug_run *run = m->run;
    size_t count = m->job->outputs.count;
    UG_EACH (storage, m->allocations) {
        ug_shadow_free(storage->shadow);
        storage->shadow = NULL;
    }
    m->insn = NULL;
    run->outputs = UG_NEW(&run->arena, struct ug_array, count);
    run->stores = m->keeps_stores ? UG_NEW(&run->arena, struct ug_place *, count) : NULL;
    if (m->wide && m->options->record) {
        run->tape = UG_NEW(&run->arena, struct ug_tape, 1);
        *run->tape = (struct ug_tape){.outputs = UG_NEW(&run->arena, uint32_t *, count),
                                      .sites = m->program->sites.items,
                                      .site_count = m->program->sites.count};
    }
    for (size_t k = 0; k < count && !m->failed; k++)
        read_output(
            m, k,
            ug_peek(m, ug_allocation_at(m, slots), 8 * m->job->outputs.items[k].buffer, 8).bits);
}
