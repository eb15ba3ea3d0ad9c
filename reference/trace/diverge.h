/* reference/trace/diverge.h: where the port's dataflow parts from the original's. */
#pragma once
#include "reference/trace/repair.h"

struct ug_suspect {
    struct ug_place place;
    const char *text;
    bool proven; /* a change here closes the gap */
    bool in_original;
};

struct ug_suspects {
    struct ug_suspect *items;
    size_t count, capacity;
};

/* Each list has the likeliest line first. */
struct ug_divergence {
    struct ug_suspects repairs, port, original;
    bool has_sign_slip; /* the first repair is one */
    bool never_parts;   /* the port is known to make no value of its own from shared ones */
    bool reads_alike;   /* the first probe is known to have the same inputs on both sides */
    /* How the inputs of the first probe differ, in the buffer `misread`: "reads a[32]; the original
     * reads a[33]". Both are NULL if they do not. */
    const char *reads, *misread;
};

/* Both runs are exact. Either may lack its tape, and `original` may be NULL: less is then found.
 * The first probe is a wrong one. */
struct ug_divergence ug_find_divergence(struct ug_arena *arena, const struct ug_job *job,
                                        const struct ug_run *port, const struct ug_run *original,
                                        const struct ug_probe *probes, size_t count);
