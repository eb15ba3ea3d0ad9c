// tests/cudart/calls/devices.cuh: devices, their attributes and limits, and errors.
#pragma once
#include "common.cuh"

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
