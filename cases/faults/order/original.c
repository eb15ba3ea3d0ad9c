void gather_forces(const float *force, float *net, int nodes, int n)
{
    for (int i = 0; i < n; i++)
        net[i % nodes] += force[i];
}
