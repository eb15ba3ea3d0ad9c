void filter(const float *x, const float *taps, float *y, int n)
{
    for (int i = 0; i < n; i++) {
        y[i] = 0;
        for (int k = 0; k < 7; k++) {
            int from = i + 3 - k;
            y[i] += taps[k] * x[from < 0 ? 0 : from < n ? from : n - 1];
        }
    }
}
