/* reference/run/sighting.h: a launch or a call of a watched run, with all that it was given. */
#pragma once
#include "base/stream.h"
#include "base/text.h"
#include "base/type.h"

/* What is known of one byte. */
enum {
    UG_BYTE_WAS_SET = 1, /* before; on the host, every byte counts as set */
    UG_BYTE_READ = 2,    /* as it was before */
    UG_BYTE_WRITTEN = 4,
    UG_BYTE_IS_SET = 8, /* after */
};

/* An allocation, a block of the heap, or a variable. */
struct ug_seen_memory {
    const char *name; /* the user's; may be NULL */
    uint64_t address, size;
    uint8_t *before, *after, *uses;
    bool is_variable;
    bool is_as_compiled; /* a variable that still had its first value */
};

struct ug_seen_memories {
    struct ug_seen_memory *items;
    size_t count, capacity;
};

struct ug_seen_argument {
    const uint8_t *bytes;
    uint32_t size;
};

/* The first of one kernel. */
struct ug_seen_launch {
    const char *name, *symbol;
    struct ug_place place;
    uint64_t number, count; /* among all launches, from 1; how many this kernel had */
    uint32_t grid[3], block[3], shared;
    uint64_t stack;
    UG_LIST(struct ug_seen_argument) arguments;
    struct ug_seen_memories memory; /* what they point into, and the variables that it used */
    bool is_too_large;              /* so nothing of its memory was kept */
    bool is_whole;                  /* it ran to its end, with no fault */
    bool is_cooperative;
    bool reaches_more; /* memory that no argument points into */
    bool takes_turns;  /* it uses what an atomic returns */
};

/* The first calls of one host function: as many as use the same memory, and need nothing of each
 * other. */
struct ug_seen_calls {
    const char *name, *symbol;
    uint64_t count, kept;
    uint32_t declared_arity, arity; /* the second with members in place of their structs */
    enum ug_type *types;            /* UG_TYPE_COUNT for what is no number */
    UG_LIST(uint64_t) arguments;    /* call by call */
    enum ug_type result_type;
    uint64_t result; /* of the first */
    struct ug_seen_memories memory;
    bool launches;      /* it is the port's, then */
    bool reads_globals; /* that the program had changed */
};

/* A number or pointer within a struct that a watched function is given, or is given the address of.
 * It is recorded as an argument, in the struct's place. */
struct ug_watched_member {
    const char *function;
    uint32_t arity, argument, offset;
    enum ug_type type; /* UG_TYPE_COUNT for a pointer */
};

struct ug_sightings {
    UG_LIST(struct ug_seen_launch) launches;
    UG_LIST(struct ug_seen_calls) calls;
};

void ug_transfer_sightings(struct ug_stream *stream, struct ug_sightings *sightings);

/* The one that the address lies in, or just after; or NULL. */
struct ug_seen_memory *ug_seen_at(struct ug_seen_memories memory, uint64_t address);
