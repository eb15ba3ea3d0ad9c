/* The sum of each run of `width` values; the last run may be short. */
void partial_sums(const float *x, float *sums, int n, int width)
{
    for (int start = 0; start < n; start += width) {
        double sum = 0;
        for (int i = start; i < start + width && i < n; i++)
            sum += x[i];
        sums[start / width] = (float)sum;
    }
}
