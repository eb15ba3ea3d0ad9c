/* reference/check/report.h: what a run has reported so far. */
#pragma once
#include "reference/check/check.h"

/* A read that met unwritten bytes. */
struct ug_origin {
    enum { UG_FROM_MEMORY, UG_FROM_LOCAL, UG_FROM_REGISTER, UG_FROM_SHUFFLE } kind;
    uint32_t site, allocated_at;
    bool is_shared;
    const struct ug_buffer *buffer;
    struct ug_object object;
    uint64_t offset; /* or the lane that a shuffle read */
    unsigned size;
    uint32_t block[3], thread[3];
    const char *kernel;
};

struct ug_tally {
    uint64_t repeats, launch;
    int reach; /* of a race: how far apart the threads in its finding are */
};

struct ug_reports {
    struct ug_dictionary numbers;      /* by cause and lines: in `tallies`, from 1 */
    UG_LIST(struct ug_tally) tallies;  /* in the order of the run's findings */
    uint32_t last_key[3], last_number; /* most reports repeat the one before */
    UG_LIST(struct ug_origin) origins;
    uint32_t *last_origin; /* by site */
};

/* After ug_is_news was false: the earlier finding, emptied for rewriting, if its reach was less. */
struct ug_finding *ug_outreach(struct ug_machine *m, int reach);
void ug_locate_thread(const struct ug_machine *m, struct ug_thread thread, uint32_t block[3],
                      uint32_t index[3]);
const char *ug_name_position(struct ug_machine *m, const uint32_t block[3],
                             const uint32_t index[3]);
