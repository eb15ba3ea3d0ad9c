/* reference/observe/log.h: what the checkers of a run have found, once for each pair of lines. */
#pragma once
#include "reference/events/events.h"
#include "reference/run/run.h"

struct ug_tally {
    uint64_t repeats, launch;
    int reach; /* of a race: how far apart the threads in its finding are */
};

struct ug_log {
    const struct ug_now *now;
    const struct ug_run_options *options;
    struct ug_run *run;
    struct ug_arena arena;             /* lasts as long as the checkers */
    struct ug_dictionary numbers;      /* by cause and lines: in `tallies`, from 1 */
    UG_LIST(struct ug_tally) tallies;  /* in the order of the run's findings */
    uint32_t last_key[3], last_number; /* most reports repeat the one before */
};

/* A listener that reports to the log. Its `self` is `size` zeroed bytes that start with a pointer
 * to the log; with a size of 0, it is the log. */
struct ug_checker {
    bool (*is_wanted)(const struct ug_run_options *options); /* NULL for every run */
    size_t size;
    struct ug_listener hears;
    const struct ug_follower *follows;
};

static inline bool ug_is_checked(const struct ug_run_options *options)
{
    return options->check && options->system == UG_SYSTEM_IEEE;
}

/* True the first time for this cause and pair of lines; later times are counted. */
bool ug_is_news(struct ug_log *log, enum ug_cause cause, uint32_t site, uint32_t other_site);
/* The finding that ug_is_news has just asked for. */
UG_PRINTF(4, 5)
struct ug_finding *ug_report(struct ug_log *log, enum ug_cause cause, uint32_t site,
                             const char *format, ...);
/* Moves the latest finding back to where it would be, had it been reported after `count` findings
 * and `launch` launches. Only for the end of a run: ug_is_news then counts repeats wrongly. */
void ug_backdate(struct ug_log *log, size_t count, uint64_t launch);
/* After ug_is_news was false: the earlier finding, emptied for rewriting, if its reach was less. */
struct ug_finding *ug_outreach(struct ug_log *log, int reach);
/* Says, once a line, that the run's verdict rests on something that was not checked. */
void ug_report_assumption(struct ug_log *log, uint32_t site, const char *message);
/* Ranks the findings, and adds how often each happened. */
void ug_log_close(struct ug_log *log);

/* What a checker keeps for each area, or each slot of a block. It is NULL until it is set. */
struct ug_kept {
    void **items;
    size_t count, capacity;
};

static inline void **ug_kept_at(struct ug_log *log, struct ug_kept *kept, uint32_t id)
{
    while (kept->count <= id)
        UG_PUSH(&log->arena, *kept, NULL);
    return &kept->items[id];
}
