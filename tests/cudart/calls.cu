// tests/cudart/calls.cu: good and bad calls of the runtime, each printed with its answer.
// Nothing here is undefined, and no answer depends on which GPU of sm_90 gives it. With an
// argument, only that part runs.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A call's code, and the last error that it leaves, where that differs.
static __attribute__((noinline)) void answer(const char *call, cudaError_t code)
{
    cudaError_t last = cudaGetLastError();
    printf(last == code ? "%s: %d\n" : "%s: %d, last %d\n", call, code, last);
}

static __attribute__((noinline)) void value(const char *text, long long number)
{
    printf("%s = %lld\n", text, number);
}

#define CALL(...) answer(#__VA_ARGS__, __VA_ARGS__)
#define LAUNCH(...) (__VA_ARGS__, answer(#__VA_ARGS__, cudaPeekAtLastError()))
#define SHOW(...) value(#__VA_ARGS__, (long long)(__VA_ARGS__))

#if CUDART_VERSION >= 13000
#define EDGES NULL,
#define WHERE {cudaMemLocationTypeDevice, 0}, 0
#else
#define WHERE 0
#define EDGES
#endif

static const cudaMemcpyKind H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost,
                            D2D = cudaMemcpyDeviceToDevice, H2H = cudaMemcpyHostToHost,
                            ANY = cudaMemcpyDefault;
static const cudaFuncAttribute DYNAMIC = cudaFuncAttributeMaxDynamicSharedMemorySize;
static const size_t TOO_MUCH = (size_t)1 << 42;

__device__ int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__constant__ int factors[4];
static int not_a_symbol[4];

__global__ void idle()
{
}
__global__ void fill(int *p, int v)
{
    p[threadIdx.x] = v + threadIdx.x;
}
__global__ void scale(int *p)
{
    p[threadIdx.x] = table[threadIdx.x] * factors[threadIdx.x];
}
__global__ void __launch_bounds__(128) bounded()
{
}
__global__ void __cluster_dims__(2, 1, 1) paired()
{
}
__global__ void roomy(int *p)
{
    __shared__ int row[1000];
    if (!p)
        return;
    row[threadIdx.x] = threadIdx.x;
    __syncthreads();
    p[threadIdx.x] = row[blockDim.x - 1 - threadIdx.x];
}

static int sum(const int *p, int n)
{
    unsigned total = 0;
    for (int i = 0; i < n; i++)
        total = total * 31 + p[i];
    return total % 1000003;
}

static void devices()
{
    int n = -1, m = -1;
    unsigned flags = 99;
    size_t free_bytes = 0, total = 0;
    CALL(cudaGetDeviceCount(&n)), SHOW(n >= 1);
    CALL(cudaGetDeviceCount(NULL));
    CALL(cudaGetDevice(&n)), SHOW(n);
    CALL(cudaGetDevice(NULL));
    CALL(cudaSetDevice(0));
    CALL(cudaSetDevice(-1));
    CALL(cudaSetDevice(99));
    n = 0, CALL(cudaSetValidDevices(&n, 1));
    n = 99, CALL(cudaSetValidDevices(&n, 1));
    CALL(cudaInitDevice(0, 0, 0));
    CALL(cudaInitDevice(99, 0, 0));
    CALL(cudaGetDeviceFlags(&flags)), SHOW(flags);
    CALL(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    CALL(cudaGetDeviceFlags(&flags)), SHOW(flags);
    CALL(cudaSetDeviceFlags(cudaDeviceMapHost));
    CALL(cudaGetDeviceFlags(&flags)), SHOW(flags);
    CALL(cudaSetDeviceFlags(3));
    CALL(cudaSetDeviceFlags(0x1000));
    CALL(cudaGetDeviceFlags(NULL));
    CALL(cudaRuntimeGetVersion(&n)), SHOW(n == CUDART_VERSION);
    CALL(cudaDriverGetVersion(&n)), SHOW(n >= CUDART_VERSION / 1000 * 1000);
    CALL(cudaRuntimeGetVersion(NULL));
    CALL(cudaDriverGetVersion(NULL));
    CALL(cudaDeviceCanAccessPeer(&n, 0, 0)), SHOW(n);
    CALL(cudaDeviceCanAccessPeer(&n, 0, 99));
    CALL(cudaDeviceEnablePeerAccess(0, 0));
    CALL(cudaDeviceEnablePeerAccess(99, 0));
    CALL(cudaDeviceDisablePeerAccess(0));
    CALL(cudaDeviceDisablePeerAccess(99));
    CALL(cudaDeviceGetStreamPriorityRange(&n, &m)), SHOW(n), SHOW(m);
    CALL(cudaDeviceGetStreamPriorityRange(NULL, NULL));
    CALL(cudaMemGetInfo(&free_bytes, &total)), SHOW(free_bytes && free_bytes < total);
    CALL(cudaMemGetInfo(NULL, NULL));
    cudaFuncCache cache;
    CALL(cudaDeviceGetCacheConfig(&cache)), SHOW(cache);
    CALL(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    CALL(cudaDeviceGetCacheConfig(&cache)), SHOW(cache);
    CALL(cudaDeviceSetCacheConfig((cudaFuncCache)9));
    CALL(cudaDeviceSetCacheConfig(cudaFuncCachePreferNone));
    cudaSharedMemConfig banks;
    CALL(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
    CALL(cudaDeviceGetSharedMemConfig(&banks)), SHOW(banks);
    char bus[32];
    CALL(cudaDeviceGetPCIBusId(bus, sizeof bus, 0)), SHOW(strlen(bus));
    CALL(cudaDeviceGetPCIBusId(bus, sizeof bus, 99));
    CALL(cudaCtxResetPersistingL2Cache());
    CALL(cudaDeviceSynchronize());
}

static void attributes()
{
    // All but clocks, sizes of memory and cache, addresses, and what the host's system decides.
    static const int ranges[][2] = {{1, 12},    {14, 16},   {18, 19},  {21, 31},   {39, 39},
                                    {41, 43},   {45, 49},   {51, 84},  {87, 87},   {89, 91},
                                    {95, 95},   {97, 97},   {99, 99},  {106, 106}, {111, 111},
                                    {115, 115}, {120, 120}, {126, 126}};
    int n = -1;
    for (const int *range : ranges)
        for (int k = range[0]; k <= range[1]; k++) {
            cudaError_t code = cudaDeviceGetAttribute(&n, (cudaDeviceAttr)k, 0);
            printf("attribute %d: %d, %d\n", k, code, n);
        }
    CALL(cudaDeviceGetAttribute(&n, (cudaDeviceAttr)0, 0));
    CALL(cudaDeviceGetAttribute(&n, (cudaDeviceAttr)9999, 0));
    CALL(cudaDeviceGetAttribute(&n, cudaDevAttrWarpSize, 99));
    CALL(cudaDeviceGetAttribute(NULL, cudaDevAttrWarpSize, 0));
    cudaDeviceProp p;
    CALL(cudaGetDeviceProperties(&p, 99));
    CALL(cudaGetDeviceProperties(NULL, 0));
    CALL(cudaGetDeviceProperties(&p, 0));
    SHOW(p.name[0] != 0), SHOW(p.totalGlobalMem >> 36 != 0), SHOW(p.sharedMemPerBlock);
    SHOW(p.regsPerBlock), SHOW(p.warpSize), SHOW(p.memPitch), SHOW(p.maxThreadsPerBlock);
    SHOW(p.maxThreadsDim[0]), SHOW(p.maxThreadsDim[2]), SHOW(p.maxGridSize[0]);
    SHOW(p.maxGridSize[2]), SHOW(p.totalConstMem), SHOW(p.major), SHOW(p.minor);
    SHOW(p.textureAlignment), SHOW(p.texturePitchAlignment), SHOW(p.multiProcessorCount);
    SHOW(p.integrated), SHOW(p.canMapHostMemory), SHOW(p.maxTexture1D), SHOW(p.maxTexture2D[1]);
    SHOW(p.maxTexture3D[2]), SHOW(p.maxSurfaceCubemapLayered[1]), SHOW(p.surfaceAlignment);
    SHOW(p.concurrentKernels), SHOW(p.unifiedAddressing), SHOW(p.maxThreadsPerMultiProcessor);
    SHOW(p.streamPrioritiesSupported), SHOW(p.sharedMemPerMultiprocessor);
    SHOW(p.regsPerMultiprocessor), SHOW(p.managedMemory), SHOW(p.concurrentManagedAccess);
    SHOW(p.cooperativeLaunch), SHOW(p.sharedMemPerBlockOptin), SHOW(p.maxBlocksPerMultiProcessor);
    SHOW(p.reservedSharedMemPerBlock), SHOW(p.hostRegisterSupported);
    SHOW(p.memoryPoolsSupported), SHOW(p.clusterLaunch);
    CALL(cudaChooseDevice(&n, &p)), SHOW(n);
}

static void limits()
{
    size_t size = 0;
    for (int k = 0; k < 9; k++) {
        cudaError_t code = cudaDeviceGetLimit(&size, (cudaLimit)k);
        printf("limit %d: %d, %zu\n", k, code, code || k == 1 || k == 6 ? 0 : size);
        cudaGetLastError();
    }
    CALL(cudaDeviceGetLimit(NULL, cudaLimitStackSize));
    CALL(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    CALL(cudaDeviceGetLimit(&size, cudaLimitStackSize)), SHOW(size);
    CALL(cudaDeviceSetLimit(cudaLimitStackSize, 1001));
    CALL(cudaDeviceGetLimit(&size, cudaLimitStackSize)), SHOW(size);
    CALL(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
    CALL(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    CALL(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize)), SHOW(size);
    CALL(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 16 << 20));
    CALL(cudaDeviceGetLimit(&size, cudaLimitPrintfFifoSize)), SHOW(size);
    CALL(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 32));
    CALL(cudaDeviceGetLimit(&size, cudaLimitMaxL2FetchGranularity)), SHOW(size);
    CALL(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
    CALL(cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4));
    CALL(cudaDeviceSetLimit((cudaLimit)99, 1));
}

static void errors()
{
    static const int codes[] = {0,   1,   2,   3,   4,   9,   12,  13,  17,   21,  35,  52,
                                98,  100, 101, 209, 215, 217, 400, 401, 600,  700, 701, 704,
                                705, 710, 712, 713, 716, 719, 720, 800, 801,  900, 901, 902,
                                903, 904, 905, 906, 907, 910, 912, 999, 12345};
    for (int code : codes)
        printf("%d %s: %s\n", code, cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));
    void *p;
    SHOW(cudaSetDevice(99)), SHOW(cudaPeekAtLastError()), SHOW(cudaPeekAtLastError());
    SHOW(cudaDeviceSynchronize()), SHOW(cudaPeekAtLastError());
    SHOW(cudaMalloc(&p, TOO_MUCH)), SHOW(cudaGetLastError()), SHOW(cudaGetLastError());
    idle<<<0, 1>>>();
    idle<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize()), SHOW(cudaGetLastError());
}

static void kind_of(const char *name, const void *p)
{
    cudaPointerAttributes a;
    cudaError_t code = cudaPointerGetAttributes(&a, p);
    printf("%s: %d, type %d, device %d, on device %d, on host %d\n", name, code, a.type, a.device,
           a.devicePointer ? 1 + (a.devicePointer != p) : 0,
           a.hostPointer ? 1 + (a.hostPointer != p) : 0);
}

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

static void copies()
{
    int h[512], back[512] = {}, *d, *e, *pinned;
    for (int i = 0; i < 512; i++)
        h[i] = i * i;
    CALL(cudaMalloc(&d, 1000)), CALL(cudaMalloc(&e, 1000)), CALL(cudaMallocHost(&pinned, 1000));
    CALL(cudaMemcpy(d, h, 1000, H2D));
    CALL(cudaMemcpy(e, d, 1000, D2D));
    CALL(cudaMemcpy(back, e, 1000, D2H)), SHOW(sum(back, 512));
    CALL(cudaMemcpy(back, h + 1, 1000, H2H)), SHOW(sum(back, 512));
    CALL(cudaMemcpy(pinned, d + 2, 992, ANY)), SHOW(sum(pinned, 248));
    CALL(cudaMemcpy(e, pinned, 992, D2D));
    CALL(cudaMemcpy(pinned, h, 1000, H2D));
    CALL(cudaMemcpy(back, pinned, 1000, D2H)), SHOW(sum(back, 512));
    CALL(cudaMemcpyPeer(e, 0, d, 0, 1000));
    CALL(cudaMemcpyPeer(e, 0, d, 99, 1000));
    CALL(cudaMemcpyPeerAsync(e, 0, d, 0, 1000, 0));
    CALL(cudaMemcpy(d, h, 0, H2D));
    CALL(cudaMemcpy(NULL, NULL, 0, H2D));
    CALL(cudaMemcpy(NULL, h, 4, H2D));
    CALL(cudaMemcpy(d, NULL, 4, H2D));
    CALL(cudaMemcpy(NULL, d, 4, D2H));
    CALL(cudaMemcpy(d, h, 4, (cudaMemcpyKind)7));
    CALL(cudaMemcpy(d, h, 0, (cudaMemcpyKind)7));
    CALL(cudaMemcpy(d, h, 1001, H2D));
    CALL(cudaMemcpy(d, h, 2000, H2D));
    CALL(cudaMemcpy(back, d + 1, 1000, D2H));
    CALL(cudaMemcpy(e + 1, d, 1000, D2D));
    CALL(cudaMemcpy(pinned + 1, d, 1000, D2H));
    CALL(cudaMemcpyAsync(d, pinned + 1, 1000, H2D));
    CALL(cudaMemcpyAsync(d, h, 1004, H2D));
    CALL(cudaMemcpyAsync(d, h + 7, 1000, H2D));
    CALL(cudaMemcpyAsync(back, d, 1000, D2H));
    CALL(cudaStreamSynchronize(0)), SHOW(sum(back, 512));
    CALL(cudaMemset(d, 0x101, 10));
    CALL(cudaMemsetAsync((char *)d + 13, 2, 5));
    CALL(cudaMemcpy(back, d, 1000, ANY)), SHOW(sum(back, 512));
    CALL(cudaMemset(pinned, 3, 1000)), SHOW(pinned[249]);
    CALL(cudaMemset(d, 0, 1001));
    CALL(cudaMemset(pinned, 0, 1001));
    CALL(cudaMemset(h, 0, 4));
    CALL(cudaMemset(h, 0, 0));
    CALL(cudaMemset(NULL, 0, 4));
    CALL(cudaMemset(NULL, 0, 0));
    CALL(cudaMemsetAsync(h, 0, 4));
    CALL(cudaMemset(table, 0, 4));

    CALL(cudaMemcpy2D(d, 100, h, 40, 24, 10, H2D));
    CALL(cudaMemset2D(d + 1, 100, 1, 8, 3));
    CALL(cudaMemcpy2DAsync(e, 48, d, 100, 24, 10, D2D));
    CALL(cudaMemset2DAsync(e, 48, 2, 4, 2));
    CALL(cudaMemcpy2D(back, 28, e, 48, 24, 10, D2H)), SHOW(sum(back, 512));
    CALL(cudaMemcpy2D(d, 20, h, 40, 24, 10, H2D));
    CALL(cudaMemcpy2D(d, 100, h, 20, 24, 10, H2D));
    CALL(cudaMemcpy2D(d, 20, h, 20, 24, 1, H2D));
    CALL(cudaMemcpy2D(d, 100, h, 40, 24, 11, H2D));
    CALL(cudaMemcpy2D(d, 108, h, 40, 28, 10, H2D));
    CALL(cudaMemcpy2D(d, 100, h, 40, 0, 10, H2D));
    CALL(cudaMemcpy2D(d, 20, h, 40, 24, 0, H2D));
    CALL(cudaMemset2D(d, 20, 0, 24, 2));
    CALL(cudaMemset2D(d, 20, 0, 24, 1));
    CALL(cudaMemset2D(d, 100, 0, 24, 11));

    cudaMemcpy3DParms p = {};
    p.srcPtr = make_cudaPitchedPtr(h, 32, 32, 4), p.dstPtr = make_cudaPitchedPtr(d, 40, 40, 5);
    p.srcPos = make_cudaPos(4, 1, 1), p.dstPos = make_cudaPos(8, 2, 0);
    p.extent = make_cudaExtent(16, 3, 4), p.kind = H2D;
    CALL(cudaMemset3D(p.dstPtr, 0, make_cudaExtent(40, 5, 5)));
    CALL(cudaMemset3DAsync(p.dstPtr, 1, make_cudaExtent(4, 2, 2)));
    CALL(cudaMemcpy3D(&p));
    CALL(cudaMemcpy3DAsync(&p));
    CALL(cudaMemcpy(back, d, 1000, D2H)), SHOW(sum(back, 512));
    p.extent.depth = 6, CALL(cudaMemcpy3D(&p));
    p.extent = make_cudaExtent(36, 1, 1), CALL(cudaMemcpy3D(&p));
    p.extent = make_cudaExtent(36, 2, 2), CALL(cudaMemcpy3D(&p));
    p.extent = make_cudaExtent(32, 2, 2), CALL(cudaMemcpy3D(&p));
    p.extent = make_cudaExtent(16, 4, 2), CALL(cudaMemcpy3D(&p));
    p.extent = make_cudaExtent(16, 0, 2), CALL(cudaMemcpy3D(&p));
    CALL(cudaMemcpy3D(NULL));
    cudaMemcpy3DPeerParms peer = {};
    peer.srcPtr = p.dstPtr, peer.dstPtr = make_cudaPitchedPtr(e, 16, 16, 2);
    peer.srcPos = p.dstPos, peer.extent = make_cudaExtent(16, 2, 3);
    CALL(cudaMemcpy3DPeer(&peer));
    CALL(cudaMemcpy(back, e, 96, D2H)), SHOW(sum(back, 24));
    peer.dstDevice = 99, CALL(cudaMemcpy3DPeerAsync(&peer));
    CALL(cudaMemcpy2D(back, 0, d, 0, 24, 1, D2H));
    p.srcPtr.pitch = 0, p.srcPos = make_cudaPos(0, 0, 0), p.extent = make_cudaExtent(16, 1, 1);
    CALL(cudaMemcpy3D(&p));
    CALL(cudaMemset3D(p.dstPtr, 0, make_cudaExtent(44, 2, 2)));
    CALL(cudaMemset3D(p.dstPtr, 0, make_cudaExtent(40, 6, 2)));
    CALL(cudaMemset3D(p.dstPtr, 0, make_cudaExtent(40, 5, 6)));
    CALL(cudaFree(e));
    CALL(cudaMemset(e, 0, 4));
    CALL(cudaMemcpy(e, h, 4, H2D));
    CALL(cudaFree(d)), CALL(cudaFreeHost(pinned));
}

static void symbols()
{
    int h[16] = {9, 8, 7, 6}, *d, *at = NULL;
    size_t size = 0;
    CALL(cudaMalloc(&d, 64));
    CALL(cudaMemcpyToSymbol(factors, h, 16));
    CALL(cudaMemcpyToSymbolAsync(table, h, 4, 8));
    LAUNCH(scale<<<1, 4>>>(d));
    CALL(cudaMemcpyToSymbol(table, d, 16, 16, D2D));
    CALL(cudaMemcpyFromSymbol(h, table, 32)), SHOW(sum(h, 8));
    CALL(cudaMemcpyFromSymbolAsync(d, factors, 8, 8, ANY));
    CALL(cudaMemcpyToSymbol(factors, h, 17));
    CALL(cudaMemcpyToSymbol(factors, h, 16, 4));
    CALL(cudaMemcpyToSymbol(factors, h, 0, 20));
    CALL(cudaMemcpyFromSymbol(h, factors, 20));
    CALL(cudaMemcpyToSymbol(factors, h, 4, 0, D2H));
    CALL(cudaMemcpyToSymbol(factors, h, 4, 0, H2H));
    CALL(cudaMemcpyFromSymbol(h, factors, 4, 0, H2D));
    CALL(cudaMemcpyToSymbol(not_a_symbol, h, 4));
    CALL(cudaMemcpyToSymbol(not_a_symbol, h, 0));
    CALL(cudaMemcpyToSymbol("factors", h, 4));
    CALL(cudaMemcpyToSymbol((const void *)(factors + 1), h, 4));
    CALL(cudaMemcpyToSymbol((const void *)d, h, 4));
    CALL(cudaMemcpyFromSymbol(h, (const void *)NULL, 4));
    CALL(cudaGetSymbolSize(&size, table)), SHOW(size);
    CALL(cudaGetSymbolSize(&size, not_a_symbol));
    CALL(cudaGetSymbolAddress((void **)&at, not_a_symbol));
    CALL(cudaGetSymbolAddress((void **)&at, table)), kind_of("variable", at);
    CALL(cudaMemset(at, 0, 8));
    CALL(cudaMemcpy(h, at, 32, D2H)), SHOW(sum(h, 8));
    CALL(cudaFree(at));
    CALL(cudaFree(d));
}

static void count_up(void *counter)
{
    ++*(int *)counter;
}
static void count_status(cudaStream_t, cudaError_t code, void *counter)
{
    *(int *)counter += 10 + code;
}

static void streams()
{
    cudaStream_t s, t;
    cudaEvent_t first, second, untimed;
    unsigned flags = 99;
    int n = 0;
    float ms = -1;
    CALL(cudaStreamCreate(NULL));
    CALL(cudaStreamCreateWithFlags(&s, 7));
    CALL(cudaStreamCreate(&s));
    CALL(cudaStreamGetFlags(s, &flags)), SHOW(flags);
    CALL(cudaStreamCreateWithPriority(&t, cudaStreamNonBlocking, -100));
    CALL(cudaStreamGetFlags(t, &flags)), SHOW(flags);
    CALL(cudaStreamGetPriority(t, &n)), SHOW(n);
    CALL(cudaStreamGetPriority(0, &n)), SHOW(n);
    CALL(cudaStreamGetFlags(cudaStreamPerThread, &flags)), SHOW(flags);
    CALL(cudaStreamGetFlags(s, NULL));
    unsigned long long ids[2];
    CALL(cudaStreamGetId(s, ids)), CALL(cudaStreamGetId(t, ids + 1)), SHOW(ids[0] != ids[1]);
    cudaStreamCaptureStatus capture;
    CALL(cudaStreamIsCapturing(s, &capture)), SHOW(capture);
    CALL(cudaStreamQuery(s));
    CALL(cudaStreamSynchronize(cudaStreamLegacy));
    CALL(cudaStreamSynchronize(cudaStreamPerThread));
    n = 0, CALL(cudaLaunchHostFunc(s, count_up, &n));
    CALL(cudaStreamAddCallback(s, count_status, &n, 0));
    CALL(cudaStreamAddCallback(s, count_status, &n, 1));
    CALL(cudaStreamAddCallback(s, NULL, &n, 0));
    CALL(cudaStreamSynchronize(s)), SHOW(n);
    CALL(cudaEventCreate(NULL));
    CALL(cudaEventCreateWithFlags(&first, 0x100));
    CALL(cudaEventCreateWithFlags(&first, cudaEventInterprocess));
    CALL(cudaEventCreate(&first));
    CALL(cudaEventCreateWithFlags(&second, cudaEventBlockingSync));
    CALL(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    CALL(cudaEventQuery(first));
    CALL(cudaEventSynchronize(first));
    CALL(cudaStreamWaitEvent(t, first));
    CALL(cudaEventElapsedTime(&ms, first, second));
    CALL(cudaEventRecord(first, s));
    CALL(cudaEventSynchronize(first));
    CALL(cudaEventElapsedTime(&ms, first, second));
    LAUNCH(idle<<<1, 1, 0, s>>>());
    CALL(cudaEventRecordWithFlags(second, s, 0));
    CALL(cudaEventRecordWithFlags(second, s, 8));
    CALL(cudaEventRecord(untimed, s));
    CALL(cudaStreamWaitEvent(t, untimed, 8));
    CALL(cudaStreamWaitEvent(t, untimed));
    CALL(cudaStreamSynchronize(t));
    CALL(cudaEventQuery(second));
    CALL(cudaEventElapsedTime(&ms, first, second)), SHOW(ms > 0);
    CALL(cudaEventElapsedTime(&ms, second, first)), SHOW(ms < 0);
    CALL(cudaEventElapsedTime(&ms, first, first)), SHOW(ms == 0);
    CALL(cudaEventElapsedTime(&ms, first, untimed));
    CALL(cudaEventElapsedTime(NULL, first, second));
    CALL(cudaEventElapsedTime(&ms, NULL, second));
    CALL(cudaEventRecord(NULL));
    CALL(cudaEventQuery(NULL));
    CALL(cudaEventSynchronize(NULL));
    CALL(cudaStreamWaitEvent(s, NULL));
    CALL(cudaEventDestroy(NULL));
    CALL(cudaEventDestroy(first)), CALL(cudaEventDestroy(second)), CALL(cudaEventDestroy(untimed));
    CALL(cudaStreamDestroy(0));
    CALL(cudaStreamDestroy(s)), CALL(cudaStreamDestroy(t));
}

static void describe(const char *name, const void *kernel)
{
    cudaFuncAttributes a;
    cudaError_t code = cudaFuncGetAttributes(&a, kernel);
    printf("%s: %d, shared %zu, local %zu, threads %d, versions %d %d, dynamic %d, carveout %d, "
           "cluster %d (%d, %d, %d) %d\n",
           name, code, a.sharedSizeBytes, a.localSizeBytes, a.maxThreadsPerBlock, a.ptxVersion,
           a.binaryVersion, a.maxDynamicSharedSizeBytes, a.preferredShmemCarveout,
           a.clusterDimMustBeSet, a.requiredClusterWidth, a.requiredClusterHeight,
           a.requiredClusterDepth, a.nonPortableClusterSizeAllowed);
}

static void occupancy(const char *name, const void *kernel, int threads, size_t shared)
{
    int blocks = -1;
    cudaError_t code =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared);
    printf("%s with %d threads and %zu bytes: %d, %d\n", name, threads, shared, code,
           code ? 0 : blocks);
    cudaGetLastError();
}

static void kernels()
{
    cudaFuncAttributes a;
    int n = 0, m = 0;
    size_t size = 0;
    describe("idle", (void *)idle), describe("bounded", (void *)bounded);
    describe("roomy", (void *)roomy), describe("paired", (void *)paired);
    CALL(cudaFuncGetAttributes(&a, (void *)count_up));
    CALL(cudaFuncGetAttributes(&a, (void *)NULL));
    CALL(cudaFuncGetAttributes(NULL, idle));
    static const int counts[] = {0, 1, 32, 96, 129, 1000, 1024, 1025};
    for (int threads : counts)
        occupancy("idle", (void *)idle, threads, 0),
            occupancy("bounded", (void *)bounded, threads, 0);
    static const size_t sizes[] = {1, 6272, 6273, 20096, 20200, 45152, 45153, 49152, 49153, 300000};
    for (size_t shared : sizes)
        occupancy("idle", (void *)idle, 32, shared), occupancy("roomy", (void *)roomy, 32, shared);
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(NULL, idle, 32, 0));
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&n, (void *)count_up, 32, 0));
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&n, idle, 32, 0, 8));
    CALL(cudaOccupancyMaxPotentialBlockSize(&n, &m, idle)), SHOW(n), SHOW(m);
    CALL(cudaOccupancyMaxPotentialBlockSize(&n, &m, bounded, 10000)), SHOW(n), SHOW(m);
    CALL(cudaOccupancyAvailableDynamicSMemPerBlock(&size, idle, 8, 128)), SHOW(size);
    CALL(cudaOccupancyAvailableDynamicSMemPerBlock(&size, roomy, 1, 128)), SHOW(size);
    CALL(cudaOccupancyAvailableDynamicSMemPerBlock(&size, roomy, 11, 128)), SHOW(size);
    CALL(cudaFuncSetCacheConfig(fill, cudaFuncCachePreferShared));
    CALL(cudaFuncSetCacheConfig(fill, (cudaFuncCache)9));
    CALL(cudaFuncSetCacheConfig((void *)count_up, cudaFuncCachePreferL1));
    CALL(cudaFuncSetAttribute(fill, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
    CALL(cudaFuncSetAttribute(fill, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    CALL(cudaFuncSetAttribute(fill, cudaFuncAttributePreferredSharedMemoryCarveout, -2));
    CALL(cudaFuncSetAttribute(fill, (cudaFuncAttribute)1, 1));
    describe("fill", (void *)fill);
    CALL(cudaFuncSetAttribute(roomy, DYNAMIC, -1));
    CALL(cudaFuncSetAttribute(roomy, DYNAMIC, 232448 - 3999));
    LAUNCH(roomy<<<1, 1, 45152>>>(NULL));
    LAUNCH(roomy<<<1, 1, 45153>>>(NULL));
    CALL(cudaFuncSetAttribute(roomy, DYNAMIC, 232448 - 4000));
    describe("roomy", (void *)roomy), occupancy("roomy", (void *)roomy, 32, 100000);
    LAUNCH(roomy<<<1, 1, 232448 - 4000>>>(NULL));
    LAUNCH(roomy<<<1, 1, 232448 - 3999>>>(NULL));
    CALL(cudaFuncSetAttribute(roomy, DYNAMIC, 1000));
    occupancy("roomy", (void *)roomy, 32, 1001);
    LAUNCH(roomy<<<1, 1, 1000>>>(NULL));
    LAUNCH(roomy<<<1, 1, 1001>>>(NULL));
    CALL(cudaFuncSetAttribute(roomy, DYNAMIC, 0));
    LAUNCH(roomy<<<1, 1, 4>>>(NULL));
    CALL(cudaDeviceSynchronize());
}

static cudaError_t in_clusters(void (*kernel)(), int blocks, int width)
{
    cudaLaunchAttribute cluster = {};
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {(unsigned)width, 1, 1};
    cudaLaunchConfig_t config = {dim3(blocks), dim3(32), 0, 0, &cluster, 1};
    return cudaLaunchKernelEx(&config, kernel);
}

static void launches()
{
    int *d, *pinned, v = 5, h[4];
    void *arguments[] = {&d, &v};
    CALL(cudaMalloc(&d, 16)), CALL(cudaMallocHost(&pinned, 16));
    LAUNCH(idle<<<0, 1>>>());
    LAUNCH(idle<<<1, 0>>>());
    LAUNCH(idle<<<1, 1024>>>());
    LAUNCH(idle<<<1, 1025>>>());
    LAUNCH(idle<<<1, dim3(32, 33)>>>());
    LAUNCH(idle<<<1, dim3(1, 1, 64)>>>());
    LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(idle<<<dim3(1, 65536), 1>>>());
    LAUNCH(idle<<<dim3(1, 1, 65536), 1>>>());
    LAUNCH(idle<<<0x80000000U, 1>>>());
    LAUNCH(idle<<<1, 1, 49152>>>());
    LAUNCH(idle<<<1, 1, 49153>>>());
    LAUNCH(idle<<<1, 1, (size_t)-4>>>());
    LAUNCH(bounded<<<1, 128>>>());
    LAUNCH(bounded<<<1, 129>>>());
    LAUNCH(paired<<<4, 32>>>());
    LAUNCH(paired<<<3, 32>>>());
    CALL(in_clusters(idle, 8, 4));
    CALL(in_clusters(idle, 6, 4));
    CALL(in_clusters(idle, 16, 16));
    CALL(cudaFuncSetAttribute(idle, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    CALL(in_clusters(idle, 16, 16));
    CALL(in_clusters(idle, 32, 32));
    CALL(in_clusters(paired, 4, 2));
    CALL(in_clusters(paired, 4, 4));
    CALL(cudaLaunchKernel((void *)fill, 1, 4, arguments, 0, 0));
    CALL(cudaMemcpy(h, d, 16, D2H)), SHOW(sum(h, 4));
    CALL(cudaLaunchKernel((void *)fill, 1, 2000, arguments, 0, 0));
    CALL(cudaLaunchKernel((void *)count_up, 1, 4, arguments, 0, 0));
    CALL(cudaLaunchKernel((void *)NULL, 1, 4, arguments, 0, 0));
    CALL(cudaLaunchKernel((void *)idle, 1, 4, NULL, 0, 0));
    CALL(cudaLaunchCooperativeKernel((void *)idle, 132 * 10, 32, NULL, 20200, 0));
    CALL(cudaLaunchCooperativeKernel((void *)idle, 132 * 10 + 1, 32, NULL, 20200, 0));
    CALL(cudaLaunchCooperativeKernel((void *)idle, 0, 32, NULL, 0, 0));
    cudaLaunchConfig_t config = {dim3(1), dim3(4)};
    CALL(cudaLaunchKernelEx(&config, fill, pinned, 7));
    CALL(cudaDeviceSynchronize()), SHOW(sum(pinned, 4));
    CALL(cudaFree(d)), CALL(cudaFreeHost(pinned));
}

static void graphs()
{
    cudaStream_t s, t;
    cudaEvent_t fork, join;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t ready;
    cudaStreamCaptureStatus status;
    const cudaStreamCaptureMode global = cudaStreamCaptureModeGlobal;
    int *d, *h, calls = 0;
    size_t count = 0;
    CALL(cudaMalloc(&d, 32)), CALL(cudaMallocHost(&h, 32)), CALL(cudaMemset(h, 0, 32));
    CALL(cudaStreamCreate(&s)), CALL(cudaStreamCreate(&t));
    CALL(cudaEventCreate(&fork)), CALL(cudaEventCreate(&join));
    CALL(cudaStreamBeginCapture(0, global));
    CALL(cudaStreamEndCapture(s, &graph));
    CALL(cudaStreamBeginCapture(s, global));
    CALL(cudaStreamBeginCapture(s, global));
    CALL(cudaMemsetAsync(d, 0, 32, s));
    CALL(cudaEventRecord(fork, s)), CALL(cudaStreamWaitEvent(t, fork));
    CALL(cudaStreamIsCapturing(t, &status)), SHOW(status);
    LAUNCH(fill<<<1, 4, 0, s>>>(d, 1));
    LAUNCH(fill<<<1, 3, 0, t>>>(d + 4, 20));
    CALL(cudaEventRecord(join, t)), CALL(cudaStreamWaitEvent(s, join));
    CALL(cudaMemcpyAsync(h, d, 32, D2H, s));
    CALL(cudaLaunchHostFunc(s, count_up, &calls));
    CALL(cudaStreamEndCapture(s, &graph)), SHOW(sum(h, 8)), SHOW(calls);
    CALL(cudaStreamIsCapturing(t, &status)), SHOW(status);
    CALL(cudaGraphGetNodes(graph, NULL, &count)), SHOW(count);
    CALL(cudaGraphInstantiate(&ready, graph, 0)), CALL(cudaGraphDestroy(graph));
    CALL(cudaGraphLaunch(ready, t)), CALL(cudaGraphLaunch(ready, s));
    CALL(cudaStreamSynchronize(s)), SHOW(sum(h, 8)), SHOW(calls);
    CALL(cudaGraphExecDestroy(ready));
    CALL(cudaGraphLaunch(NULL, s));
    CALL(cudaGraphDestroy(NULL));
    for (int slip = 0; slip < 7; slip++) {
        CALL(cudaStreamBeginCapture(s, global));
        if (slip == 0)
            CALL(cudaStreamSynchronize(s));
        if (slip == 1)
            CALL(cudaDeviceSynchronize());
        if (slip == 2)
            CALL(cudaMemcpy(h, d, 32, D2H));
        if (slip == 3)
            CALL(cudaMalloc(&h, 32));
        if (slip == 4)
            LAUNCH(idle<<<0, 1, 0, s>>>());
        if (slip == 5)
            CALL(cudaEventRecord(fork, s)), CALL(cudaEventSynchronize(fork));
        if (slip == 6)
            CALL(cudaEventRecord(fork, s)), CALL(cudaStreamWaitEvent(t, fork));
        if (slip == 6)
            LAUNCH(idle<<<1, 1, 0, t>>>());
        LAUNCH(idle<<<1, 1, 0, s>>>());
        CALL(cudaStreamIsCapturing(s, &status)), SHOW(status);
        CALL(cudaStreamEndCapture(s, &graph)), SHOW(graph != NULL);
    }
    CALL(cudaGraphCreate(&graph, 1));
    CALL(cudaGraphCreate(&graph, 0));
    CALL(cudaMallocHost(&h, 32));
    int v = 40;
    void *arguments[] = {&d, &v};
    cudaGraphNode_t nodes[4];
    cudaMemsetParams set = {d, 0, 0x01020304, 4, 8, 1};
    cudaKernelNodeParams launch = {(void *)fill, dim3(1), dim3(4), 0, arguments, NULL};
    CALL(cudaGraphAddMemsetNode(nodes, graph, NULL, 0, &set));
    CALL(cudaGraphAddKernelNode(nodes + 1, graph, nodes, 1, &launch));
    CALL(cudaGraphAddEmptyNode(nodes + 2, graph, nodes, 2));
    CALL(cudaGraphAddMemcpyNode1D(nodes + 3, graph, nodes + 2, 1, h, d, 32, D2H));
    v = 50, CALL(cudaGraphInstantiate(&ready, graph, 0));
    CALL(cudaGraphLaunch(ready, 0)), CALL(cudaDeviceSynchronize()), SHOW(sum(h, 8));
    CALL(cudaGraphExecKernelNodeSetParams(ready, nodes[1], &launch));
    CALL(cudaGraphLaunch(ready, 0)), CALL(cudaDeviceSynchronize()), SHOW(sum(h, 8));
    CALL(cudaGraphExecDestroy(ready));

    cudaGraph_t clone;
    cudaGraphNode_t more[2];
    cudaGraphNodeType type;
    cudaGraphExecUpdateResultInfo update;
    CALL(cudaGraphNodeGetType(nodes[0], &type)), SHOW(type);
    CALL(cudaGraphNodeGetType(nodes[2], &type)), SHOW(type);
    CALL(cudaGraphClone(&clone, graph));
    CALL(cudaGraphInstantiateWithFlags(&ready, clone, 0));
    v = 60, CALL(cudaGraphKernelNodeSetParams(nodes[1], &launch));
    CALL(cudaGraphExecUpdate(ready, graph, &update)), SHOW(update.result);
    CALL(cudaGraphUpload(ready, s));
    CALL(cudaGraphLaunch(ready, s)), CALL(cudaStreamSynchronize(s)), SHOW(sum(h, 8));
    CALL(cudaGraphAddEmptyNode(more, clone, nodes, 1));
    cudaGraphNodeParams any = {cudaGraphNodeTypeMemcpy};
    any.memcpy.copyParams.srcPtr = make_cudaPitchedPtr(d, 8, 2, 1);
    any.memcpy.copyParams.dstPtr = make_cudaPitchedPtr(h + 6, 8, 2, 1);
    any.memcpy.copyParams.extent = make_cudaExtent(8, 1, 1), any.memcpy.copyParams.kind = D2H;
    CALL(cudaGraphAddNode(more, graph, nodes + 3, EDGES 1, &any));
    cudaHostNodeParams host = {count_up, &calls};
    CALL(cudaGraphAddHostNode(more + 1, graph, NULL, 0, &host));
    CALL(cudaGraphAddDependencies(graph, more, more + 1, EDGES 1));
    CALL(cudaGraphExecUpdate(ready, graph, &update)), SHOW(update.result);
    CALL(cudaGraphInstantiate(&ready, graph, 0));
    CALL(cudaGraphLaunch(ready, s)), CALL(cudaStreamSynchronize(s)), SHOW(sum(h, 8)), SHOW(calls);
    CALL(cudaGraphAddDependencies(graph, more + 1, nodes, EDGES 1));
    CALL(cudaGraphInstantiate(&ready, graph, 0));
    CALL(cudaGraphDestroy(graph)), CALL(cudaGraphDestroy(clone));
}

static void reset()
{
    int *d, *e, h[8] = {};
    size_t size = 0;
    CALL(cudaMalloc(&d, 16));
    CALL(cudaMemcpyToSymbol(table, h, 32));
    CALL(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    CALL(cudaFuncSetAttribute(roomy, DYNAMIC, 100000));
    SHOW(cudaSetDevice(99)), CALL(cudaDeviceReset());
    CALL(cudaFree(d));
    CALL(cudaDeviceGetLimit(&size, cudaLimitStackSize)), SHOW(size);
    CALL(cudaMemcpyFromSymbol(h, table, 32)), SHOW(sum(h, 8));
    describe("roomy", (void *)roomy);
    CALL(cudaMalloc(&e, 16));
    LAUNCH(fill<<<1, 4>>>(e, 1));
    CALL(cudaMemcpy(h, e, 16, D2H)), SHOW(sum(h, 4));
}

__global__ void await(volatile int *flag)
{
    while (!*flag)
        continue;
}

// These two have no answers, and run only by name.
static void waits_for_host()
{
    int *flag;
    cudaMallocHost(&flag, sizeof *flag);
    *flag = 0;
    await<<<1, 1>>>(flag);
    *(volatile int *)flag = 1;
    cudaDeviceSynchronize();
}

static void waits_for_stream()
{
    int *flag;
    cudaStream_t s, t;
    cudaMalloc(&flag, sizeof *flag), cudaMemset(flag, 0, sizeof *flag);
    cudaStreamCreate(&s), cudaStreamCreate(&t);
    await<<<1, 1, 0, s>>>(flag);
    cudaMemsetAsync(flag, 1, sizeof *flag, t);
    cudaDeviceSynchronize();
}

int main(int argc, char **argv)
{
#define PART(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)();
        bool needs_name;
    } parts[] = {PART(devices),
                 PART(attributes),
                 PART(limits),
                 PART(errors),
                 PART(allocations),
                 PART(pools),
                 PART(copies),
                 PART(symbols),
                 PART(streams),
                 PART(kernels),
                 PART(launches),
                 PART(graphs),
                 PART(reset),
                 {"waits_for_host", waits_for_host, true},
                 {"waits_for_stream", waits_for_stream, true}};
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const auto &part : parts)
        if (argc < 2 ? !part.needs_name : strcmp(argv[1], part.name) == 0)
            printf("# %s\n", part.name), part.run();
    return 0;
}
