/* reference/exec/machine.h: the state of one run.
 *
 * The host is a warp of one lane. A tag means "wide value" in a double or MPFR run, and "unwritten
 * bytes" in a checked run; a plain IEEE run has none. */
#pragma once
#include "reference/number/ieee.h"
#include "reference/number/wide.h"

enum { UG_BARRIERS = 16 };

enum ug_owner { UG_ON_HOST = 1, UG_ON_DEVICE = 2, UG_ANYWHERE = 3 };

/* The bytes of one allocation, shared variable, or warp's stacks. */
struct ug_storage {
    uint8_t *bytes;
    ug_tag *tags;           /* one for each four bytes; NULL while all are `fill` */
    uint64_t size;          /* 0 once freed */
    uint64_t writable_size; /* 0 while the bytes are borrowed from the job or the program */
    ug_tag fill;
    uint8_t owner;
    bool is_borrowed, is_freed, is_shared, is_constant;
    bool is_reserved; /* cooperative groups' own shared memory, which is not checked */
    struct ug_object object;
    const struct ug_buffer *buffer;
    uint32_t site; /* where it was allocated */
    struct ug_shadow *shadow;
    uint32_t *store_sites; /* for each four bytes, where a run keeps them */
};

/* The object that an address came from. Lane l's bytes start at start + l * stride. */
struct ug_region {
    struct ug_storage *storage;
    const struct ug_object *object;
    uint64_t base, size, start, stride;
};

struct ug_frame {
    struct ug_registers file;
    uint32_t lanes; /* those that have not returned */
    const struct ug_function *function;
    struct ug_frame *caller; /* or, once unused, the next spare frame */
    const struct ug_insn *call;
    uint32_t site; /* the user's line that library code runs for */
    uint32_t depth;
    uint64_t stack_start, device_stack;
};

enum ug_group_state { UG_READY, UG_YIELDED, UG_AWAITS_LANES, UG_AWAITS_BLOCK };

/* Lanes that are at the same instruction of the same call. */
struct ug_group {
    struct ug_frame *frame;
    const struct ug_insn *pc;
    uint32_t mask;
    enum ug_group_state state;
};

struct ug_warp {
    struct ug_group groups[UG_LANES];
    uint32_t group_count, width, live, index;
    struct ug_block *block; /* NULL for the host */
    struct ug_storage stack;
    uint64_t stack_stride;
    uint64_t steps, pause_at, lane_steps[UG_LANES];
    bool polled; /* it read memory that another thread may be about to change */
    uint32_t idle_polls, polls;
    uint64_t seen_writes;
    struct ug_warp_order *order;
};

struct ug_block {
    struct ug_warp warps[32];
    uint32_t warp_count, index[3];
    uint64_t ordinal;          /* blocks are numbered in the order that they start */
    struct ug_storage *shared; /* by variable, made on first use */
    bool *shared_in_use;
    uint32_t arrived[UG_BARRIERS];
    uint64_t barriers_passed, watched_state;
    struct ug_block_order *order;
    struct ug_block *next;
};

struct ug_launch {
    const struct ug_function *kernel;
    uint32_t grid[3], block[3], threads, dynamic_shared;
    uint64_t opted_shared; /* the dynamic shared memory that the kernel has opted into */
    uint64_t params;       /* their address */
    uint64_t workspace;    /* of a cooperative launch, for its grid's barrier; or 0 */
    uint32_t site;
    uint64_t number, block_count;
    uint64_t *sequence; /* each ordinal's block; NULL in the natural order */
    uint16_t thread_index[3][1024];
};

/* A launch whose arguments the host is still storing. */
struct ug_pending_launch {
    const struct ug_function *kernel;
    uint32_t grid[3], block[3], shared;
    uint64_t params, workspace;
};

struct ug_alloca {
    const struct ug_frame *frame;
    uint64_t address;
};

struct ug_machine {
    const struct ug_program *program;
    const struct ug_job *job;
    const struct ug_run_options *options;
    struct ug_run *run;
    struct ug_error *err;
    struct ug_arena arena;
    struct ug_wide *wide; /* NULL in IEEE */
    struct ug_ieee ieee;
    bool checks, keeps_stores;
    /* By ug_insn.fast, the interpreter's case in this run: with plain sources, and with tagged. */
    uint8_t cases[2][256];

    /* Where the instruction being executed is. */
    struct ug_warp *warp;
    struct ug_frame *frame;
    const struct ug_insn *insn;

    bool failed;  /* `err` is set */
    bool stopped; /* no more instructions run */
    bool faulted; /* the run ends with this launch */
    bool patient; /* warps do not yield */
    uint64_t faults, writes, stack_limit, deepest_stack, random;

    UG_LIST(struct ug_storage) allocations;
    size_t next_reuse;
    uint64_t allocated_bytes, frame_bytes;
    UG_LIST(struct ug_frame *) frames; /* all of them */
    struct ug_frame **spare_frames;    /* by function, then host or device */
    UG_LIST(struct ug_alloca) allocas;
    struct ug_warp host;
    struct ug_launch *launch;
    UG_LIST(struct ug_block *) blocks; /* all of them */
    struct ug_block *spare_blocks;
    uint64_t *shared_limits;          /* by kernel: dynamic shared memory that it has opted into */
    const struct ug_extern **externs; /* by function */
    struct ug_libc *libc;
    UG_LIST(struct ug_pending_launch) pending_launches;
    struct ug_races *races;
    struct ug_reports *reports;
    struct ug_crew *crew;
    bool is_worker, needs_one_thread;
};

static inline struct ug_cell ug_get(const struct ug_frame *frame, uint32_t reg, uint32_t lane)
{
    return ug_cell_at(&frame->file, reg, lane);
}

static inline void ug_set(struct ug_frame *frame, uint32_t reg, uint32_t lane, struct ug_cell cell)
{
    ug_set_cell(&frame->file, reg, lane, cell);
}

static inline uint32_t ug_site(const struct ug_frame *frame, const struct ug_insn *insn)
{
    return insn->site ? insn->site : frame->site;
}

static inline uint32_t ug_site_now(const struct ug_machine *m)
{
    return m->insn ? ug_site(m->frame, m->insn) : 0;
}

static inline struct ug_place ug_place_of(const struct ug_machine *m, uint32_t site)
{
    return m->program->sites.items[site];
}

void ug_open_machine(struct ug_machine *m, const struct ug_program *program,
                     const struct ug_job *job, const struct ug_run_options *options,
                     struct ug_run *run, struct ug_error *err);
/* Ends the run with an error at the present instruction. */
UG_PRINTF(3, 4) void ug_give_up(struct ug_machine *m, enum ug_cause cause, const char *format, ...);
uint64_t ug_random_below(struct ug_machine *m, uint64_t limit);

/* interpret.c: runs a group until it reaches `stop`, should pause, or is at an instruction that
 * needs the scheduler. It is true in that last case. */
bool ug_interpret(struct ug_machine *m, struct ug_group *group, const struct ug_insn *stop);
/* step.c: any instruction that leaves its lanes together, a lane at a time. */
void ug_step(struct ug_machine *m, uint32_t mask);
struct ug_cell ug_float_step(struct ug_machine *m, const struct ug_insn *insn, uint32_t lane,
                             struct ug_cell x[3]);
/* How two integers compare, where wide values settle what equal bits cannot. */
int ug_integer_outcome(struct ug_machine *m, enum ug_type type, struct ug_cell a, struct ug_cell b);

/* frame.c. NULL if the run had to stop. */
struct ug_frame *ug_push_frame(struct ug_machine *m, const struct ug_function *function,
                               struct ug_frame *caller, uint32_t lanes);
void ug_leave_frame(struct ug_machine *m, struct ug_frame *frame, uint32_t lanes);

/* warp.c */
enum ug_progress { UG_FINISHED, UG_BLOCKED, UG_GAVE_WAY };
void ug_start_warp(struct ug_machine *m, struct ug_warp *warp, const struct ug_function *kernel,
                   uint32_t lanes, uint64_t params);
enum ug_progress ug_run_warp(struct ug_machine *m, struct ug_warp *warp);

/* collective.c: does the group's shuffle, vote or sync if all its members have arrived. Members at
 * other instructions count only if `anywhere`. */
bool ug_try_collective(struct ug_machine *m, struct ug_group *group, bool anywhere);

/* block.c and grid.c */
struct ug_block *ug_start_block(struct ug_machine *m, uint64_t ordinal);
enum ug_progress ug_run_block(struct ug_machine *m, struct ug_block *block);
void ug_block_index(const struct ug_launch *launch, uint64_t ordinal, uint32_t index[3]);
void ug_run_blocks(struct ug_machine *m, uint64_t next, uint64_t end);
void ug_run_grid(struct ug_machine *m, struct ug_launch *launch);

/* outputs.c. `slots` holds the buffers' addresses. */
void ug_read_outputs(struct ug_machine *m, uint64_t slots);
