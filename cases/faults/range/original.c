void pull(const double *mass_a, const double *mass_b, const double *distance, double *force, int n)
{
    for (int i = 0; i < n; i++)
        force[i] = 6.6743e-11 * mass_a[i] * mass_b[i] / (distance[i] * distance[i]);
}
