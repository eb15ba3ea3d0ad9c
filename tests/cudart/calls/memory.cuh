// tests/cudart/calls/memory.cuh: allocations and pools.
#pragma once
#include "common.cuh"

static void allocations()
{
    char *d = NULL, *h = NULL, *q = NULL, *plain = (char *)aligned_alloc(4096, 16384);
    size_t pitch = 0;
    unsigned flags = 99;
    CALL(cudaMalloc(&d, 1000)), SHOW((uintptr_t)d % 256);
    CALL(cudaMalloc((void **)NULL, 1000));
    q = d, CALL(cudaMalloc(&q, 0)), SHOW(q == NULL);
    q = d, CALL(cudaMalloc(&q, TOO_MUCH)), SHOW(q == NULL);
    CALL(cudaMalloc(&q, (size_t)-1));
    CALL(cudaMalloc(&q, (size_t)40 << 30)), CALL(cudaFree(q));
    CALL(cudaMallocHost(&h, 1000)), SHOW((uintptr_t)h % 256);
    q = d, CALL(cudaMallocHost(&q, 0)), SHOW(q == NULL);
    CALL(cudaMallocHost((void **)NULL, 8));
    CALL(cudaHostAlloc(&q, 64, 0x100));
    CALL(cudaHostAlloc(&q, 64, cudaHostAllocPortable | cudaHostAllocWriteCombined));
    CALL(cudaHostGetFlags(&flags, q)), SHOW(flags), CALL(cudaFreeHost(q));
    CALL(cudaHostGetFlags(&flags, h)), SHOW(flags);
    CALL(cudaHostGetFlags(&flags, plain));
    CALL(cudaHostGetFlags(&flags, d));
    CALL(cudaHostGetDevicePointer(&q, h + 8, 0)), SHOW(q == h + 8);
    CALL(cudaHostGetDevicePointer(&q, h, 1));
    CALL(cudaHostGetDevicePointer(&q, plain, 0));
    CALL(cudaHostGetDevicePointer(&q, d, 0));
    kind_of("device", d), kind_of("within device", d + 999), kind_of("pinned", h + 4);
    kind_of("pageable", plain), kind_of("null", NULL), kind_of("shadow", table);
    CALL(cudaPointerGetAttributes(NULL, d));
    CALL(cudaHostRegister(plain, 4096, 0)), kind_of("registered", plain + 4);
    CALL(cudaHostGetDevicePointer(&q, plain, 0)), SHOW(q == plain);
    CALL(cudaHostGetFlags(&flags, plain)), SHOW(flags);
    CALL(cudaHostRegister(plain, 4096, 0));
    CALL(cudaHostRegister(plain + 100, 8000, 0));
    CALL(cudaHostRegister(plain + 8200, 100, 0));
    CALL(cudaHostRegister(plain + 8400, 100, 0));
    CALL(cudaHostUnregister(plain + 8400));
    CALL(cudaHostUnregister(plain + 8200));
    CALL(cudaMemPrefetchAsync(d, 8, WHERE));
    CALL(cudaHostRegister(h, 1000, 0));
    CALL(cudaHostRegister(d, 1000, 0));
    CALL(cudaHostRegister(NULL, 1000, 0));
    CALL(cudaHostRegister(plain + 8192, 0, 0));
    CALL(cudaHostRegister(plain + 8192, 64, 0x100));
    CALL(cudaFree(plain));
    CALL(cudaFreeHost(plain));
    CALL(cudaHostUnregister(plain + 8));
    CALL(cudaHostUnregister(plain)), kind_of("unregistered", plain);
    CALL(cudaHostUnregister(plain));
    CALL(cudaHostUnregister(h));
    CALL(cudaHostUnregister(NULL));
    CALL(cudaFree(NULL));
    CALL(cudaFree(d + 8));
    CALL(cudaFree(plain));
    CALL(cudaFree(h));
    CALL(cudaFreeHost(NULL));
    CALL(cudaFreeHost(d));
    CALL(cudaFreeHost(plain));
    CALL(cudaFreeHost(h + 8));
    CALL(cudaFreeHost(h));
    CALL(cudaFreeHost(h));
    CALL(cudaFree(d)), kind_of("freed", d);
    CALL(cudaFree(d));
    static const size_t widths[] = {1, 512, 513, 5000};
    for (size_t width : widths)
        CALL(cudaMallocPitch(&d, &pitch, width, 3)), SHOW(pitch), CALL(cudaFree(d));
    d = plain, CALL(cudaMallocPitch(&d, &pitch, 0, 3)), SHOW(d == NULL), SHOW(pitch);
    d = plain, CALL(cudaMallocPitch(&d, &pitch, 8, 0)), SHOW(d == NULL), SHOW(pitch);
    CALL(cudaMallocPitch(&d, NULL, 8, 8));
    CALL(cudaMallocPitch(&d, &pitch, 1 << 22, 1 << 22));
    cudaPitchedPtr box;
    CALL(cudaMalloc3D(&box, make_cudaExtent(100, 5, 3)));
    SHOW(box.pitch), SHOW(box.xsize), SHOW(box.ysize), CALL(cudaFree(box.ptr));
    CALL(cudaMalloc3D(NULL, make_cudaExtent(100, 5, 3)));
    free(plain);
}

static void pools()
{
    int *d = NULL, *q = NULL, h[4];
    uint64_t bytes = 1;
    cudaMemPool_t pool, own;
    CALL(cudaMallocAsync(&d, 64, 0)), kind_of("from a pool", d);
    LAUNCH(fill<<<1, 4>>>(d, 3));
    CALL(cudaMemcpy(h, d, 16, D2H)), SHOW(sum(h, 4));
    CALL(cudaDeviceGetDefaultMemPool(&pool, 99));
    CALL(cudaDeviceGetDefaultMemPool(&pool, 0));
    CALL(cudaDeviceGetMemPool(&own, 0)), SHOW(own == pool);
    CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes)), SHOW(bytes);
    CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes)), SHOW(bytes);
    bytes = 1 << 20, CALL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes));
    CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes)), SHOW(bytes);
    CALL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
    CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, h)), SHOW(h[0]);
    CALL(cudaMemPoolGetAttribute(pool, (cudaMemPoolAttr)99, &bytes));
    CALL(cudaFreeAsync(d, 0));
    CALL(cudaFreeAsync(NULL, 0));
    CALL(cudaFreeAsync(h, 0));
    q = h, CALL(cudaMallocAsync(&q, 0, 0)), SHOW(q == NULL);
    CALL(cudaMallocAsync(&q, TOO_MUCH, 0));
    CALL(cudaMallocAsync(&d, 64, 0)), CALL(cudaDeviceSynchronize()), CALL(cudaFree(d));
    CALL(cudaMalloc(&d, 64)), CALL(cudaFreeAsync(d, 0));
    cudaMemPoolProps wish = {};
    CALL(cudaMemPoolCreate(&own, &wish));
    wish.allocType = cudaMemAllocationTypePinned, wish.location.type = cudaMemLocationTypeDevice;
    CALL(cudaMemPoolCreate(&own, &wish));
    CALL(cudaMallocFromPoolAsync(&d, 64, own, 0)), CALL(cudaFreeAsync(d, 0));
    CALL(cudaDeviceSynchronize());
    CALL(cudaMemPoolTrimTo(own, 0));
    CALL(cudaMemPoolDestroy(own));
    CALL(cudaMemPoolDestroy(pool));
}
