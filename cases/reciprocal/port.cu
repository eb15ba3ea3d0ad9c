// Five ways to take a reciprocal; the fifth is Divide under --use_fast_math.
struct Divide {
    __device__ static float of(float x)
    {
        return 1.0f / x;
    }
};

struct Frcp {
    __device__ static float of(float x)
    {
        return __frcp_rn(x);
    }
};

struct Fdividef {
    __device__ static float of(float x)
    {
        return __fdividef(1.0f, x);
    }
};

struct DivideDouble {
    __device__ static double of(double x)
    {
        return 1.0 / x;
    }
};

template <typename Way, typename T> __global__ void invert(const T *x, T *y, int rounds, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    T value = x[i];
    for (int round = 0; round < rounds; round++)
        value = Way::of(value);
    y[i] = value;
}
