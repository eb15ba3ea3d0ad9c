/* tests/reference/data/kernels.h: the kernels of kernels.cu, which the param `which` chooses from.
 */
#pragma once

// clang-format off
#define KERNELS(X) \
    X(neighbour) X(neighbour_after_syncwarp) X(neighbour_after_half_syncs) X(neighbour_after_barrier) \
    X(overwrite_after_reads) X(overwrite_after_own_sync) X(count_atomically) X(count_and_peek) X(count_by_block_scope) \
    X(last_block_sums) X(lock) X(same_value) X(same_value_then_read) X(adjacent_bytes) X(swap_loop) X(wait_for_last_block) \
    X(overrun_global) X(overrun_shared) X(overrun_dynamic) X(overrun_local) X(misaligned) \
    X(unset_variable) X(unset_shared) X(unset_index) X(padding_and_bit_fields) X(shuffle_from_absent) X(write_even) \
    X(split_barrier) X(early_exit) X(absent_lanes) X(endless_loop) X(endless_wait) X(endless_barriers) X(recursion) X(promotion) X(texture_query) \
    X(third_by_route) X(third_by_bits) X(tenth) X(long_sum) X(tiny_addends) X(bytes_and_halves) X(sentinel) X(same_binade)
// clang-format on

#define KERNEL_NUMBER(name) KERNEL_##name,
enum kernel { KERNELS(KERNEL_NUMBER) KERNEL_USE_AFTER_FREE, KERNEL_HOST_POINTER };
