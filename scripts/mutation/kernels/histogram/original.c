void tally(const int *x, int *counts, int n, int bins, int low, int step)
{
    for (int i = 0; i < n; i++)
        if (x[i] >= low)
            counts[x[i] >= low + bins * step ? bins - 1 : (x[i] - low) / step]++;
}
