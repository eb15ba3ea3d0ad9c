// Kernels that keep or break one of CUDA's rules, as `v` says. A word in square brackets names a
// line.
#include <cuda_fp16.h>
#include <mma.h>

#include "kernels.h"

#define KERNEL(name) __global__ void name(const float *x, float *y, int *k, int v)
#define I (int)(blockIdx.x * blockDim.x + threadIdx.x)
#define T (int)threadIdx.x
#define FIRST (v & 0xff)
#define SECOND (v >> 8)
#define SHARED(pointer) (unsigned)__cvta_generic_to_shared(pointer)
#define BARRIER(kind, number, count)                                                               \
    asm volatile("bar." kind " %0, %1;" ::"r"(number), "r"(count) : "memory")
#define PTX(text) asm volatile(text ::: "memory")

__device__ void fence(int kind)
{
    if (kind == BLOCK_FENCE)
        __threadfence_block();
    if (kind == DEVICE_FENCE)
        __threadfence();
}

__device__ void await(int *flag, int value)
{
    while (atomicAdd(flag, 0) != value) {
    }
}

// The fences after taking the lock, and before giving it up.
KERNEL(lock)
{
    if (T % 32)
        return;
    while (atomicCAS(&k[0], 0, 1)) {
    }
    fence(FIRST);
    k[1]++; // [locked]
    fence(SECOND);
    atomicExch(&k[0], 0);
}

// From thread 0 to another warp within the block, and from there to another block with this fence.
KERNEL(relay)
{
    if (I == 0) {
        y[0] = x[0]; // [relayed]
        __threadfence_block();
        atomicExch_block(&k[0], 1);
    } else if (I == 32) {
        while (!atomicAdd_block(&k[0], 0)) {
        }
        fence(v);
        atomicExch(&k[1], 1);
    } else if (I == 64) {
        await(&k[1], 1);
        __threadfence();
        y[1] = y[0];
    }
}

// Whether the store releases, and whether the load acquires.
KERNEL(flag)
{
    if (I == 0) {
        y[0] = x[0]; // [flagged]
        if (FIRST)
            asm volatile("st.release.gpu.u32 [%0], 1;" ::"l"(k) : "memory");
        else
            asm volatile("st.relaxed.gpu.u32 [%0], 1;" ::"l"(k) : "memory");
    }
    for (int seen = 0; I == 32 && !seen;)
        if (SECOND)
            asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(k) : "memory");
        else
            asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(k) : "memory");
    if (I == 32)
        y[1] = y[0];
}

// Two blocks take turns, with fences of these kinds.
KERNEL(volatile_flag)
{
    volatile int *turn = k;
    for (int round = blockIdx.x; T == 0 && round < 4; round += 2) {
        while (*turn != round) {
        }
        fence(FIRST);
        y[0] += x[round]; // [turn]
        fence(SECOND);
        *turn = round + 1;
    }
}

// Block 1 has other work while it waits. It looks at the flag, and then has a fence of kind v.
KERNEL(busy_waiter)
{
    volatile int *flag = k;
    if (T == 0 && blockIdx.x == 0) {
        y[0] = x[0];
        __threadfence();
        *flag = 1; // [raised]
    }
    for (int seen = T || blockIdx.x == 0; !seen;) {
        if (v == DEVICE_FENCE) {
            seen = *flag;
            __threadfence();
        } else {
            seen = *flag;
        }
        if (seen)
            y[1] = y[0];
    }
}

// It waits for v times five billion cycles.
KERNEL(delay)
{
    for (long long start = clock64(); clock64() - start < 5000000000LL * v;) {
    }
    y[T] = x[T];
}

KERNEL(lockstep)
{
    __shared__ float row[64];
    volatile float *s = row;
    s[T] = s[T + 32] = x[T];
    __syncwarp();
    for (int step = 16; step; step /= 2) {
        s[T] += s[T + step]; // [lockstep]
        fence(v);
    }
    y[T] = s[T];
}

// Every block publishes, and the last waits for block 0 but reads what block v wrote.
KERNEL(two_flags)
{
    if (T)
        return;
    y[blockIdx.x] = x[0]; // [published]
    __threadfence();
    atomicExch(&k[blockIdx.x], 1);
    if (blockIdx.x + 1 < gridDim.x)
        return;
    await(&k[0], 1);
    __threadfence();
    y[1000] = y[v];
}

// Block 1 changes the flag that block 0 released, by an update or by a store, and knows nothing
// itself.
KERNEL(overwritten_flag)
{
    if (I == 0) {
        y[0] = x[0]; // [carried]
        __threadfence();
        atomicExch(&k[0], 1);
    } else if (I == 32) {
        await(&k[0], 1);
        if (v)
            asm volatile("st.relaxed.gpu.u32 [%0], 2;" ::"l"(k) : "memory");
        else
            atomicAdd(&k[0], 1);
    } else if (I == 64) {
        await(&k[0], 2);
        __threadfence();
        y[1] = y[0];
    }
}

// Whether the writers' warp meets before lane 0 signals, and the readers' after lane 0 has seen it.
KERNEL(one_lane_sees)
{
    if (blockIdx.x == 0) {
        y[T] = x[T]; // [lanes]
        __threadfence();
        if (FIRST)
            __syncwarp();
        if (T == 0)
            atomicExch(&k[0], 1);
        return;
    }
    if (T == 0) {
        await(&k[0], 1);
        __threadfence();
    }
    if (SECOND)
        __syncwarp();
    y[32 + T] = y[T];
}

// The last block to end sums up: after a fence, by volatile reads, or with neither.
KERNEL(tickets)
{
    __shared__ bool is_last;
    y[I] = x[I]; // [ticket]
    __threadfence();
    __syncthreads();
    if (T == 0)
        is_last = atomicAdd(&k[0], 1) == gridDim.x - 1;
    __syncthreads();
    if (is_last && v == 0)
        __threadfence();
    for (int i = T; is_last && i < gridDim.x * blockDim.x; i += blockDim.x)
        if (v == 1)
            k[1 + T] += ((volatile float *)y)[i];
        else
            k[1 + T] += y[i];
}

// Warps 0 to 3 read, and warp 4 overwrites once all but warp v have arrived.
KERNEL(three_readers)
{
    int warp = T / 32;
    if (warp < 4 && T % 32 == 0)
        y[warp] = k[0];
    if (warp < 4 && warp != v)
        BARRIER("arrive", 1, v < 4 ? 128 : 160);
    if (warp == 4)
        BARRIER("sync", 1, v < 4 ? 128 : 160);
    if (T == 128)
        k[0] = 7; // [overwritten]
}

// Warps 0 and 1 meet, as do 2 and 3. Warp v reads what warp 0 wrote.
KERNEL(named_barriers)
{
    __shared__ float row[32];
    if (T < 32)
        row[T] = x[T]; // [named]
    BARRIER("sync", 1 + T / 64, 64);
    if (T / 32 == v)
        y[T] = row[T % 32];
}

// Warp 0 fills a row four times for warp 1, and if v waits for it to be taken.
KERNEL(producer)
{
    __shared__ float row[32];
    for (int round = 0; round < 4; round++)
        if (T < 32) {
            if (round && v)
                BARRIER("sync", 2, 64);
            row[T] = x[T + round];
            BARRIER("arrive", 1, 64); // [arrives]
        } else {
            BARRIER("sync", 1, 64);
            y[T] += row[T - 32];
            if (round < 3 && v)
                BARRIER("arrive", 2, 64);
        }
}

KERNEL(barrier_counts)
{
    BARRIER("sync", FIRST, SECOND); // [counted]
}

// The two halves of a warp name themselves, or the upper one names all. Lanes read from SECOND
// away.
KERNEL(masks)
{
    unsigned mask = T < 16 ? 0xffffu : FIRST ? 0xffffffffu : 0xffff0000u;
    y[T] = __shfl_xor_sync(mask, x[T], SECOND); // [masks]
}

// The cache reads other elements than the kernel writes, or those that it has written, or will.
KERNEL(read_only)
{
    if (v != 2)
        y[T] = x[T];
    __syncthreads();
    float read = __ldg(&y[v ? T : T + 32]); // [cached]
    __syncthreads();
    y[v == 2 ? T : T + 64] = read + 1;
}

__device__ void copy_async(float *to, const float *from)
{
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(SHARED(to)), "l"(from)
                 : "memory");
}

// Of two groups, FIRST are waited for. SECOND is 1 to read the later one, and 2 to leave it open.
KERNEL(async_wait)
{
    __shared__ float tiles[2][32];
    copy_async(&tiles[0][T], &x[T]);
    PTX("cp.async.commit_group;");
    copy_async(&tiles[1][T], &x[32 + T]);
    if (SECOND != 2)
        PTX("cp.async.commit_group;");
    if (FIRST == 1)
        PTX("cp.async.wait_group 1;");
    if (FIRST == 2)
        PTX("cp.async.wait_group 0;");
    y[T] = tiles[SECOND != 0][T]; // [early]
    PTX("cp.async.wait_all;");
}

// The barrier comes after the wait, or before it.
KERNEL(async_barrier)
{
    __shared__ float tile[64];
    copy_async(&tile[T], &x[T]);
    if (v)
        __syncthreads();
    PTX("cp.async.wait_all;");
    if (!v)
        __syncthreads();
    y[I] = tile[T ^ 1];
}

KERNEL(async_alignment)
{
    __shared__ __align__(16) float tile[256];
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(SHARED(&tile[4 * T + FIRST])),
                 "l"(&x[4 * T + SECOND]));
    PTX("cp.async.wait_all;");
    y[T] = tile[4 * T + FIRST];
}

KERNEL(pair_atomic)
{
    atomicAdd((__half2 *)((__half *)k + 2 * T + v), __floats2half2_rn(1, 2)); // [pair]
}

KERNEL(vector_atomic)
{
    atomicAdd((float4 *)(y + 4 * T + v), make_float4(1, 2, 3, 4)); // [vector]
}

KERNEL(local_vector)
{
    __align__(16) float own[16];
    for (int i = 0; i < 16; i++)
        own[i] = x[i];
    float4 four = *(float4 *)(own + v); // [local]
    y[T] = four.x + four.y + four.z + four.w;
}

__device__ __forceinline__ float sum_of_four(float *tile, const float *x)
{
    for (int i = 0; i < 4; i++)
        tile[4 * T + i] = x[4 * T + i];
    __syncwarp();
    float4 four = ((float4 *)tile)[31 - T]; // [laid out]
    return four.x + four.y + four.z + four.w;
}

// Neither tile asks for alignment. The first has it by luck, and the second follows three floats.
KERNEL(shared_layout)
{
    __shared__ float lucky[128], odd[3], unlucky[128];
    if (T < 3)
        odd[T] = 1;
    y[T] = sum_of_four(v ? unlucky : lucky, x);
    y[T] += odd[T % 3];
}

// Two kernels use it, so it comes after each one's own.
__shared__ float common[128];

KERNEL(shared_after_own)
{
    __shared__ float odd[3];
    if (T < 3)
        odd[T] = 1;
    y[T] = sum_of_four(common, x);
    y[T] += odd[T % 3];
}

KERNEL(shared_aligned_by_hand)
{
    __shared__ float odd[5], loose[139];
    if (T < 5)
        odd[T] = 1;
    y[T] = sum_of_four(v ? common : loose + -SHARED(loose) % 16 / 4, x);
    y[T] += odd[T % 5];
}

// v is the stride of the rows.
KERNEL(matrix_rows)
{
    __shared__ __align__(16) __half tile[256];
    for (int i = T; i < 256; i += 32)
        tile[i] = x[i];
    __syncwarp();
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                 : "=r"(k[T])
                 : "r"(SHARED(&tile[T % 8 * v])));
}

// The stride, and the element that the matrix starts at; for 1, another in each half of the warp.
KERNEL(fragment)
{
    using namespace nvcuda::wmma;
    __shared__ __align__(32) __half tile[512];
    for (int i = T; i < 512; i += blockDim.x)
        tile[i] = x[i];
    __syncthreads();
    nvcuda::wmma::fragment<matrix_a, 16, 16, 16, __half, row_major> a;
    load_matrix_sync(a, tile + (SECOND == 1 ? T / 16 * 16 : SECOND), FIRST); // [fragment]
    for (int i = 0; i < a.num_elements; i++)
        y[T] += __half2float(a.x[i]);
}

__device__ __noinline__ float use(float *pointer, bool atomically)
{
    return atomically ? atomicAdd(pointer, 1) : __ldg(pointer); // [space]
}

// Global, shared or local memory; through the read-only cache, or atomically.
KERNEL(spaces)
{
    __shared__ float row[32];
    float own = row[T] = x[T];
    k[T] = use(FIRST == 0 ? &y[T] : FIRST == 1 ? &row[T] : &own, SECOND);
}

// Each thread takes FIRST kibibytes. With SECOND, the host has made room.
KERNEL(heap)
{
    float *work = (float *)malloc(FIRST << 10);
    work[T] = x[T]; // [heap]
    __syncthreads();
    y[T] = work[T];
    free(work);
}

KERNEL(large_locals)
{
    volatile float work[150000];
    work[T * v] = x[T];
    y[T] = work[T * v];
}

KERNEL(stack_array)
{
    volatile float *work = (float *)alloca(v * sizeof(float)); // [alloca]
    for (int i = 0; i < v; i++)
        work[i] = x[T];
    y[T] = work[T];
}

// Within the block a barrier is missing too, and that is met first.
KERNEL(time_loop)
{
    for (int step = 0; step < 3; step++) {
        float near = y[I ^ 32];
        float far = y[I ^ 64];
        y[I] = near + far + x[I]; // [step]
    }
}

KERNEL(swap_loop)
{
    int old = k[0], assumed; // [starts]
    do {
        assumed = old;
        old = atomicCAS(&k[0], assumed, assumed + 1);
    } while (old != assumed);
}

KERNEL(script)
{
    int first = blockIdx.x * ACTORS_A_BLOCK + T / 32 * ACTORS_A_WARP, *flags = k + 3 * MAX_STEPS;
    for (int at = 0; at < v; at++) {
        int action = k[3 * at], actors = k[3 * at + 1], argument = k[3 * at + 2];
        bool whole_warp = action >= SYNC_BLOCK && action <= SYNC_WARP;
        if (!(whole_warp ? actors >> first & 1
                         : T % 32 < ACTORS_A_WARP && actors >> (first + T % 32) & 1))
            continue;
        switch (action) {
        case READ:
            y[64 + I] = y[argument];
            break;
        case WRITE:
            y[argument] = at + 1;
            break;
        case FENCE:
            fence(argument);
            break;
        case SIGNAL:
            atomicExch(&flags[argument], 1);
            break;
        case WAIT:
            await(&flags[argument], 1);
            break;
        case SYNC_BLOCK:
            __syncthreads();
            break;
        case SYNC_WARPS:
            BARRIER("sync", argument, 64);
            break;
        case SYNC_WARP:
            __syncwarp();
            break;
        case SYNC_LANES:
            __syncwarp(3);
            break;
        }
    }
}

void launch(int which, int blocks, int threads, float *x, float *y, int *k, int v)
{
    if (which == KERNEL_heap && SECOND)
        cudaDeviceSetLimit(cudaLimitMallocHeapSize, 256 << 20);
#define LAUNCH(name)                                                                               \
    if (which == KERNEL_##name)                                                                    \
        name<<<blocks, threads>>>(x, y, k, v);
    KERNELS(LAUNCH) // [launch]
}
