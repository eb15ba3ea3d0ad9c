// Colebrook's pipe friction factor, by fixed-point iteration on x = 1 / sqrt(f).
__global__ void friction(const double *reynolds, double roughness, double *factor)
{
    double x = 7, change;
    do {
        double next = -2 * log10(roughness / 3.7 + 2.51 * x / reynolds[threadIdx.x]);
        change = fabs(next - x);
        x = next;
    } while (change > 1e-5); // <-- the original goes on to 1e-12
    factor[threadIdx.x] = 1 / (x * x);
}
