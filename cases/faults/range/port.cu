// The pull between two stars, in SI units.
__global__ void pull(const float *mass_a, const float *mass_b, const float *distance, float *force)
{
    int i = threadIdx.x;
    float masses = mass_a[i] * mass_b[i]; // <-- 1e60 kg^2 is beyond float's 3.4e38
    force[i] = 6.6743e-11f * masses / (distance[i] * distance[i]);
}
