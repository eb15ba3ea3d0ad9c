template <typename T> void invert(const T *x, T *y, int rounds, int n)
{
    for (int i = 0; i < n; i++) {
        y[i] = x[i];
        for (int round = 0; round < rounds; round++)
            y[i] = 1 / y[i];
    }
}
