void means(const int *offset, const float *x, float *mean, int segments, int features)
{
    for (int s = 0; s < segments; s++)
        for (int f = 0; f < features; f++) {
            float sum = 0;
            for (int row = offset[s]; row < offset[s + 1]; row++)
                sum += x[row * features + f];
            mean[s * features + f] = sum / (offset[s + 1] - offset[s]);
        }
}
