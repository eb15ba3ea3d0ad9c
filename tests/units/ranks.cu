// The distinct readings in order, by Thrust and by the host.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <thrust/device_vector.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

__host__ __device__ float reading(int i)
{
    return (i * 37 % 1009 - 300) / 7.0f;
}

__global__ void measure(float *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = reading(i);
}

int main(int argc, char **argv)
{
    const int n = 6000, overrun = argc > 1 ? atoi(argv[1]) : 0;
    thrust::device_vector<float> x(n);
    measure<<<(n + 255) / 256, 256>>>(x.data().get(), n);
    thrust::sort(x.begin(), x.end());
    auto end = thrust::unique(x.begin(), x.end() + overrun);
    std::vector<float> got(end - x.begin()), want;
    thrust::copy(x.begin(), end, got.begin());

    for (int i = 0; i < n; i++)
        want.push_back(reading(i));
    std::sort(want.begin(), want.end());
    want.erase(std::unique(want.begin(), want.end()), want.end());
    int wrong = got.size() != want.size();
    for (size_t i = 0; !wrong && i < want.size(); i++)
        wrong += std::fabs(got[i] - want[i]) > 1e-4f;
    puts(wrong ? "FAILED" : "PASSED");
    return wrong;
}
