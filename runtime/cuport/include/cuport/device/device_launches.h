// Launches from device code are refused, but Thrust and CUB 1.x name them in code that never runs.
#pragma once
#pragma clang system_header

#include "../../cuda_runtime_api.h"
#include "common.h"

#define CUPORT_REFUSE_LAUNCH                                                                       \
  __cuport_refuse("kernel launches from device code have no translation to OpenCL C",              \
                  "launch the inner kernel from the host instead")

CUPORT_DEVICE_FN void *cudaGetParameterBuffer(size_t, size_t) {
  CUPORT_REFUSE_LAUNCH;
  return nullptr;
}

CUPORT_DEVICE_FN cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned, cudaStream_t) {
  CUPORT_REFUSE_LAUNCH;
  return cudaErrorNotSupported;
}

CUPORT_HOST_DEVICE_FN cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance() {
#ifdef __CUDA_ARCH__
  CUPORT_REFUSE_LAUNCH;
#endif
  return cudaErrorNotSupported;
}

#undef CUPORT_REFUSE_LAUNCH
