#include <math.h>

void layer_norm(const float *x, const float *gain, const float *bias, float *y, int rows, int width)
{
    for (int row = 0; row < rows; row++, x += width, y += width) {
        float mean = 0, variance = 0;
        for (int k = 0; k < width; k++)
            mean += x[k];
        mean /= width;
        for (int k = 0; k < width; k++)
            variance += (x[k] - mean) * (x[k] - mean);
        float deviation = sqrtf(variance / width + 1e-5f);
        for (int k = 0; k < width; k++)
            y[k] = gain[k] * (x[k] - mean) / deviation + bias[k];
    }
}
