// Parts of the CUDA runtime for a port's host code in the analysis build: those that need the
// toolkit's own types. The device that they describe has the resources of an H100.
#ifdef __CUDACC__
__ULP_BOTH inline int __ulp_attribute(cudaDeviceAttr which)
{
    int value = 0;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
}

extern "C" __ULP_BOTH inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *device, int)
{
    *device = {"emulated"};
    device->totalGlobalMem = 80ul << 30;
    device->totalConstMem = __ulp_attribute(cudaDevAttrTotalConstantMemory);
    device->l2CacheSize = __ulp_attribute(cudaDevAttrL2CacheSize);
    device->regsPerBlock = __ulp_attribute(cudaDevAttrMaxRegistersPerBlock);
    device->regsPerMultiprocessor = __ulp_attribute(cudaDevAttrMaxRegistersPerMultiprocessor);
    device->sharedMemPerBlock = __ulp_attribute(cudaDevAttrMaxSharedMemoryPerBlock);
    device->sharedMemPerBlockOptin = __ulp_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    device->sharedMemPerMultiprocessor =
        __ulp_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    device->maxThreadsPerMultiProcessor = __ulp_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    device->maxBlocksPerMultiProcessor = __ulp_attribute(cudaDevAttrMaxBlocksPerMultiprocessor);
    device->warpSize = __ulp_attribute(cudaDevAttrWarpSize);
    device->cooperativeLaunch = __ulp_attribute(cudaDevAttrCooperativeLaunch);
    device->unifiedAddressing = device->canMapHostMemory = device->concurrentKernels = 1;
    device->major = __ulp_attribute(cudaDevAttrComputeCapabilityMajor);
    device->minor = __ulp_attribute(cudaDevAttrComputeCapabilityMinor);
    device->multiProcessorCount = __ulp_attribute(cudaDevAttrMultiProcessorCount);
    device->maxThreadsPerBlock = __ulp_attribute(cudaDevAttrMaxThreadsPerBlock);
    for (int axis = 0; axis < 3; axis++) {
        device->maxThreadsDim[axis] =
            __ulp_attribute(cudaDeviceAttr(cudaDevAttrMaxBlockDimX + axis));
        device->maxGridSize[axis] = __ulp_attribute(cudaDeviceAttr(cudaDevAttrMaxGridDimX + axis));
    }
    return cudaSuccess;
}

extern "C" __ULP_BOTH inline cudaError_t cudaMemGetInfo(size_t *unused, size_t *total)
{
    *unused = *total = 80ul << 30;
    return cudaSuccess;
}

// A launch whose arguments nvcc refuses to copy from device code, such as __half2.
template <class... Parameters> struct __ulp_launcher {
    void *buffer;

    __ULP_BOTH void operator()(Parameters... arguments)
    {
        if (!buffer)
            return;
        size_t at = 0;
        ((at += -at % alignof(Parameters),
          memcpy((char *)buffer + at, (const void *)&arguments, sizeof arguments),
          at += sizeof arguments),
         ...);
        cudaLaunchDeviceV2(buffer, 0);
    }
};

template <class... Parameters>
__ULP_BOTH __ulp_launcher<Parameters...> __ulp_launch(void (*kernel)(Parameters...), dim3 grid,
                                                      dim3 block, size_t shared = 0,
                                                      cudaStream_t = 0)
{
    return {cudaGetParameterBufferV2((void *)kernel, grid, block, shared)};
}
#endif
