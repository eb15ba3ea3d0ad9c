void assign(const float *point, const float *centre, int *label, int points, int centres, int dims)
{
    for (int p = 0; p < points; p++) {
        float least = 1e30f;
        for (int c = 0; c < centres; c++) {
            float sum = 0;
            for (int d = 0; d < dims; d++) {
                float step = point[p * dims + d] - centre[c * dims + d];
                sum += step * step;
            }
            if (sum < least) {
                least = sum;
                label[p] = c;
            }
        }
    }
}
