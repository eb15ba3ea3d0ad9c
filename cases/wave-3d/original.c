static double second_difference(const double *cell, int stride)
{
    return cell[-stride] - 2 * cell[0] + cell[stride];
}

void wave_step(const double *now, double *old, const double *speed, double dt, double dx, int nx,
               int ny, int nz)
{
    for (int z = 1; z < nz - 1; z++)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++) {
                int at = (z * ny + y) * nx + x;
                double sum = second_difference(now + at, 1) + second_difference(now + at, nx) +
                             second_difference(now + at, nx * ny);
                double acceleration = speed[at] * speed[at] * sum / (dx * dx);
                old[at] = 2 * now[at] - old[at] + dt * dt * acceleration;
            }
}
