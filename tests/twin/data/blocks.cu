// Launches of many blocks, for options.c. Its argument names a scenario, which prints one line.
#include <cfenv>
#include <cstdio>
#include <cstring>
#include <thread>

enum { THREADS = 64, BLOCKS = 48, N = THREADS * BLOCKS };

__global__ void iterate(float *x, float *late, float rate, int from)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = x[i];
    for (int step = 0; step < 40; step++)
        value = rate * value + (blockIdx.x ? 0.7f : 0.2f);
    x[i] = value;
    if (i >= from)
        late[i - from] = value; // late
}

// `kept` lives only in the host's registers or stack while the launch collects many times.
static double work(const char *scenario)
{
    static volatile float three = 3;
    static float host[N];
    float kept = 1 / three, *x, *late;
    for (int i = 0; i < N; i++)
        host[i] = i / three;
    bool is_managed = strstr(scenario, "managed");
    is_managed ? cudaMallocManaged(&x, sizeof host) : cudaMalloc(&x, sizeof host);
    is_managed ? cudaMallocManaged(&late, sizeof(float)) : cudaMalloc(&late, sizeof(float));
    cudaMemcpy(x, host, sizeof host, cudaMemcpyDefault);
    int from = strstr(scenario, "late") ? N - 1 : strstr(scenario, "fault") ? N - 2 : N;
    for (int launch = 0; launch < 2; launch++)
        iterate<<<BLOCKS, THREADS>>>(x, late, 0.9f, from);
    cudaDeviceSynchronize();
    if (!is_managed)
        cudaMemcpy(host, x, sizeof host, cudaMemcpyDefault);
    // Only the wide values' last digits are left of this.
    double rest = kept * three - 1;
    for (int i = 0; i < N; i++) {
        double value = is_managed ? x[i] : host[i];
        rest += value * 0x1p80 - floor(value * 0x1p80) + value;
    }
    return rest;
}

int main(int, char **argv)
{
    double result = 0;
    if (strstr(argv[1], "upward")) {
        float *x, value = 1;
        cudaMalloc(&x, sizeof value);
        cudaMemcpy(x, &value, sizeof value, cudaMemcpyDefault);
        fesetround(argv[1][0] == 'u' ? FE_UPWARD : FE_TONEAREST);
        iterate<<<1, 1>>>(x, x, 0.9f, 1);
        cudaMemcpy(&value, x, sizeof value, cudaMemcpyDefault);
        static volatile float tiny = 0x1p-40f;
        printf("%d %a\n", 1 + tiny > 1, value);
        return 0;
    }
    if (strstr(argv[1], "thread"))
        std::thread([&] { result = work(argv[1]); }).join();
    printf("%a\n", result + work(argv[1]));
}
