void scale(float *y, const float *x, float gain, int n)
{
    for (int i = 0; i < n; i++)
        y[i] = gain * x[i];
}
