#include <cmath>
#include <numeric>
#include <vector>

// softmax(q k^T / sqrt(head)) v, where each query sees the keys up to its own position.
void attend(const float *q, const float *k, const float *v, float *out, int length, int head)
{
    std::vector<float> weight(length);
    for (int i = 0; i < length; i++) {
        float total = 0;
        for (int j = 0; j <= i; j++) {
            float dot = std::inner_product(q + i * head, q + (i + 1) * head, k + j * head, 0.0f);
            weight[j] = std::exp(dot / std::sqrt((float)head));
            total += weight[j];
        }
        for (int d = 0; d < head; d++) {
            float sum = 0;
            for (int j = 0; j <= i; j++)
                sum += weight[j] * v[j * head + d];
            out[i * head + d] = sum / total;
        }
    }
}
