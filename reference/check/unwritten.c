/* reference/check/unwritten.c: follows data that nothing wrote. Reading it is no fault, since
 * structs are copied with their padding; letting it reach an output, address or branch is. */
#include "reference/check/report.h"

/* Beyond this many, reads on one line share the record of the last. */
enum { MAX_ORIGINS = 1 << 17 };

static ug_tag add_origin(struct ug_machine *m, uint32_t lane, struct ug_origin origin)
{
    struct ug_reports *reports = m->reports;
    uint32_t *last = &reports->last_origin[origin.site = ug_site_now(m)];
    if (*last && reports->origins.count >= MAX_ORIGINS)
        return *last << UG_ORIGIN_SHIFT;
    if (m->warp->block) {
        origin.kernel = m->launch->kernel->title;
        ug_locate_thread(m, ug_thread_now(m, lane), origin.block, origin.thread);
    }
    *last = (uint32_t)reports->origins.count;
    UG_PUSH(&m->arena, reports->origins, origin);
    return *last << UG_ORIGIN_SHIFT;
}

ug_tag ug_unwritten_read(struct ug_machine *m, uint32_t lane, ug_tag tag,
                         const struct ug_region *region, uint64_t offset, unsigned size)
{
    if (tag >> UG_ORIGIN_SHIFT)
        return tag;
    return tag |
           add_origin(m, lane,
                      (struct ug_origin){.kind = region->stride ? UG_FROM_LOCAL : UG_FROM_MEMORY,
                                         .object = *region->object,
                                         .buffer = region->storage->buffer,
                                         .is_shared = region->storage->is_shared,
                                         .allocated_at = region->storage->site,
                                         .offset = offset,
                                         .size = size});
}

ug_tag ug_unwritten_shuffle(struct ug_machine *m, uint32_t lane, uint32_t from)
{
    return UG_FRESH |
           add_origin(m, lane, (struct ug_origin){.kind = UG_FROM_SHUFFLE, .offset = from});
}

ug_tag ug_unwritten_use(struct ug_machine *m, uint32_t lane, ug_tag tag)
{
    return tag >> UG_ORIGIN_SHIFT
               ? tag
               : tag | add_origin(m, lane, (struct ug_origin){.kind = UG_FROM_REGISTER});
}

/* The bytes of x[k] that the other operand cannot override. Bit fields are set by clearing their
 * bits first, so a mask that clears some of a byte counts as writing it. */
static uint32_t bytes_that_survive(const struct ug_insn *insn, const struct ug_cell *x, size_t k)
{
    unsigned size = ug_types[insn->type].size;
    uint32_t bytes = x[k].tag & UG_FRESH, all = (1U << size) - 1;
    struct ug_cell other = x[!k];
    if (insn->op == UG_OP_SHL || insn->op == UG_OP_SHR) {
        if (k || x[1].bits >= 64 || (insn->op == UG_OP_SHR && ug_types[insn->type].is_signed))
            return all;
        uint32_t whole = x[1].bits / 8, spill = x[1].bits % 8 != 0;
        return all &
               (insn->op == UG_OP_SHL ? bytes << whole | bytes << (whole + spill)
                                      : (bytes & all) >> whole | (bytes & all) >> (whole + spill));
    }
    if (insn->op == UG_OP_MUL && !other.tag && !other.bits)
        return 0;
    if (insn->op < UG_OP_AND || insn->op > UG_OP_XOR)
        return UG_FRESH;
    bool clears_field = other.bits >> (8 * size - 1);
    for (unsigned at = 0; at < size && !other.tag; at++) {
        uint8_t byte = other.bits >> 8 * at;
        bool overrides =
            insn->op == UG_OP_AND
                ? !byte || (clears_field && byte != 0xff && other.bits != 1ULL << (8 * size - 1))
                : insn->op == UG_OP_OR && (byte == 0xff || (size == 1 && byte));
        bytes &= ~((uint32_t)overrides << at);
    }
    return bytes & all;
}

ug_tag ug_unwritten_result(struct ug_machine *m, uint32_t lane, const struct ug_cell *x,
                           size_t count)
{
    ug_tag result = 0;
    for (size_t k = 0; k < count; k++) {
        uint32_t bytes = !x[k].tag ? 0
                         : m->insn->op < UG_OP_FUNNEL && count == 2
                             ? bytes_that_survive(m->insn, x, k)
                             : UG_FRESH;
        if (bytes)
            result = (result ? result : ug_unwritten_use(m, lane, x[k].tag) & ~UG_FRESH) | bytes;
    }
    return result;
}

bool ug_unwritten_is_news(struct ug_machine *m, ug_tag tag)
{
    uint32_t site = m->reports->origins.items[tag >> UG_ORIGIN_SHIFT].site;
    return !m->faulted && ug_is_news(m, UG_CAUSE_UNINITIALISED, site, site);
}

static struct ug_finding *describe(struct ug_machine *m, const struct ug_origin *origin,
                                   const char *effect)
{
    struct ug_finding named = {0}, *finding;
    if (origin->kind == UG_FROM_SHUFFLE) {
        finding = ug_report(m, UG_CAUSE_UNINITIALISED, origin->site,
                            "this shuffle reads lane %lu, which takes no part in it, and the "
                            "undefined value then %s",
                            origin->offset, effect);
        finding->hint =
            "let every lane of the warp reach the shuffle, with a neutral value if it has no work";
        return finding;
    }
    if (origin->kind == UG_FROM_REGISTER) {
        finding =
            ug_report(m, UG_CAUSE_UNINITIALISED, origin->site,
                      "a variable is used here before it is set, and the value then %s", effect);
        finding->hint = "give it a value where it is declared";
        return finding;
    }
    struct ug_storage storage = {
        .is_shared = origin->is_shared, .buffer = origin->buffer, .site = origin->allocated_at};
    struct ug_region region = {&storage, &origin->object, .stride = origin->kind == UG_FROM_LOCAL};
    finding =
        ug_report(m, UG_CAUSE_UNINITIALISED, origin->site,
                  "%s is read before anything writes it, and the value then %s",
                  ug_name_cell(m, &region, (int64_t)origin->offset, origin->size, &named), effect);
    finding->buffer = named.buffer;
    finding->index = named.index;
    finding->hint = origin->is_shared ? "shared memory starts with garbage: write every element "
                                        "that is read, then __syncthreads()"
                    : region.stride
                        ? "locals start with garbage: give it a value where it is declared"
                        : "fresh memory is not cleared: set it first, with cudaMemset or a `fill`";
    return finding;
}

void ug_report_unwritten(struct ug_machine *m, uint32_t lane, ug_tag tag, const char *effect)
{
    tag = ug_unwritten_use(m, lane, tag);
    if (m->insn && !ug_unwritten_is_news(m, tag))
        return;
    const struct ug_origin *origin = &m->reports->origins.items[tag >> UG_ORIGIN_SHIFT];
    struct ug_finding *finding = describe(m, origin, effect);
    if (origin->kernel) {
        finding->kernel = ug_strdup(&m->run->arena, origin->kernel);
        memcpy(finding->block, origin->block, sizeof origin->block);
        memcpy(finding->thread, origin->thread, sizeof origin->thread);
        ug_finding_note(&m->run->arena, finding, "read", finding->place, "%s of %s",
                        ug_name_position(m, origin->block, origin->thread), origin->kernel);
    }
    if (m->insn && ug_site_now(m) != origin->site)
        ug_finding_note(&m->run->arena, finding, "used", ug_place_of(m, ug_site_now(m)), "it %s",
                        effect);
}
