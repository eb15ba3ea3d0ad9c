// The ways in which programs check themselves, and things that only look like that.
// usage: self_checks STYLE [right|slip|gross|sloppy|negated]
#include <assert.h>
#include <cuda_fp16.h>
#include <initializer_list>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { N = 64, TERMS = 40 };
enum Flaw { RIGHT, SLIP, GROSS, SLOPPY, NEGATED };

static Flaw flaw;
static float x[N], gpu[N], cpu[N];

__global__ void series(const float *in, float *out, Flaw flaw)
{
    int i = threadIdx.x;
    float sum = flaw == SLOPPY ? 4096.0f : 0.0f;
    for (int k = TERMS; k >= 1; k--)
        sum += in[i] / (flaw == SLIP && k == TERMS ? k + 1 : k); // slip
    out[i] = flaw == SLOPPY                                ? sum - 4096.0f
             : flaw == NEGATED || (flaw == GROSS && i > 9) ? -sum
                                                           : sum;
}

__global__ void classify(const float *in, int *out, Flaw flaw)
{
    int bin = (int)(in[threadIdx.x] * 3.0f);
    out[threadIdx.x] = flaw == GROSS && threadIdx.x > 9 ? bin + 1 : bin; // bin
}

__global__ void pick_second(const float *in, float *out)
{
    __half2 first = __float2half2_rn(in[threadIdx.x]);
    __half2 second = __float2half2_rn(in[threadIdx.x] * 1.0001f);
    unsigned picked = __byte_perm(*(unsigned *)&first, *(unsigned *)&second, 0x1054);
    out[threadIdx.x] = __low2float(*(__half2 *)&picked);
}

__global__ void diffuse(const float *in, float *out)
{
    int i = threadIdx.x;
    out[i] = in[i] + 0.25f * (in[(i + 1) % N] - 2.0f * in[i] + in[(i + N - 1) % N]);
}

__global__ void slope(const float *in, float *out, float h)
{
    int i = threadIdx.x;
    out[i] = (in[(i + 1) % N] - in[(i + N - 1) % N]) / (2.0f * h);
}

__global__ void halve_towards_one(float *v)
{
    v[threadIdx.x] = 0.5f * (v[threadIdx.x] + 1.0f);
}

__global__ void add_up(const float *in, float *sum)
{
    atomicAdd(sum, in[blockIdx.x]);
}

template <class T> static T *upload(const T *from)
{
    T *to;
    cudaMalloc(&to, N * sizeof(T));
    if (from)
        cudaMemcpy(to, from, N * sizeof(T), cudaMemcpyHostToDevice);
    return to;
}

static void both_series(int threads = N)
{
    float *d_out = upload<float>(NULL);
    series<<<1, threads>>>(upload(x), d_out, flaw); // launch
    cudaMemcpy(gpu, d_out, sizeof gpu, cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++)
        for (int k = 1; k <= TERMS; k++)
            cpu[i] += x[i] / k;
}

static void bins(int *got)
{
    int *d_out = upload<int>(NULL);
    classify<<<1, N>>>(upload(x), d_out, flaw);
    cudaMemcpy(got, d_out, N * sizeof *got, cudaMemcpyDeviceToHost);
}

static int say(bool ok)
{
    puts(ok ? "PASSED" : "FAILED");
    return 0;
}

static int first_failure()
{
    both_series();
    for (int i = 0; i < N; i++)
        if (fabs((double)gpu[i] - cpu[i]) > 1e-4 * cpu[i])
            return 1;
    return 0;
}

static int norm()
{
    both_series();
    double error = 0, size = 0;
    for (int i = 0; i < N; i++) {
        error += (cpu[i] - gpu[i]) * (cpu[i] - gpu[i]);
        size += cpu[i] * cpu[i];
    }
    return say(sqrt(error / size) < 2e-5);
}

static int largest()
{
    both_series();
    float most = 0;
    for (int i = 0; i < N; i++) {
        float gap = gpu[i] > cpu[i] ? gpu[i] - cpu[i] : cpu[i] - gpu[i];
        if (gap > most)
            most = gap;
    }
    printf("largest error %g\n", most);
    return say(most <= 1e-4f);
}

static int skips_small()
{
    both_series();
    bool ok = true;
    for (int i = 0; i < N; i++) {
        float weight = (i == 20 ? 10 : 20 + i) / 1000.0f;
        if (weight >= 0.01)
            ok &= fabsf(gpu[i] - cpu[i]) < 1e-4f;
    }
    return say(ok);
}

static int ratio()
{
    both_series();
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += fabsf(gpu[i] / cpu[i] - 1.0f) > 2e-5f;
    printf("%d errors\n", wrong);
    return 0;
}

static int assertion()
{
    both_series();
    for (int i = 0; i < N; i++)
        assert(fabsf(gpu[i] - cpu[i]) < 1e-4f);
    return 0;
}

static int total()
{
    both_series();
    double on_gpu = 0, on_cpu = 0;
    for (int i = 0; i < N; i++) {
        on_gpu += gpu[i];
        on_cpu += cpu[i];
    }
    return say(fabs(on_gpu - on_cpu) < 1e-4);
}

enum Bound { ADDED, SCALED, DIVIDED, NESTED, SYMMETRIC, MIRRORED };

static int brackets(Bound bound)
{
    both_series();
    const float tolerance = 1e-4f;
    for (int i = 0; i < N; i++) {
        float g = gpu[i], c = cpu[i];
        if (bound == ADDED       ? g > c + tolerance || g < c - tolerance
            : bound == SCALED    ? !(g <= c * (1 + 2e-5) && g >= c * (1 - 2e-5))
            : bound == DIVIDED   ? g > c * 1.00002f || g < c / 1.00002f
            : bound == NESTED    ? g > c + 1e-5f + 1e-5f * c || g < c - 1e-5f - 1e-5f * c
            : bound == SYMMETRIC ? g > c + tolerance || c > g + tolerance
                                 : g + tolerance < c || g - tolerance > c)
            return say(false);
    }
    return say(true);
}

// It fails at once, on the first of its two comparisons.
static int bracket_cut_short()
{
    both_series();
    for (int i = 0; i < N; i++)
        if (gpu[i] < cpu[i] - 1e-4f || gpu[i] > cpu[i] + 1e-4f)
            return 1;
    return 0;
}

static int ranges()
{
    both_series();
    int counts[4] = {0}, above = 0;
    for (int i = 0; i < N; i++)
        for (int bin = 0; bin < 4; bin++)
            counts[bin] += gpu[i] >= 4.5f + bin * 1.25f && gpu[i] < 4.5f + (bin + 1) * 1.25f;
    for (int i = 0; i < N; i++)
        above += gpu[i] > x[i] + 0.5f;
    for (int i = 0; i < N; i++)
        above += gpu[i] > x[i] * 4.0f - 3.0f && gpu[i] < x[i] * 4.0f + 3.0f;
    return printf("%d %d %d\n", counts[0], counts[3], above) < 0;
}

__global__ void crowd(const float *in, float *out)
{
    out[threadIdx.x] = in[threadIdx.x / 2] + (threadIdx.x % 2 ? 0.0f : 1e-9f);
}

// One bit at a time, by one thread.
__global__ void radix_sort(unsigned *keys, unsigned *spare)
{
    for (int bit = 0; bit < 32; bit++) {
        for (int side = 0, count = 0; side < 2; side++)
            for (int i = 0; i < N; i++)
                if ((keys[i] >> bit & 1) == side)
                    spare[count++] = keys[i];
        for (int i = 0; i < N; i++)
            keys[i] = spare[i];
    }
}

static int sorted(bool has_ties)
{
    float *d_keys = upload(x);
    crowd<<<1, has_ties ? N : 1>>>(upload(x), d_keys);
    radix_sort<<<1, 1>>>((unsigned *)d_keys, upload<unsigned>(NULL));
    cudaMemcpy(gpu, d_keys, sizeof gpu, cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++) {
        float key = has_ties || !i ? x[i / 2] + (i % 2 ? 0.0f : 1e-9f) : x[i];
        int at = i;
        for (; at && cpu[at - 1] > key; at--)
            cpu[at] = cpu[at - 1];
        cpu[at] = key;
    }
    bool ok = true;
    for (int i = 0; i < N; i++)
        for (int rank = 1; rank <= 4; rank++)
            ok &= fabsf(gpu[i] * (i + rank + (flaw == GROSS)) - cpu[i] * (i + rank)) < 1e-3f;
    return say(ok);
}

__global__ void compare_to(const float *in, bool *out, float level)
{
    out[threadIdx.x] = in[threadIdx.x] > level;
}

static int flags()
{
    bool got[N], *d_out = upload<bool>(NULL);
    compare_to<<<1, N>>>(upload(x), d_out, 1.5f);
    cudaMemcpy(got, d_out, sizeof got, cudaMemcpyDeviceToHost);
    for (bool flag : got)
        printf("%d", flag);
    return 0;
}

__global__ void toil(float *v, bool races)
{
    float sum = v[threadIdx.x % N];
    for (int k = 0; k < 1000; k++)
        sum = sum * 0.5f + 1.0f;
    if (races || sum < 0)
        v[0] = sum + threadIdx.x;
}

static int atomics()
{
    for (int i = 0; i < N; i++)
        x[i] *= i % 2 ? -1000.0f : 1000.0f + i;
    float *d_sum = upload(cpu);
    add_up<<<N, 1>>>(upload(x), d_sum);
    cudaMemcpy(gpu, d_sum, sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++)
        cpu[0] += x[i];
    return say(gpu[0] == cpu[0]);
}

static int only_prints()
{
    both_series();
    float most = 0;
    for (int i = 0; i < N; i++)
        most = fmaxf(most, fabsf(gpu[i] - cpu[i]));
    printf("%g\n", most);
    return 0;
}

static int integers(bool by_memcmp)
{
    int got[N], want[N], wrong = 0;
    bins(got);
    for (int i = 0; i < N; i++)
        want[i] = (int)(x[i] * 3.0f);
    for (int i = 0; i < N && !by_memcmp; i++)
        wrong += got[i] != want[i];
    return say(by_memcmp ? !memcmp(got, want, sizeof got) : !wrong);
}

static int no_tolerance(float tolerance)
{
    int got[N];
    bool ok = true;
    bins(got);
    for (int i = 0; i < N; i++) {
        float gap = (float)got[i] - floorf(x[i] * 3.0f);
        ok &= gap <= tolerance && gap >= -tolerance;
    }
    return say(ok);
}

static int checksum()
{
    int got[N], sum = 0;
    bins(got);
    for (int i = 0; i < N; i++)
        sum += got[i];
    int wanted = 271828;
    return sum != wanted; // total
}

static int hashed()
{
    int got[N], hash = 0;
    bins(got);
    for (int i = 0; i < N; i++)
        hash = (3 * hash + got[i]) % 999983;
    return hash != 161803;
}

#define RECORDED 314159
#define SAMPLES 16384

static int named_number(bool is_size)
{
    int got[N], count = 0;
    bins(got);
    for (int i = 0; i < SAMPLES; i++)
        count += got[i % N] / 3;
    if (is_size)
        return count != SAMPLES;
    return count != RECORDED;
}

static int picked_halves()
{
    float *d_out = upload<float>(NULL);
    pick_second<<<1, N>>>(upload(x), d_out);
    cudaMemcpy(gpu, d_out, sizeof gpu, cudaMemcpyDeviceToHost);
    bool ok = true;
    for (int i = 0; i < N; i++) {
        __half2 half = __floats2half2_rn(x[i] * 0.50005f, x[i] * 0.50005f);
        float2 whole = __half22float2(__hadd2(half, half));
        ok &= fabsf(gpu[i] - (i % 2 ? whole.x : whole.y)) < 1e-2f;
    }
    return say(ok);
}

static int histogram()
{
    int got[N];
    bins(got);
    for (int bin = 0; bin < 8; bin++) {
        int count = 0;
        for (int i = 0; i < N; i++)
            count += got[i] == bin;
        printf("bin %d: %d\n", bin, count);
    }
    return 0;
}

static int analytic(bool is_derivative)
{
    const float h = 2 * (float)M_PI / N;
    const int steps = 10;
    for (int i = 0; i < N; i++)
        x[i] = sinf(i * h);
    float *from = upload(x), *to = upload(x), most = 0;
    for (int step = 0; step < (is_derivative ? 1 : steps); step++) {
        is_derivative ? slope<<<1, N>>>(from, to, h) : diffuse<<<1, N>>>(from, to);
        float *done = to;
        to = from;
        from = done;
    }
    cudaMemcpy(gpu, from, sizeof gpu, cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++) {
        float exact = is_derivative ? cosf(i * h) : expf(-0.25f * h * h * steps) * x[i];
        most = fmaxf(most, fabsf(gpu[i] - exact));
    }
    return say(most < 1e-2f);
}

static int convergence()
{
    float *d_v = upload(x), change = 1;
    int steps = 0;
    for (memcpy(cpu, x, sizeof x); change > 1e-3f; steps++) {
        halve_towards_one<<<1, N>>>(d_v);
        cudaMemcpy(gpu, d_v, sizeof gpu, cudaMemcpyDeviceToHost);
        change = 0;
        for (int i = 0; i < N; i++)
            change = fmaxf(change, fabsf(gpu[i] - cpu[i]));
        memcpy(cpu, gpu, sizeof gpu);
    }
    printf("error %g after %d steps\n", change, steps);
    return 0;
}

static int saturation()
{
    both_series();
    float slopes = 0;
    for (int i = 0; i < N; i++) {
        float level = 1.0f / (1.0f + expf(-30.0f * gpu[i]));
        slopes += fabsf(level * (1.0f - level));
    }
    printf("%g\n", slopes);
    return 0;
}

static int moved_doubles()
{
    double values[N];
    for (int i = 0; i < N; i++)
        values[i] = log(2.0 + i);
    double *d_values = upload(values);
    both_series();
    cudaMemcpy(values, d_values, sizeof values, cudaMemcpyDeviceToHost);
    return printf("%g\n", values[0]) < 0;
}

static int savings()
{
    both_series();
    float cost = 0, saved = 0;
    for (int i = 0; i < N; i++) {
        cost += 3.0f * cpu[i];
        saved += gpu[i];
    }
    cost -= saved;
    for (float change : {cost, saved})
        puts(change / cost > 2.0f ? "go on" : "done");
    return 0;
}

static int change_of_input()
{
    both_series();
    double squares = 0;
    for (int i = 0; i < N; i++)
        squares += (gpu[i] - x[i]) * (gpu[i] - x[i]);
    printf("mean square error %g\n", squares / N);
    return 0;
}

static int constant()
{
    float *managed, most = 0;
    cudaMallocManaged(&managed, sizeof x);
    for (int i = 0; i < N; i++)
        managed[i] = 5.0f;
    halve_towards_one<<<1, flaw == GROSS ? N / 2 : N>>>(managed);
    cudaDeviceSynchronize();
    for (int i = 0; i < N; i++)
        most = fmaxf(most, fabsf(managed[i] - 3.0f));
    printf("largest error %g\n", most);
    return 0;
}

static int cancellation()
{
    for (int i = 0; i < N; i++)
        x[i] *= 1e-6f;
    both_series();
    printf("%g\n", gpu[0]);
    return 0;
}

static int misbehave(const char *how)
{
    if (!strcmp(how, "no-kernel"))
        return puts("usage: self_checks STYLE") > 0;
    if (!strcmp(how, "input") && scanf("%f", &x[0]) != 1)
        x[0] = 1;
    if (!strcmp(how, "seeded")) {
        srand(time(NULL) + getpid());
        x[0] = 1 + rand() % 1000;
        fclose(fopen("left-behind", "w"));
    }
    if (!strcmp(how, "old-heap")) {
        unsigned long long *block = (unsigned long long *)malloc(sizeof x);
        block[8] = __builtin_ia32_rdtsc();
        free(block);
        cudaMemcpy(gpu, upload((float *)malloc(sizeof x)), sizeof x, cudaMemcpyDeviceToHost);
    }
    if (strstr(how, "padding")) {
        int words[N] = {1, (int)__builtin_ia32_rdtsc()}, back[N];
        cudaMemcpy(back, upload(words), sizeof back, cudaMemcpyDeviceToHost);
        x[0] += back[!strcmp(how, "used-padding")] ? 1 : 2;
    }
    both_series(!strcmp(how, "short-grid") ? N - 1 : N);
    if (!strcmp(how, "fork") && fork() == 0)
        _exit(0);
    if (!strcmp(how, "null"))
        *(volatile float *)(size_t)flaw = gpu[0]; // null
    if (!strcmp(how, "device-pointer"))
        gpu[0] = upload(x)[3]; // device
    if (strstr(how, "race-then-"))
        toil<<<1, N>>>(upload(x), true);
    if (strstr(how, "huge-grid"))
        toil<<<1 << 21, 1024>>>(upload(x), false);
    for (int k = 0; k < 100 && strstr(how, "many-launches"); k++)
        toil<<<1 << 14, N>>>(upload(x), false);
    if (strstr(how, "-sleep") || (!strcmp(how, "late") && x[0] + 1e-9f != x[0]))
        pause();
    if (!strcmp(how, "abort"))
        abort();
    while (!strcmp(how, "hang"))
        getpid();
    if (!strcmp(how, "second-run"))
        printf("%c%c%c%c\n", 'a' + (int)(__builtin_ia32_rdtsc() >> 4 & 15),
               'a' + (int)(__builtin_ia32_rdtsc() >> 8 & 15),
               'a' + (int)(__builtin_ia32_rdtsc() >> 12 & 15),
               'a' + (int)(__builtin_ia32_rdtsc() >> 16 & 15));
    printf("%g %g\n", gpu[0], gpu[N - 1]);
    return 0;
}

__global__ void row_sums(const float *in, float *out, int rows, int cols)
{
    int base = threadIdx.x * rows; // stride
    float sum = 0;
    for (int c = 0; c < cols; c++)
        sum += in[base + c]; // row
    out[threadIdx.x] = sum;
}

static int sum_rows(int rows, int cols)
{
    float *d_out = upload<float>(NULL);
    row_sums<<<1, rows>>>(upload(x), d_out, rows, cols);
    cudaMemcpy(gpu, d_out, rows * sizeof *gpu, cudaMemcpyDeviceToHost);
    int errors = 0;
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++)
            cpu[r] += x[r * cols + c];
        errors += fabsf(gpu[r] - cpu[r]) > 1e-4f;
    }
    return errors != 0;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)();
    } styles[] = {
        {"first-failure", first_failure},
        {"norm", norm},
        {"largest", largest},
        {"skips-small", skips_small},
        {"ratio", ratio},
        {"assertion", assertion},
        {"total", total},
        {"added", [] { return brackets(ADDED); }},
        {"scaled", [] { return brackets(SCALED); }},
        {"divided", [] { return brackets(DIVIDED); }},
        {"nested", [] { return brackets(NESTED); }},
        {"symmetric", [] { return brackets(SYMMETRIC); }},
        {"mirrored", [] { return brackets(MIRRORED); }},
        {"bracket-cut-short", bracket_cut_short},
        {"ranges", ranges},
        {"wide-rows", [] { return sum_rows(4, 16); }},
        {"narrow-rows", [] { return sum_rows(16, 4); }},
        {"sorted", [] { return sorted(false); }},
        {"sorted-ties", [] { return sorted(true); }},
        {"flags", flags},
        {"named-checksum", [] { return named_number(false); }},
        {"named-size", [] { return named_number(true); }},
        {"atomics", atomics},
        {"only-prints", only_prints},
        {"integers", [] { return integers(false); }},
        {"memcmp", [] { return integers(true); }},
        {"no-tolerance", [] { return no_tolerance(0); }},
        {"checksum", checksum},
        {"hash", hashed},
        {"picked-halves", picked_halves},
        {"histogram", histogram},
        {"heat", [] { return analytic(false); }},
        {"derivative", [] { return analytic(true); }},
        {"convergence", convergence},
        {"saturation", saturation},
        {"moved-doubles", moved_doubles},
        {"savings", savings},
        {"change-of-input", change_of_input},
        {"cancellation", cancellation},
        {"constant", constant},
    };
    const char *flaws[] = {"right", "slip", "gross", "sloppy", "negated"};
    while (argc > 2 && strcmp(argv[2], flaws[flaw]))
        flaw = Flaw(flaw + 1);
    for (int i = 0; i < N; i++)
        x[i] = 1.0f + (rand() % 1000) / 997.0f;
    for (const auto &style : styles)
        if (!strcmp(argv[1], style.name))
            return style.run();
    return misbehave(argv[1]);
}
