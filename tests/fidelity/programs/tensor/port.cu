#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;

template <class One, class Two> __global__ void elementwise(One *out, const One *in)
{
    Two x = reinterpret_cast<const Two *>(in)[threadIdx.x], one = {One(1), One(1)};
    Two sum = h2exp(x) + h2log(x + one) + h2sqrt(x) + h2rsqrt(x) + h2rcp(x) + h2sin(x) + h2cos(x);
    sum = __hfma2(x, __lowhigh2highlow(x), sum) + __hmax2(x, __hneg2(x)) + __habs2(-x) + h2tanh(x);
    sum += __shfl_xor_sync(~0U, x * x, 1) + x / (x + one) + h2exp2(x) + h2log2(x + one);
    One low = sum.x + hexp(x.x) + hlog(x.x + One(1)) + hsin(x.x) + hexp10(x.x) / One(3.0);
    One high =
        sum.y + hcos(x.y) + hlog10(x.y + One(1)) + One(float(x.y) / 3) + __hmul_sat(x.y, x.y);
    reinterpret_cast<Two *>(out)[threadIdx.x] = {low, x.y > x.x ? high : -high};
}

__global__ void accumulate(half2 *total, const half2 *x)
{
    atomicAdd(total, x[threadIdx.x]);
    atomicAdd(&total->x, x[threadIdx.x].y);
}

template <class Factor, int DEPTH, class T> __device__ void square(float *out, const T *in)
{
    fragment<matrix_a, 16, 16, DEPTH, Factor, row_major> left;
    fragment<matrix_b, 16, 16, DEPTH, Factor, row_major> right;
    fragment<accumulator, 16, 16, DEPTH, float> sum;
    fill_fragment(sum, 0.0f);
    for (int k = 0; k < 16; k += DEPTH) {
        load_matrix_sync(left, in + k, 16);
        load_matrix_sync(right, in + 16 * k, 16);
        if constexpr (DEPTH == 8)
            for (int e = 0; e < left.num_elements; e++) {
                left.x[e] = __float_to_tf32(left.x[e]);
                right.x[e] = __float_to_tf32(right.x[e]);
            }
        mma_sync(sum, left, right, sum);
    }
    store_matrix_sync(out, sum, 16, mem_row_major);
}

__global__ void squares(float *out, const half *a, const nv_bfloat16 *b, const float *c)
{
    square<half, 16>(out, a);
    square<nv_bfloat16, 16>(out + 256, b);
    square<precision::tf32, 8>(out + 512, c);
}

__global__ void square_by_mma(float *out, const half *in)
{
    __shared__ __align__(16) half tile[256];
    int lane = threadIdx.x;
    unsigned row = __cvta_generic_to_shared(tile + lane % 16 * 16 + lane / 16 * 8), a[4], b[4];
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16; cp.async.wait_all;" ::"r"(row),
                 "l"(in + lane % 16 * 16 + lane / 16 * 8));
    __syncwarp();
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                 : "r"(row));
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
                 : "r"(row));
    for (int side = 0; side < 2; side++) {
        float d[4] = {};
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
                     "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * side]),
                       "r"(b[2 * side + 1]));
        for (int e = 0; e < 4; e++)
            out[(lane / 4 + e / 2 * 8) * 16 + side * 8 + lane % 4 * 2 + e % 2] = d[e];
    }
}
