#include "gpu/cuda.cuh"

#include <initializer_list>
#include <stdio.h>

namespace
{

/* Built for the same GPUs as every other kernel, so it loads wherever they do. */
__global__ void empty_kernel()
{
}

/* In ascending order; 750 is compute capability 7.5. */
constexpr int ARCHITECTURES[] = {__CUDA_ARCH_LIST__};

#if CUDART_VERSION >= 14000
#define NEWER_DRIVER "a newer NVIDIA driver"
#elif CUDART_VERSION >= 13000
#define NEWER_DRIVER "NVIDIA driver 580 or later"
#elif CUDART_VERSION >= 12000
#define NEWER_DRIVER "NVIDIA driver 525 or later"
#else
#define NEWER_DRIVER "NVIDIA driver 450 or later"
#endif

whorl_status fail_old_driver(int driver, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DEVICE,
                   "no CUDA device: the NVIDIA driver is too old: it supports CUDA %d.%d, and this "
                   "Whorl was built with CUDA %d.%d",
                   driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000,
                   CUDART_VERSION % 1000 / 10);
}

whorl_status fail_unusable(cudaError_t result, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DEVICE, "no CUDA device: %s", cudaGetErrorString(result));
}

/* Allocating and copying succeed on a GPU that cannot run the kernels, so one is loaded here. */
whorl_status check_kernels(const cudaDeviceProp &properties, int driver, const char **remedy,
                           whorl_error *error)
{
    cudaFuncAttributes attributes;
    const cudaError_t result = cudaFuncGetAttributes(&attributes, empty_kernel);
    if (result == cudaSuccess)
        return WHORL_OK;
    cudaGetLastError();
    if (result == cudaErrorUnsupportedPtxVersion) {
        *remedy = "update the NVIDIA driver, or build afresh here with CUDAARCHS=native";
        return fail_old_driver(driver, error);
    }
    if (result == cudaErrorNoKernelImageForDevice || result == cudaErrorInvalidDeviceFunction) {
        *remedy = "build afresh here with CUDAARCHS=native";
        return wh_fail(error, WHORL_ERR_DEVICE,
                       "no CUDA device: this Whorl has no kernels for %s, of compute capability "
                       "%d.%d",
                       properties.name, properties.major, properties.minor);
    }
    *remedy = "see whether nvidia-smi shows the GPU as working and free";
    return fail_unusable(result, error);
}

whorl_status check_capability(const cudaDeviceProp &properties, const char **remedy,
                              whorl_error *error)
{
    constexpr int TURING = 750, LEAST = ARCHITECTURES[0];
    const int capability = 100 * properties.major + 10 * properties.minor;
    if (capability >= LEAST)
        return WHORL_OK;
    *remedy = capability >= TURING
                  ? "build afresh here with CUDAARCHS=native"
                  : "fit an NVIDIA GPU of 2018 or later, or choose one with CUDA_VISIBLE_DEVICES";
    return wh_fail(error, WHORL_ERR_DEVICE,
                   "no CUDA device: %s is too old: it has compute capability %d.%d, and this Whorl "
                   "was built for %d.%d or later",
                   properties.name, properties.major, properties.minor, LEAST / 100,
                   LEAST % 100 / 10);
}

int attribute(wh_gpu gpu, cudaDeviceAttr which)
{
    int value = -1;
    wh_cuda_status(cudaDeviceGetAttribute(&value, which, gpu.ordinal), nullptr);
    return value;
}

} // namespace

int wh_gpu_count(void)
{
    int count = 0;
    return wh_cuda_status(cudaGetDeviceCount(&count), nullptr) == WHORL_OK ? count : 0;
}

bool wh_gpus_alike(wh_gpu first, wh_gpu second)
{
    for (const auto part : {cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor})
        if (attribute(first, part) != attribute(second, part))
            return false;
    return attribute(first, cudaDevAttrComputeMode) == cudaComputeModeDefault &&
           attribute(second, cudaDevAttrComputeMode) == cudaComputeModeDefault;
}

whorl_status wh_gpu_diagnose(wh_gpu gpu, char name[WH_DEVICE_NAME_SIZE], const char **remedy,
                             whorl_error *error)
{
    *remedy = "fit an NVIDIA GPU of 2018 or later, and a current driver";
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return wh_fail(error, WHORL_ERR_DEVICE, "no CUDA device: no NVIDIA driver is installed");
    cudaDeviceProp properties;
    const cudaError_t result = cudaGetDeviceProperties(&properties, gpu.ordinal);
    if (result == cudaErrorInsufficientDriver) {
        *remedy = "install " NEWER_DRIVER ", or build afresh with a CUDA that the driver supports";
        return fail_old_driver(driver, error);
    }
    if (result != cudaSuccess)
        return fail_unusable(result, error);
    WH_TRY(check_capability(properties, remedy, error));
    const wh_gpu_scope scope(gpu);
    WH_TRY(check_kernels(properties, driver, remedy, error));
    snprintf(name, WH_DEVICE_NAME_SIZE, "%s", properties.name);
    return WHORL_OK;
}

whorl_status wh_gpu_free_memory(wh_gpu gpu, size_t *bytes, whorl_error *error)
{
    const wh_gpu_scope scope(gpu);
    size_t total = 0;
    return wh_cuda_status(cudaMemGetInfo(bytes, &total), error);
}
