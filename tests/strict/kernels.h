/* tests/strict/kernels.h: the kernels of kernels.cu, which the param `which` chooses from. */
#pragma once

// clang-format off
#define KERNELS(X) \
    X(lock) X(relay) X(flag) X(volatile_flag) \
    X(busy_waiter) X(delay) X(lockstep) X(two_flags) X(overwritten_flag) X(one_lane_sees) \
    X(tickets) X(three_readers) X(named_barriers) X(producer) X(barrier_counts) X(masks) X(read_only) \
    X(async_wait) X(async_barrier) X(async_alignment) X(pair_atomic) X(vector_atomic) X(local_vector) \
    X(shared_layout) X(shared_after_own) X(shared_aligned_by_hand) X(matrix_rows) X(fragment) X(spaces) \
    X(heap) X(large_locals) X(time_loop) X(swap_loop) X(stack_array) X(script)
// clang-format on

#define KERNEL_NUMBER(name) KERNEL_##name,
enum kernel { KERNELS(KERNEL_NUMBER) };

enum fence { NO_FENCE, BLOCK_FENCE, DEVICE_FENCE };
/* Packs two small numbers into `v`. */
#define BOTH(first, second) ((first) | (second) << 8)

/* The kernel `script` has two blocks of three warps, whose lanes 0 and 1 are its actors. It finds
 * `v` steps in k, and its flags after them. */
enum { ACTORS_A_WARP = 2, ACTORS_A_BLOCK = 6, ACTORS = 12, MAX_STEPS = 128 };
enum action { READ, WRITE, FENCE, SIGNAL, WAIT, SYNC_BLOCK, SYNC_WARPS, SYNC_WARP, SYNC_LANES };

struct script_step {
    int action, actors, argument; /* as bits; a cell, a kind of fence, a flag or a barrier */
};
