/* reference/guest/watch_launches.c: a listener that records each kernel's first launch. */
#include "reference/exec/storage.h"
#include "reference/guest/watch.h"

struct launch_watch {
    uint32_t *numbers;           /* by kernel: its place among the sightings, from 1 */
    struct ug_seen_launch *open; /* NULL unless a launch is being recorded */
    UG_LIST(uint32_t) areas;     /* the id of each of its memories */
    size_t allocations;          /* that there were before it */
};

static struct ug_storage *storage_of(uint32_t area)
{
    return &ug_guest_machine()->heap->allocations.items[area / 2];
}

static void flag_set_bytes(const struct ug_storage *storage, uint8_t *uses, uint8_t flag)
{
    for (uint64_t at = 0; at < storage->size; at++) {
        ug_tag mark = storage->tags ? storage->tags[at / 4] : storage->fill;
        uses[at] |= ug_marked(ug_guest_machine(), mark) >> at % 4 & 1 ? 0 : flag;
    }
}

/* A line that allocates for several callers gives them all one name, which says nothing. */
static const char *own_name(const struct ug_area *area)
{
    UG_EACH (other, ug_guest_machine()->heap->allocations)
        if (area->site && area->object.name && other->area.id != area->id &&
            other->area.site == area->site && other->area.object.name &&
            strcmp(other->area.object.name, area->object.name) == 0)
            return NULL;
    return area->object.name;
}

static struct ug_seen_memory *add_memory(struct launch_watch *watch,
                                         const struct ug_storage *storage, uint64_t address)
{
    UG_EACH (area, watch->areas)
        if (*area == storage->area.id)
            return &watch->open->memory.items[area - watch->areas.items];
    struct ug_seen_memory memory = {own_name(&storage->area), address, storage->size};
    if (!ug_keep_memory(&memory, storage->bytes)) {
        watch->open->is_too_large = true;
        return NULL;
    }
    flag_set_bytes(storage, memory.uses, UG_BYTE_WAS_SET);
    UG_PUSH(&ug_guest.arena, watch->areas, storage->area.id);
    return UG_PUSH(&ug_guest.arena, watch->open->memory, memory);
}

/* Types are not known here, so every word that could be a pointer is taken for one. */
static void add_argument(struct launch_watch *watch, const uint8_t *bytes, uint32_t size)
{
    UG_PUSH(&ug_guest.arena, watch->open->arguments,
            (struct ug_seen_argument){ug_copy(&ug_guest.arena, bytes, size), size});
    for (uint32_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t word = *(const ug_long_word *)(bytes + at);
        if (word >> UG_KIND_SHIFT != UG_AT_ALLOCATION)
            continue;
        struct ug_region region = ug_resolve(ug_guest_machine(), word, false);
        if (region.storage && region.size && word - region.base <= region.size)
            add_memory(watch, region.storage, region.base);
    }
}

static bool is_as_compiled(const struct ug_variable *variable, const uint8_t *bytes)
{
    for (uint64_t at = 0; at < variable->object.size; at++)
        if (bytes[at] != (variable->initial ? variable->initial[at] : 0))
            return false;
    return true;
}

static void add_variables(struct launch_watch *watch)
{
    UG_EACH (variable, ug_guest.program->variables) {
        const struct ug_storage *storage =
            storage_of(2 * (uint32_t)(variable - ug_guest.program->variables.items));
        struct ug_seen_memory *memory =
            storage->size ? add_memory(watch, storage, storage->area.base) : NULL;
        if (!memory)
            continue;
        memory->is_variable = true;
        memory->is_as_compiled = is_as_compiled(variable, storage->bytes);
    }
}

static void begin_launch(void *self)
{
    struct launch_watch *watch = self;
    struct ug_machine *m = ug_guest_machine();
    const struct ug_launch *launch = m->now.launch;
    const struct ug_function *kernel = launch->kernel;
    struct ug_sightings *seen = &ug_guest.account.seen;
    uint32_t *number = &watch->numbers[kernel->index];
    if (*number)
        seen->launches.items[*number - 1].count++;
    if (*number || !ug_strings_have(ug_guest.brief.watched_kernels, kernel->title))
        return;
    watch->open = UG_PUSH(
        &ug_guest.arena, seen->launches,
        (struct ug_seen_launch){kernel->title, kernel->name, ug_place_of_line(launch->site),
                                launch->number, .count = 1, .shared = launch->dynamic_shared,
                                .stack = launch->stack_limit, .is_cooperative = launch->workspace});
    *number = (uint32_t)seen->launches.count;
    memcpy(watch->open->grid, launch->grid, sizeof launch->grid);
    memcpy(watch->open->block, launch->block, sizeof launch->block);
    watch->areas.count = 0;
    watch->allocations = m->heap->allocations.count;
    UG_EACH (param, kernel->params)
        add_argument(watch, ug_allocation_at(m, launch->params)->bytes + param->offset,
                     param->size);
    add_variables(watch);
}

/* Whether a case would have it without being told. */
static bool is_launchs_own(const struct launch_watch *watch, const struct ug_area *area)
{
    const struct ug_launch *launch = ug_guest_machine()->now.launch;
    return area->is_shared || area->base == launch->params || area->base == launch->workspace ||
           area->id / 2 >= watch->allocations;
}

static void hear_access(void *self, const struct ug_access *access)
{
    struct launch_watch *watch = self;
    if (!watch->open)
        return;
    const struct ug_insn *insn = ug_guest_machine()->now.insn;
    bool writes = access->kind & UG_WRITE, reads = access->kind != UG_WRITE;
    watch->open->takes_turns |= access->kind == UG_ATOMIC_WRITE && insn->flags & UG_OBSERVED;
    size_t k = 0;
    while (k < watch->areas.count && watch->areas.items[k] != access->area->id)
        k++;
    if (k == watch->areas.count) {
        watch->open->reaches_more |= !is_launchs_own(watch, access->area);
        return;
    }
    uint8_t *uses = watch->open->memory.items[k].uses;
    UG_EACH_LANE (lane, access->mask)
        for (uint64_t at = access->offsets[lane], end = at + access->size; at < end; at++)
            uses[at] |= (reads && !(uses[at] & UG_BYTE_WRITTEN) ? UG_BYTE_READ : 0) |
                        (writes ? UG_BYTE_WRITTEN : 0);
}

static void end_launch(void *self)
{
    struct launch_watch *watch = self;
    const struct ug_status *status = &ug_guest_machine()->status;
    if (!watch->open)
        return;
    UG_EACH (memory, watch->open->memory) {
        const struct ug_storage *storage =
            storage_of(watch->areas.items[memory - watch->open->memory.items]);
        if (storage->size != memory->size)
            continue;
        memcpy(memory->after, storage->bytes, memory->size);
        flag_set_bytes(storage, memory->uses, UG_BYTE_IS_SET);
    }
    watch->open->is_whole = !status->stopped && !status->faulted;
    watch->open = NULL;
}

void ug_watch_launches(void)
{
    static const struct ug_listener listener = {begin_launch, end_launch, .access = hear_access};
    struct launch_watch *watch = UG_NEW(&ug_guest.arena, struct launch_watch, 1);
    watch->numbers = UG_NEW(&ug_guest.arena, uint32_t, ug_guest.program->functions.count);
    ug_listen(&ug_guest_machine()->audience, &listener, NULL, watch);
}
