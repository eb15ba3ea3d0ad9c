/* Follows ug_real, ug_value and ug_reference in the source of a sweep. */

__global__ void ug_values(const ug_real *x, const ug_real *y, ug_real *got, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        got[i] = ug_value(x[i], y[i]);
}

__global__ void ug_references(const ug_real *x, const ug_real *y, double *want, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        want[i] = ug_reference(x[i], y[i]);
}

/* task[0] is 0 for the values, and 1 for the references. */
inline void ug_evaluate(const ug_real *x, const ug_real *y, ug_real *got, double *want,
                        const double *task, int count)
{
    if (task[0] == 0)
        ug_values<<<count / 128 + 1, 128>>>(x, y, got, count);
    else
        ug_references<<<count / 128 + 1, 128>>>(x, y, want, count);
}
