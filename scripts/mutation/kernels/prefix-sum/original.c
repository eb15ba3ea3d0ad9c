void prefix_sum(const int *x, int *y, int n)
{
    for (int i = 0, sum = 0; i < n; i++)
        y[i] = sum += x[i];
}
