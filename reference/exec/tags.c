/* reference/exec/tags.c: reads and writes bytes together with their tags. */
#include "reference/check/check.h"
#include "reference/exec/crew.h"

ug_tag ug_join_tags(struct ug_machine *m, ug_tag low, ug_tag high, unsigned size)
{
    if (low == high && (!low || (m->wide && !ug_is_pair(low))))
        return low;
    if (m->wide)
        return ug_wide_join(m->wide, low, high, size);
    uint32_t own = (1U << size) - 1, bytes = (low & own) | (high & own) << size;
    return bytes ? (UG_MAX(low, high) & ~UG_FRESH) | bytes : 0;
}

ug_tag ug_tag_part(const struct ug_machine *m, ug_tag tag, unsigned at, unsigned size)
{
    if (m->wide)
        return ug_is_pair(tag) ? ug_wide_part(m->wide, tag, at, size) : tag;
    uint32_t bytes = (tag & UG_FRESH) >> at & ((1U << size) - 1);
    return bytes ? (tag & ~UG_FRESH) | bytes : 0;
}

static void mark_storage(struct ug_wide *wide, const struct ug_storage *storage)
{
    if (storage->tags)
        ug_wide_mark(wide, storage->tags, (storage->size + 3) / 4);
}

static void mark_threads(struct ug_machine *m)
{
    struct ug_wide *wide = ug_wide_retire(m->wide);
    mark_storage(wide, &m->host.stack);
    UG_EACH (block, m->blocks) {
        for (size_t k = 0; k < m->program->shared.count; k++)
            mark_storage(wide, &(*block)->shared[k]);
        for (size_t k = 0; k < UG_COUNT((*block)->warps); k++)
            mark_storage(wide, &(*block)->warps[k].stack);
    }
    UG_EACH (each, m->frames) {
        const struct ug_registers *file = &(*each)->file;
        for (size_t reg = (*each)->lanes ? (*each)->function->laid_out.values.count : 0; reg--;)
            if (file->tagged[reg])
                ug_wide_mark(wide, &file->tags[reg * file->width], file->width);
    }
}

bool ug_collect(struct ug_machine *m, size_t workers)
{
    ug_wide_begin_marking(m->wide);
    UG_EACH (storage, m->allocations)
        mark_storage(m->wide, storage);
    ug_each_machine(m, mark_threads);
    return ug_wide_end_marking(m->wide, workers);
}

void ug_make_room(struct ug_machine *m)
{
    if (!m->wide)
        return;
    if (m->is_worker)
        ug_crew_make_room(m);
    else if (!ug_wide_take_share(m->wide) && !(ug_collect(m, 0) && ug_wide_take_share(m->wide)))
        ug_give_up(m, UG_CAUSE_LIMIT, "out of memory: try a smaller size, or `small`");
}

ug_tag *ug_own_tags(struct ug_machine *m, struct ug_storage *storage)
{
    if (storage->tags)
        return storage->tags;
    size_t count = (storage->size + 3) / 4;
    ug_lock_memory(m);
    ug_tag *tags = storage->tags ? NULL : ug_zeroed(m, count + 1, sizeof(ug_tag));
    for (size_t k = 0; tags && storage->fill && k < count; k++)
        tags[k] = storage->fill;
    if (tags)
        __atomic_store_n(&storage->tags, tags, __ATOMIC_RELEASE);
    ug_unlock_memory(m);
    return storage->tags;
}

static ug_tag word_tag(const struct ug_storage *storage, uint64_t at)
{
    return storage->tags ? storage->tags[at / 4] : storage->fill;
}

static ug_tag read_tag(struct ug_machine *m, const struct ug_storage *storage, uint64_t at,
                       unsigned size)
{
    if (size == 8 || at % size)
        return ug_join_tags(m, read_tag(m, storage, at, size / 2),
                            read_tag(m, storage, at + size / 2, size / 2), size / 2);
    ug_tag tag = word_tag(storage, at);
    return size == 4 || !tag ? tag : ug_tag_part(m, tag, at % 4, size);
}

static ug_tag with_part(struct ug_machine *m, ug_tag word, unsigned at, unsigned size, ug_tag tag)
{
    if (m->wide) {
        /* The two bytes of a half-word share a tag: nothing smaller is a float. */
        ug_tag other = ug_tag_part(m, word, (at & 2) ^ 2, 2);
        return at & 2 ? ug_join_tags(m, other, tag, 2) : ug_join_tags(m, tag, other, 2);
    }
    uint32_t own = ((1U << size) - 1) << at;
    uint32_t bytes = (word & UG_FRESH_WORD & ~own) | (tag << at & own);
    return bytes ? ((tag ? tag : word) & ~UG_FRESH) | bytes : 0;
}

static void write_tag(struct ug_machine *m, struct ug_storage *storage, uint64_t at, unsigned size,
                      ug_tag tag)
{
    if (size == 8 || at % size) {
        write_tag(m, storage, at, size / 2, ug_tag_part(m, tag, 0, size / 2));
        write_tag(m, storage, at + size / 2, size / 2, ug_tag_part(m, tag, size / 2, size / 2));
        return;
    }
    if (size == 4 && !m->wide)
        tag = ug_tag_part(m, tag, 0, 4);
    if ((tag == word_tag(storage, at) && (size == 4 || !tag)) || !ug_own_tags(m, storage))
        return;
    /* The rest of the word may belong to another block, on another thread. */
    ug_tag *word = &storage->tags[at / 4], old = *word;
    if (size == 4)
        *word = tag;
    else
        while (!__atomic_compare_exchange_n(word, &old, with_part(m, old, at % 4, size, tag), false,
                                            __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            continue;
}

struct ug_cell ug_peek(struct ug_machine *m, const struct ug_storage *storage, uint64_t at,
                       unsigned size)
{
    const uint8_t *bytes = storage->bytes + at;
    struct ug_cell cell = {bytes[0],
                           storage->tags || storage->fill ? read_tag(m, storage, at, size) : 0};
    if (size == 8)
        memcpy(&cell.bits, bytes, 8);
    else if (size == 4)
        memcpy(&cell.bits, bytes, 4);
    else if (size == 2)
        memcpy(&cell.bits, bytes, 2);
    return cell;
}

void ug_poke(struct ug_machine *m, struct ug_storage *storage, uint64_t at, unsigned size,
             struct ug_cell cell)
{
    uint8_t *bytes = storage->bytes + at;
    if (size == 8)
        memcpy(bytes, &cell.bits, 8);
    else if (size == 4)
        memcpy(bytes, &cell.bits, 4);
    else
        memcpy(bytes, &cell.bits, size);
    if (storage->tags || storage->fill || cell.tag)
        write_tag(m, storage, at, size, cell.tag);
}

void ug_fill_tags(struct ug_machine *m, struct ug_storage *storage, uint64_t at, uint64_t size,
                  ug_tag tag)
{
    if (!storage->tags && (tag == storage->fill || size >= storage->size)) {
        storage->fill = tag;
        return;
    }
    uint64_t end = at + size;
    for (; at < end && at % 4; at++)
        write_tag(m, storage, at, 1, tag);
    for (; at < end && end % 4; end--)
        write_tag(m, storage, end - 1, 1, tag);
    ug_tag *tags = ug_own_tags(m, storage);
    for (uint64_t word = at / 4; tags && word < end / 4; word++)
        tags[word] = tag;
}

void ug_note_store(struct ug_machine *m, struct ug_storage *storage, uint64_t at, uint64_t size)
{
    if (!storage->store_sites && storage != &m->warp->stack && !storage->is_shared)
        storage->store_sites = ug_zeroed(m, storage->size / 4, sizeof *storage->store_sites);
    for (uint64_t word = at / 4; storage->store_sites && word < (at + size + 3) / 4; word++)
        storage->store_sites[word] = ug_site_now(m);
}

struct ug_span ug_reach(struct ug_machine *m, uint32_t lane, uint64_t address, uint64_t size,
                        bool writes)
{
    struct ug_region region = ug_resolve(m, address, writes);
    uint64_t offsets[UG_LANES];
    offsets[lane] = address - region.base;
    if (!region.storage || size > region.size || offsets[lane] > region.size - size) {
        ug_report_bad_access(m, lane, address, size, writes);
        return (struct ug_span){0};
    }
    if (m->checks && m->warp->block && !region.stride)
        ug_races_access(m, &region, writes ? UG_WRITE : UG_READ, 1U << lane, offsets, size, 0);
    if (m->keeps_stores && writes)
        ug_note_store(m, region.storage, offsets[lane], size);
    m->writes += writes && !region.stride;
    return (struct ug_span){region.storage, region.start + lane * region.stride + offsets[lane],
                            region};
}

static void copy_tags(struct ug_machine *m, struct ug_span to, struct ug_span from, uint64_t size)
{
    if (!from.storage->tags) {
        ug_fill_tags(m, to.storage, to.at, size, from.storage->fill);
        return;
    }
    uint64_t words = (to.at | from.at) % 4 ? 0 : size / 4;
    bool backwards = to.storage == from.storage && to.at > from.at;
    for (int pass = 0; pass < 2 && ug_own_tags(m, to.storage); pass++) {
        if (pass == backwards) {
            memmove(to.storage->tags + to.at / 4, from.storage->tags + from.at / 4,
                    words * sizeof(ug_tag));
            continue;
        }
        for (uint64_t k = 4 * words; k < size && !m->stopped; k++) {
            uint64_t byte = backwards ? size - 1 - (k - 4 * words) : k;
            write_tag(m, to.storage, to.at + byte, 1, read_tag(m, from.storage, from.at + byte, 1));
            ug_make_room(m);
        }
    }
}

void ug_copy_memory(struct ug_machine *m, uint32_t lane, uint64_t to, uint64_t from, uint64_t size)
{
    struct ug_span source = size ? ug_reach(m, lane, from, size, false) : (struct ug_span){0};
    struct ug_span target = source.storage ? ug_reach(m, lane, to, size, true) : source;
    if (!target.storage)
        return;
    memmove(target.storage->bytes + target.at, source.storage->bytes + source.at, size);
    copy_tags(m, target, source, size);
    /* The line that made a value says more than the one that copied it. */
    const uint32_t *made = source.storage->store_sites;
    for (uint64_t at = 0; made && target.storage->store_sites && at < size; at += 4)
        if (made[(source.at + at) / 4])
            target.storage->store_sites[(target.at + at) / 4] = made[(source.at + at) / 4];
}

void ug_set_memory(struct ug_machine *m, uint32_t lane, uint64_t to, uint8_t byte, uint64_t size)
{
    struct ug_span target = size ? ug_reach(m, lane, to, size, true) : (struct ug_span){0};
    if (!target.storage)
        return;
    memset(target.storage->bytes + target.at, byte, size);
    ug_fill_tags(m, target.storage, target.at, size, 0);
}
