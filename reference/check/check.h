/* reference/check/check.h: the checkers, which the executor tells what happens. */
#pragma once
#include "reference/exec/memory.h"

/* report.c */
struct ug_thread {
    uint64_t block; /* its ordinal */
    uint32_t index; /* within the block */
};

void ug_reports_open(struct ug_machine *m);
/* Ranks the findings, and adds how often each happened. */
void ug_reports_close(struct ug_machine *m);
/* True the first time for this cause and pair of lines; later times are counted. */
bool ug_is_news(struct ug_machine *m, enum ug_cause cause, uint32_t site, uint32_t other_site);
/* The finding that ug_is_news has just asked for. */
UG_PRINTF(4, 5)
struct ug_finding *ug_report(struct ug_machine *m, enum ug_cause cause, uint32_t site,
                             const char *format, ...);
struct ug_thread ug_thread_now(const struct ug_machine *m, uint32_t lane);
/* "block 3, thread 17" */
const char *ug_name_thread(struct ug_machine *m, struct ug_thread thread);
/* Notes the present kernel and launch, with the given lane as the thread at fault. */
void ug_blame_lane(struct ug_machine *m, struct ug_finding *finding, uint32_t lane);
/* "u[256]", for a byte offset that may lie outside the object. */
const char *ug_name_cell(struct ug_machine *m, const struct ug_region *region, int64_t offset,
                         unsigned size, struct ug_finding *finding);
const char *ug_name_object(struct ug_machine *m, const struct ug_region *region);
/* The run goes on to the end of this launch, to see what else is wrong in it. */
void ug_fault(struct ug_machine *m);

/* bounds.c */
void ug_report_bad_access(struct ug_machine *m, uint32_t lane, uint64_t address, uint64_t size,
                          bool writes);

/* unwritten.c. In a checked run a tag is a mask of unwritten bytes, and above it the number of the
 * read that first met them, or 0 if none has yet. */
enum { UG_FRESH_WORD = 0xf, UG_FRESH = 0xff, UG_ORIGIN_SHIFT = 8 };
ug_tag ug_unwritten_read(struct ug_machine *m, uint32_t lane, ug_tag tag,
                         const struct ug_region *region, uint64_t offset, unsigned size);
ug_tag ug_unwritten_shuffle(struct ug_machine *m, uint32_t lane, uint32_t from);
/* The tag of a value that the present instruction uses. */
ug_tag ug_unwritten_use(struct ug_machine *m, uint32_t lane, ug_tag tag);
/* The tag of what the present instruction computes from these sources. */
ug_tag ug_unwritten_result(struct ug_machine *m, uint32_t lane, const struct ug_cell *x,
                           size_t count);
/* `effect` completes "... and then ": "decides a branch". */
void ug_report_unwritten(struct ug_machine *m, uint32_t lane, ug_tag tag, const char *effect);
/* For a use outside any instruction, ask this first. */
bool ug_unwritten_is_news(struct ug_machine *m, ug_tag tag);

/* race.c and order.c */
void ug_races_begin_launch(struct ug_machine *m);
void ug_races_end_launch(struct ug_machine *m);
void ug_races_begin_block(struct ug_machine *m, struct ug_block *block);
/* `unchanged` has the lanes that wrote what was there already. */
void ug_races_access(struct ug_machine *m, const struct ug_region *region, enum ug_access kind,
                     uint32_t mask, const uint64_t offsets[], uint64_t size, uint32_t unchanged);
void ug_races_barrier(struct ug_machine *m, struct ug_block *block);
void ug_races_warp_sync(struct ug_machine *m, uint32_t members);
void ug_races_fence(struct ug_machine *m, uint32_t mask);
/* An atomic access publishes what its thread has fenced, and sees what others have published. */
void ug_races_hand_off(struct ug_machine *m, uint32_t lane, uint64_t address, bool reads,
                       bool writes);
void ug_shadow_free(struct ug_shadow *shadow);

/* control.c */
void ug_report_split_barrier(struct ug_machine *m, const struct ug_warp *first_warp,
                             const struct ug_group *first, struct ug_warp *warp,
                             const struct ug_group *other);
void ug_report_skipped_barrier(struct ug_machine *m, const struct ug_group *group, uint32_t absent);
void ug_report_deadlock(struct ug_machine *m, struct ug_block *block);
void ug_report_outsider(struct ug_machine *m, uint32_t lane, uint32_t members);
void ug_report_hang(struct ug_machine *m, const struct ug_group *group, uint32_t lane,
                    bool is_proven);
/* The program stopped itself: a failed assert, a trap, or exit(). */
void ug_report_abort(struct ug_machine *m, uint32_t lane, const char *what);

/* cycle.c: call after each barrier, with one of its warps as the present one. */
void ug_watch_for_cycle(struct ug_machine *m, struct ug_block *block);

/* launch.c: false if a device would refuse it. */
bool ug_launch_is_legal(struct ug_machine *m, const struct ug_launch *launch);
/* stack.c: false if the recursion is too deep to follow. */
bool ug_stack_allows(struct ug_machine *m, const struct ug_frame *frame);
