/* Follows evaluate.cu and ug_wide::ug_reference in the source of a sweep. Takes every float x,
 * and keeps the worst of each cell of 2^20, as judged in double.
 *
 * A float's rank counts the bit patterns below it, from -NaN up to +NaN. The user's flags apply
 * here too, so the judging uses no float arithmetic: -ftz would flush its subnormals. */

enum { ug_cell_bits = 20, ug_cells = 4096, ug_threads = 256, ug_ranks_a_block = 1 << 16 };

struct ug_plan {
    unsigned x_first, x_last, y_first, y_last;
    unsigned long long seed;
    double budget;
};

/* What `counts` holds: four rows, with a column for each cell. */
struct ug_tally {
    unsigned long long tested[ug_cells], over[ug_cells];
    unsigned long long worst[ug_cells]; /* the error's upper bits, then the rank within the cell */
    unsigned long long nanoseconds[ug_cells]; /* the first only */
};

__device__ inline float ug_float_at(unsigned rank)
{
    return __uint_as_float(rank >> 31 ? rank & 0x7fffffff : ~rank);
}

/* Each x meets one y, drawn with the mixing function of SplitMix64. */
__device__ inline float ug_partner(const ug_plan &plan, unsigned rank)
{
    unsigned long long z = (plan.seed << 32 ^ rank) * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return ug_float_at(plan.y_first + ((z >> 32) * (plan.y_last - plan.y_first + 1ULL) >> 32));
}

__device__ inline double ug_exactly(float value)
{
    double wide;
    asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(value));
    return wide;
}

__device__ inline double ug_error(double got, double want)
{
    double distance = fabs(got - want);
    if (!(distance < INFINITY)) {
        bool overflows_rightly = isinf(got) && got * want > 0 && fabs(want) >= 0x1.ffffffp127;
        return overflows_rightly || (isnan(got) && isnan(want)) ? 0 : INFINITY;
    }
    int exponent = min(max((__double2hiint(want) >> 20 & 0x7ff) - 1023, -126), 127);
    return distance * __hiloint2double((1023 + 23 - exponent) << 20, 0);
}

__global__ void ug_filter_all(ug_plan plan, ug_tally *tally)
{
    const unsigned in_cell = (1 << ug_cell_bits) - 1;
    unsigned first = (plan.x_first / ug_ranks_a_block + blockIdx.x) * ug_ranks_a_block;
    unsigned cell = first >> ug_cell_bits;
    unsigned long long worst = 0;
    unsigned tested = 0, over = 0;
    for (unsigned k = 0; k < ug_ranks_a_block; k += ug_threads) {
        unsigned rank = first + k + threadIdx.x;
        if (rank < plan.x_first || rank > plan.x_last)
            continue;
        float x = ug_float_at(rank), y = ug_partner(plan, rank);
        double error = ug_error(ug_exactly(ug_value(x, y)),
                                ug_wide::ug_reference(ug_exactly(x), ug_exactly(y)));
        unsigned long long key = __double_as_longlong(error);
        worst = max(worst, key >> ug_cell_bits << ug_cell_bits | (rank & in_cell));
        tested++;
        over += error > plan.budget;
    }
    for (int lanes = 16; lanes > 0; lanes /= 2) {
        worst = max(worst, __shfl_down_sync(~0U, worst, lanes));
        tested += __shfl_down_sync(~0U, tested, lanes);
        over += __shfl_down_sync(~0U, over, lanes);
    }
    if (threadIdx.x % 32 == 0 && tested) {
        atomicMax(&tally->worst[cell], worst);
        atomicAdd(&tally->tested[cell], tested);
        atomicAdd(&tally->over[cell], over);
    }
}

__global__ void ug_filter_worst(ug_plan plan, const ug_tally *tally, float *x, float *y, float *got,
                                double *want)
{
    unsigned cell = blockIdx.x * ug_threads + threadIdx.x;
    if (!tally->tested[cell])
        return;
    unsigned rank = cell << ug_cell_bits | (tally->worst[cell] & ((1 << ug_cell_bits) - 1));
    x[cell] = ug_float_at(rank);
    y[cell] = ug_partner(plan, rank);
    got[cell] = ug_value(x[cell], y[cell]);
    want[cell] = ug_wide::ug_reference(ug_exactly(x[cell]), ug_exactly(y[cell]));
}

inline void ug_filter_plan(ug_plan plan, ug_tally *tally, float *x, float *y, float *got,
                           double *want)
{
    unsigned blocks = plan.x_last / ug_ranks_a_block - plan.x_first / ug_ranks_a_block + 1;
    ug_filter_all<<<blocks, ug_threads>>>(plan, tally);
    ug_filter_worst<<<ug_cells / ug_threads, ug_threads>>>(plan, tally, x, y, got, want);
}

/* task is as for ug_evaluate, or 2 and then the members of a plan. */
inline void ug_filter(float *x, float *y, float *got, double *want, void *counts,
                      const double *task, int count)
{
    if (task[0] != 2)
        return ug_evaluate(x, y, got, want, task, count);
    ug_plan plan = {(unsigned)task[1], (unsigned)task[2],           (unsigned)task[3],
                    (unsigned)task[4], (unsigned long long)task[5], task[6]};
    ug_tally *tally = (ug_tally *)counts;
    /* An empty plan loads the kernels, which is no part of their time. */
    ug_filter_plan(ug_plan{1, 0}, tally, x, y, got, want);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    ug_filter_plan(plan, tally, x, y, got, want);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    unsigned long long nanoseconds = milliseconds * 1e6;
    cudaMemcpy(tally->nanoseconds, &nanoseconds, sizeof nanoseconds, cudaMemcpyHostToDevice);
}
