void multiply(const int *start, const int *column, const float *value, const float *x, float *y,
              int rows)
{
    for (int r = 0; r < rows; r++)
        for (int at = start[r]; at < start[r + 1]; at++)
            y[r] += value[at] * x[column[at]];
}
