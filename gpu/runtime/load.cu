// Keeps the GPU's arithmetic units and memory busy, in short kernels, until it is killed.
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "exchange.h"

enum { COUNT = 1 << 24, THREADS = 256, ROUNDS = 256 };

__global__ void churn(float *values)
{
    float &value = values[blockIdx.x * THREADS + threadIdx.x];
    float x = value + threadIdx.x;
    for (int round = 0; round < ROUNDS; round++)
        x = fmaf(x, 0.5f, 1 / (1 + x * x));
    value = x;
}

int main()
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    auto *exchange = (ug_exchange *)mmap(nullptr, sizeof(ug_exchange), PROT_READ | PROT_WRITE,
                                         MAP_SHARED, UG_EXCHANGE_DESCRIPTOR, 0);
    if (exchange == MAP_FAILED)
        return 1;
    float *values = nullptr;
    bool working = cudaSetDevice(exchange->device) == cudaSuccess &&
                   cudaMalloc(&values, COUNT * sizeof *values) == cudaSuccess;
    while (working) {
        for (int launch = 0; launch < 16; launch++)
            churn<<<COUNT / THREADS, THREADS>>>(values);
        working = cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
        exchange->load_started = working;
    }
    exchange->load_started = -1;
    return 1;
}
