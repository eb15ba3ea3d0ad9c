/* c = a b, where a is m x k and b is k x n, all row-major. */
void multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    for (int row = 0; row < m; row++)
        for (int column = 0; column < n; column++) {
            float sum = 0;
            for (int j = 0; j < k; j++)
                sum += a[row * k + j] * b[j * n + column];
            c[row * n + column] = sum;
        }
}
