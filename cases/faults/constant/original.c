void fall_speed(const double *seconds, double *speed, int n)
{
    for (int i = 0; i < n; i++)
        speed[i] = 9.80665 * seconds[i];
}
