// The machine of a program that uses the GPU. The linker sends every launch through the wrappers
// here, the ones in the user's own functions too, and each is waited for and checked.
// It holds no device code, and is compiled as plain C++.
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <unistd.h>

#include "exchange.h"

static ug_exchange *exchange;
static thread_local void *launch_site;

static void stop_if(cudaError_t status, ug_exchange_end end, void *site)
{
    if (status == cudaSuccess)
        return;
    exchange->end = status == cudaErrorMemoryAllocation && !site ? UG_EXCHANGE_NO_MEMORY : end;
    exchange->code = status;
    exchange->address = site ? (uint64_t)site - 1 : 0;
    snprintf(exchange->message, sizeof exchange->message, "%s (%s)", cudaGetErrorString(status),
             cudaGetErrorName(status));
    _exit(1);
}

static cudaError_t checked(cudaError_t status, cudaStream_t stream, void *caller)
{
    void *site = launch_site ? launch_site : caller;
    launch_site = nullptr;
    if (!exchange) // a launch from the constructor of a global
        return status;
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    cudaStreamIsCapturing(stream, &capture);
    if (capture == cudaStreamCaptureStatusNone)
        stop_if(cudaDeviceSynchronize(), UG_EXCHANGE_DEVICE_FAULT, site);
    stop_if(status, UG_EXCHANGE_LAUNCH_FAILED, site);
    return status;
}

#define WRAP_LAUNCH(name)                                                                          \
    cudaError_t __real_##name(const void *, dim3, dim3, void **, size_t, cudaStream_t);            \
    cudaError_t __wrap_##name(const void *kernel, dim3 grid, dim3 block, void **arguments,         \
                              size_t shared, cudaStream_t stream)                                  \
    {                                                                                              \
        return checked(__real_##name(kernel, grid, block, arguments, shared, stream), stream,      \
                       __builtin_return_address(0));                                               \
    }

extern "C" {

WRAP_LAUNCH(cudaLaunchKernel)
WRAP_LAUNCH(cudaLaunchKernel_ptsz)
WRAP_LAUNCH(cudaLaunchCooperativeKernel)
#if CUDART_VERSION >= 13000
WRAP_LAUNCH(__cudaLaunchKernel)
WRAP_LAUNCH(__cudaLaunchKernel_ptsz)
#endif

cudaError_t __real_cudaLaunchKernelExC(const cudaLaunchConfig_t *, const void *, void **);
cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t *shape, const void *kernel,
                                       void **arguments)
{
    return checked(__real_cudaLaunchKernelExC(shape, kernel, arguments), shape->stream,
                   __builtin_return_address(0));
}

// What `<<<...>>>` calls first, from the line that holds it.
unsigned __real___cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t);
unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared,
                                            cudaStream_t stream)
{
    launch_site = __builtin_return_address(0);
    return __real___cudaPushCallConfiguration(grid, block, shared, stream);
}

void __ulp_transfer(void *to, const void *from, unsigned long size)
{
    stop_if(cudaMemcpy(to, from, size, cudaMemcpyDefault), UG_EXCHANGE_DEVICE_FAULT,
            __builtin_return_address(0));
}

void ug_machine_open(ug_exchange *shared)
{
    exchange = shared;
    stop_if(cudaSetDevice(exchange->device), UG_EXCHANGE_NO_DEVICE, nullptr);
    if (exchange->stack)
        stop_if(cudaDeviceSetLimit(cudaLimitStackSize, exchange->stack), UG_EXCHANGE_NO_MEMORY,
                nullptr);
}

void *ug_machine_allocate(uint64_t size)
{
    void *address = nullptr;
    stop_if(cudaMalloc(&address, size ? size : 1), UG_EXCHANGE_NO_DEVICE, nullptr);
    return address;
}

void ug_machine_free(void *address)
{
    cudaFree(address);
    cudaGetLastError(); // the user's code may have freed it, and must not see that error next time
}

void ug_machine_copy(void *to, const void *from, uint64_t size)
{
    stop_if(from ? cudaMemcpy(to, from, size, cudaMemcpyDefault) : cudaMemset(to, 0, size),
            UG_EXCHANGE_DEVICE_FAULT, nullptr);
    ug_machine_finish();
}

void ug_machine_finish(void)
{
    stop_if(cudaDeviceSynchronize(), UG_EXCHANGE_DEVICE_FAULT, nullptr);
}
}
