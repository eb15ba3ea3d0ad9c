/* reference/check/report.c: findings in the user's own names, once for each pair of lines. */
#include "reference/check/report.h"

enum { MAX_FINDINGS = 64, MAX_FAULTS = 1 << 14, IS_NOT_COUNTED = UINT32_MAX };

void ug_reports_open(struct ug_machine *m)
{
    m->reports = UG_NEW(&m->arena, struct ug_reports, 1);
    m->reports->last_origin = UG_NEW(&m->arena, uint32_t, m->program->sites.count);
    UG_PUSH(&m->arena, m->reports->origins, (struct ug_origin){0});
    if (m->checks)
        UG_EACH (warning, m->program->warnings)
            ug_finding_copy(&m->run->arena, &m->run->warnings, warning);
}

/* Within a launch, each of these can cause those after it. */
static int rank_of(enum ug_cause cause)
{
    static const enum ug_cause ranks[] = {UG_CAUSE_LAUNCH,        UG_CAUSE_BARRIER,
                                          UG_CAUSE_OUT_OF_BOUNDS, UG_CAUSE_STACK,
                                          UG_CAUSE_RACE,          UG_CAUSE_UNINITIALISED};
    int rank = 0;
    while (rank < (int)UG_COUNT(ranks) && ranks[rank] != cause)
        rank++;
    return rank;
}

/* A read that comes too early, because nothing orders it after the write, is only that race. */
static bool is_side_of_a_race(const struct ug_findings *findings,
                              const struct ug_finding *unwritten)
{
    UG_EACH (race, *findings)
        UG_EACH (note, race->notes)
            if (race->cause == UG_CAUSE_RACE && unwritten->buffer &&
                strcmp(race->buffer, unwritten->buffer) == 0 &&
                note->place.line == unwritten->place.line)
                return true;
    return false;
}

static void drop_consequences(struct ug_machine *m)
{
    struct ug_findings *findings = &m->run->findings;
    size_t kept = 0;
    for (size_t k = 0; k < findings->count; k++)
        if (findings->items[k].cause != UG_CAUSE_UNINITIALISED ||
            !is_side_of_a_race(findings, &findings->items[k]))
            findings->items[kept++] = findings->items[k];
    findings->count = kept;
}

void ug_reports_close(struct ug_machine *m)
{
    struct ug_finding *findings = m->run->findings.items;
    struct ug_tally *tallies = m->reports->tallies.items;
    for (size_t k = 0; k < m->run->findings.count; k++) {
        struct ug_finding finding = findings[k];
        struct ug_tally tally = tallies[k];
        if (tally.repeats)
            ug_finding_note(&m->run->arena, &finding, "again", UG_NOWHERE, "%s%lu more time%s",
                            m->faults > MAX_FAULTS ? "at least " : "", tally.repeats,
                            tally.repeats == 1 ? "" : "s");
        size_t at = k;
        for (; at && tallies[at - 1].launch == tally.launch &&
               rank_of(findings[at - 1].cause) > rank_of(finding.cause);
             at--) {
            findings[at] = findings[at - 1];
            tallies[at] = tallies[at - 1];
        }
        findings[at] = finding;
        tallies[at] = tally;
    }
    drop_consequences(m);
}

bool ug_is_news(struct ug_machine *m, enum ug_cause cause, uint32_t site, uint32_t other_site)
{
    struct ug_reports *reports = m->reports;
    uint32_t key[] = {cause, UG_MIN(site, other_site), UG_MAX(site, other_site)};
    if (memcmp(key, reports->last_key, sizeof key) != 0) {
        uint32_t *number = ug_dictionary_at(&m->arena, &reports->numbers, key, sizeof key);
        bool is_warning = ug_cause_verdict(cause) == UG_PASS, is_first = !*number;
        bool has_room = (is_warning ? m->run->warnings : m->run->findings).count < MAX_FINDINGS;
        if (is_first)
            *number =
                is_warning || !has_room ? IS_NOT_COUNTED : (uint32_t)reports->tallies.count + 1;
        memcpy(reports->last_key, key, sizeof key);
        reports->last_number = *number;
        if (is_first)
            return has_room;
    }
    if (reports->last_number != IS_NOT_COUNTED)
        reports->tallies.items[reports->last_number - 1].repeats++;
    return false;
}

struct ug_finding *ug_outreach(struct ug_machine *m, int reach)
{
    uint32_t number = m->reports->last_number;
    if (number == IS_NOT_COUNTED || m->reports->tallies.items[number - 1].reach >= reach)
        return NULL;
    m->reports->tallies.items[number - 1].reach = reach;
    m->run->findings.items[number - 1].notes.count = 0;
    return &m->run->findings.items[number - 1];
}

struct ug_finding *ug_report(struct ug_machine *m, enum ug_cause cause, uint32_t site,
                             const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = ug_vformat(&m->arena, format, args);
    va_end(args);
    bool is_warning = ug_cause_verdict(cause) == UG_PASS;
    if (!is_warning)
        UG_PUSH(&m->arena, m->reports->tallies,
                (struct ug_tally){.launch = m->run->facts.launches});
    return ug_finding_add(&m->run->arena, is_warning ? &m->run->warnings : &m->run->findings, cause,
                          ug_place_of(m, site), "%s", message);
}

void ug_fault(struct ug_machine *m)
{
    m->faulted = true;
    m->stopped |= !m->warp->block || ++m->faults > MAX_FAULTS;
}

struct ug_thread ug_thread_now(const struct ug_machine *m, uint32_t lane)
{
    return (struct ug_thread){m->warp->block->ordinal, m->warp->index * UG_LANES + lane};
}

void ug_locate_thread(const struct ug_machine *m, struct ug_thread thread, uint32_t block[3],
                      uint32_t index[3])
{
    ug_block_index(m->launch, thread.block, block);
    for (int axis = 0; axis < 3; axis++)
        index[axis] = m->launch->thread_index[axis][thread.index];
}

static const char *coordinates(struct ug_machine *m, const uint32_t at[3], const uint32_t *sizes)
{
    if (at[2] || (sizes && sizes[2] > 1))
        return ug_format(&m->arena, "(%u, %u, %u)", at[0], at[1], at[2]);
    if (at[1] || (sizes && sizes[1] > 1))
        return ug_format(&m->arena, "(%u, %u)", at[0], at[1]);
    return ug_format(&m->arena, "%u", at[0]);
}

const char *ug_name_position(struct ug_machine *m, const uint32_t block[3], const uint32_t index[3])
{
    return ug_format(&m->arena, "block %s, thread %s",
                     coordinates(m, block, m->launch ? m->launch->grid : NULL),
                     coordinates(m, index, m->launch ? m->launch->block : NULL));
}

const char *ug_name_thread(struct ug_machine *m, struct ug_thread thread)
{
    uint32_t block[3], index[3];
    ug_locate_thread(m, thread, block, index);
    return ug_name_position(m, block, index);
}

void ug_blame_lane(struct ug_machine *m, struct ug_finding *finding, uint32_t lane)
{
    if (!m->warp->block)
        return;
    finding->kernel = ug_strdup(&m->run->arena, m->launch->kernel->title);
    ug_locate_thread(m, ug_thread_now(m, lane), finding->block, finding->thread);
    ug_finding_note(&m->run->arena, finding, "in", ug_place_of(m, m->launch->site),
                    "%s, launch %lu", finding->kernel, m->launch->number);
}

const char *ug_name_object(struct ug_machine *m, const struct ug_region *region)
{
    struct ug_place made = ug_place_of(m, region->storage->site);
    if (region->object->name)
        return region->object->name;
    if (region->storage->is_shared || region->stride || !made.file)
        return region->storage->is_shared ? "shared memory"
               : region->stride           ? "a local variable"
                                          : "an allocation";
    return ug_format(&m->arena, "the memory allocated at %s:%d", basename(made.file), made.line);
}

const char *ug_name_cell(struct ug_machine *m, const struct ug_region *region, int64_t offset,
                         unsigned size, struct ug_finding *finding)
{
    const struct ug_object *object = region->object;
    const struct ug_buffer *buffer = region->storage->buffer;
    int64_t step = object->element_size ? object->element_size : size;
    int64_t index = offset >= 0 ? offset / step : (offset + 1) / step - 1;
    if (finding) {
        finding->buffer = ug_strdup(&m->run->arena, ug_name_object(m, region));
        finding->index = index;
    }
    if (!object->name)
        return ug_format(&m->arena, "element %ld of %s", index, ug_name_object(m, region));
    if (!buffer && !offset && object->size == (uint64_t)step)
        return object->name;
    if (!buffer || buffer->shape.count < 2 || index < 0 || (size_t)index >= buffer->count)
        return ug_format(&m->arena, "%s[%ld]", object->name, index);
    const char *subscripts = "";
    for (size_t axis = buffer->shape.count; axis--; index /= (int64_t)buffer->shape.items[axis])
        subscripts =
            ug_format(&m->arena, "[%zu]%s", (size_t)index % buffer->shape.items[axis], subscripts);
    return ug_format(&m->arena, "%s%s", object->name, subscripts);
}
