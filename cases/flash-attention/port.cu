#include <math.h>

constexpr int HEAD = 8, QUERIES = 32, KEYS = 16;

// Causal attention with one thread a query. Keys and values pass through shared memory in tiles,
// and the softmax is kept up to date tile by tile, so the matrix of scores is never stored.
__global__ void attend(const float *q, const float *k, const float *v, float *out, int length)
{
    __shared__ float k_tile[KEYS * HEAD], v_tile[KEYS * HEAD];
    int query = blockIdx.x * QUERIES + threadIdx.x;
    int keys = min(length, (blockIdx.x + 1) * QUERIES);
    float own[HEAD], blend[HEAD];
    for (int d = 0; d < HEAD; d++) {
        own[d] = query < length ? q[query * HEAD + d] * rsqrtf(HEAD) : 0.0f;
        blend[d] = 0.0f;
    }
    float top = -INFINITY, total = 0.0f;
    for (int start = 0; start < keys; start += KEYS) {
        for (int at = threadIdx.x; at < min(KEYS, keys - start) * HEAD; at += QUERIES) {
            k_tile[at] = k[start * HEAD + at];
            v_tile[at] = v[start * HEAD + at];
        }
        __syncthreads();
        int visible = min(KEYS, min(keys, query + 1) - start);
        float score[KEYS], new_top = top;
        for (int j = 0; j < visible; j++) {
            score[j] = 0.0f;
            for (int d = 0; d < HEAD; d++)
                score[j] += own[d] * k_tile[j * HEAD + d];
            new_top = fmaxf(new_top, score[j]);
        }
        float rescale = expf(top - new_top);
        total *= rescale;
        for (int d = 0; d < HEAD; d++)
            blend[d] *= rescale;
        for (int j = 0; j < visible; j++) {
            float weight = expf(score[j] - new_top);
            total += weight;
            for (int d = 0; d < HEAD; d++)
                blend[d] += weight * v_tile[j * HEAD + d];
        }
        top = new_top;
        __syncthreads();
    }
    if (query < length)
        for (int d = 0; d < HEAD; d++)
            out[query * HEAD + d] = blend[d] / total;
}
