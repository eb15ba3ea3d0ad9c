// A cube root: a third of the float's bits is a first guess, and Newton's method improves it.
__global__ void cube_root(const float *x, float *root)
{
    float cube = x[threadIdx.x];
    float guess = __int_as_float(__float_as_int(cube) / 3 + 0x2a555555); // <-- has no wide form,
    guess -= (guess - cube / (guess * guess)) / 3.0f; // <-- so this starts from a rounded value
    root[threadIdx.x] = guess;
}
