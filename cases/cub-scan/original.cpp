#include <numeric>

void cumulative(const float *weight, float *cdf, int rows, int width)
{
    for (int row = 0; row < rows; row++, weight += width, cdf += width) {
        std::partial_sum(weight, weight + width, cdf);
        float total = cdf[width - 1];
        for (int k = 0; k < width; k++)
            cdf[k] /= total;
    }
}
