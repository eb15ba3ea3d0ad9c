void slope(const float *y, float *dydx, float dx, int n)
{
    for (int i = 0; i < n; i++)
        dydx[i] = (y[(i + 1) % n] - y[(i + n - 1) % n]) / (2 * dx);
}
