#include "reference/observe/log.h"

enum { MAX_FINDINGS = 64, IS_NOT_COUNTED = UINT32_MAX };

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

static void drop_consequences(struct ug_log *log)
{
    struct ug_findings *findings = &log->run->findings;
    size_t kept = 0;
    for (size_t k = 0; k < findings->count; k++)
        if (findings->items[k].cause != UG_CAUSE_UNINITIALISED ||
            !is_side_of_a_race(findings, &findings->items[k]))
            findings->items[kept++] = findings->items[k];
    findings->count = kept;
}

/* A result keeps one finding for each cause and line, and that should be the one that is hardest to
 * mend. */
static void put_widest_first(struct ug_log *log)
{
    struct ug_finding *findings = log->run->findings.items;
    struct ug_tally *tallies = log->tallies.items;
    for (size_t k = 0; k < log->run->findings.count; k++)
        for (size_t later = k + 1; later < log->run->findings.count; later++) {
            struct ug_finding finding = findings[later];
            struct ug_tally tally = tallies[later];
            if (tally.reach <= tallies[k].reach || tally.launch != tallies[k].launch ||
                finding.cause != findings[k].cause ||
                !ug_same_place(finding.place, findings[k].place))
                continue;
            findings[later] = findings[k];
            tallies[later] = tallies[k];
            findings[k] = finding;
            tallies[k] = tally;
        }
}

void ug_log_close(struct ug_log *log)
{
    put_widest_first(log);
    struct ug_finding *findings = log->run->findings.items;
    struct ug_tally *tallies = log->tallies.items;
    for (size_t k = 0; k < log->run->findings.count; k++) {
        struct ug_finding finding = findings[k];
        struct ug_tally tally = tallies[k];
        if (tally.repeats)
            ug_finding_note(&log->run->arena, &finding, "again", UG_NOWHERE, "%s%lu more time%s",
                            log->now->status->faults > UG_MAX_FAULTS ? "at least " : "",
                            tally.repeats, tally.repeats == 1 ? "" : "s");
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
    drop_consequences(log);
    ug_arena_free(&log->arena);
}

bool ug_is_news(struct ug_log *log, enum ug_cause cause, uint32_t site, uint32_t other_site)
{
    uint32_t key[] = {cause, UG_MIN(site, other_site), UG_MAX(site, other_site)};
    if (memcmp(key, log->last_key, sizeof key) != 0) {
        uint32_t *number = ug_dictionary_at(&log->arena, &log->numbers, key, sizeof key);
        bool is_warning = ug_cause_verdict(cause) == UG_PASS, is_first = !*number;
        bool has_room = (is_warning ? log->run->warnings : log->run->findings).count < MAX_FINDINGS;
        if (is_first)
            *number = is_warning || !has_room ? IS_NOT_COUNTED : (uint32_t)log->tallies.count + 1;
        memcpy(log->last_key, key, sizeof key);
        log->last_number = *number;
        if (is_first)
            return has_room;
    }
    if (log->last_number != IS_NOT_COUNTED)
        log->tallies.items[log->last_number - 1].repeats++;
    return false;
}

struct ug_finding *ug_outreach(struct ug_log *log, int reach)
{
    uint32_t number = log->last_number;
    if (number == IS_NOT_COUNTED || log->tallies.items[number - 1].reach >= reach)
        return NULL;
    log->tallies.items[number - 1].reach = reach;
    log->run->findings.items[number - 1].notes.count = 0;
    return &log->run->findings.items[number - 1];
}

struct ug_finding *ug_report(struct ug_log *log, enum ug_cause cause, uint32_t site,
                             const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = ug_vformat(&log->arena, format, args);
    va_end(args);
    bool is_warning = ug_cause_verdict(cause) == UG_PASS;
    if (!is_warning)
        UG_PUSH(&log->arena, log->tallies, (struct ug_tally){.launch = log->run->facts.launches});
    return ug_finding_add(&log->run->arena, is_warning ? &log->run->warnings : &log->run->findings,
                          cause, ug_place_of(log->now, site), "%s", message);
}

void ug_backdate(struct ug_log *log, size_t count, uint64_t launch)
{
    struct ug_finding *findings = log->run->findings.items;
    struct ug_tally *tallies = log->tallies.items;
    size_t last = log->tallies.count - 1;
    struct ug_finding finding = findings[last];
    memmove(findings + count + 1, findings + count, (last - count) * sizeof *findings);
    memmove(tallies + count + 1, tallies + count, (last - count) * sizeof *tallies);
    findings[count] = finding;
    tallies[count] = (struct ug_tally){.launch = launch};
}

void ug_report_assumption(struct ug_log *log, uint32_t site, const char *message)
{
    if (ug_is_news(log, UG_CAUSE_COVERAGE, site, site))
        ug_report(log, UG_CAUSE_COVERAGE, site, "%s", message);
}
