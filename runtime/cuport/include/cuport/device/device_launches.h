// The runtime as kernels see it. Their launches, copies and fills run one after another once the
// kernel has ended, which honours every order that streams and events could ask for.
#pragma once
#pragma clang system_header

#include "../../cuda_runtime_api.h"
#include "c_library.h"
#include "common.h"

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

CUPORT_DEVICE_FN void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  *reinterpret_cast<unsigned *>(handle) = value;
}

// Thrust and CUB name these three in code that never runs.
#define CUPORT_REFUSE_LAUNCH                                                                       \
  __cuport_refuse("kernel launches from device code through a parameter buffer are not supported", \
                  "launch the inner kernel with <<<...>>>, or from the host")
#define CUPORT_REFUSE_WAIT                                                                         \
  __cuport_refuse("a kernel cannot wait for the kernels that it launches",                         \
                  "move what follows into a kernel launched in cudaStreamTailLaunch")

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
  CUPORT_REFUSE_WAIT;
#endif
  return cudaErrorNotSupported;
}

#ifdef __CUDA_ARCH__
#define CUPORT_ERROR(name, value, text) error == name ? #name:
extern "C" __host__ __device__ inline const char *cudaGetErrorName(cudaError_t error) {
  return
#include "../types/errors.def"
      "unrecognized error code";
}
#undef CUPORT_ERROR

#define CUPORT_ERROR(name, value, text) error == name ? text:
extern "C" __host__ __device__ inline const char *cudaGetErrorString(cudaError_t error) {
  return
#include "../types/errors.def"
      "unrecognized error code";
}
#undef CUPORT_ERROR
#endif

#if defined(__CUDACC_RDC__) && defined(__CUDA_ARCH__)
#define CUPORT_RUNTIME_FN CUPORT_ALSO_ON_DEVICE inline
extern "C" {

__device__ cudaError_t *__cuport_last_error();
__device__ void __cuport_enqueue_copy(cudaStream_t, void *to, const void *from, size_t bytes);
__device__ void __cuport_enqueue_fill(cudaStream_t, void *to, size_t value, size_t bytes);

CUPORT_RUNTIME_FN cudaError_t cudaPeekAtLastError() { return *__cuport_last_error(); }
CUPORT_RUNTIME_FN cudaError_t cudaGetLastError() {
  const cudaError_t code = *__cuport_last_error();
  *__cuport_last_error() = cudaSuccess;
  return code;
}

CUPORT_RUNTIME_FN cudaError_t cudaDeviceSynchronize() {
  CUPORT_REFUSE_WAIT;
  return cudaErrorNotSupported;
}

CUPORT_RUNTIME_FN cudaError_t cudaMalloc(void **pointer, size_t bytes) {
  *pointer = bytes ? malloc(bytes) : nullptr;
  return *pointer || !bytes ? cudaSuccess : *__cuport_last_error() = cudaErrorMemoryAllocation;
}
CUPORT_RUNTIME_FN cudaError_t cudaFree(void *pointer) {
  free(pointer);
  return cudaSuccess;
}
CUPORT_RUNTIME_FN cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes,
                                              cudaMemcpyKind, cudaStream_t stream) {
  __cuport_enqueue_copy(stream, to, from, bytes);
  return cudaSuccess;
}
CUPORT_RUNTIME_FN cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes,
                                              cudaStream_t stream) {
  __cuport_enqueue_fill(stream, to, (unsigned char)value, bytes);
  return cudaSuccess;
}

CUPORT_RUNTIME_FN cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
  *stream = cudaStreamFireAndForget;
  return cudaSuccess;
}
CUPORT_RUNTIME_FN cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) {
  *event = (cudaEvent_t)1;
  return cudaSuccess;
}
CUPORT_RUNTIME_FN cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
CUPORT_RUNTIME_FN cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
CUPORT_RUNTIME_FN cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
CUPORT_RUNTIME_FN cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) {
  return cudaSuccess;
}

} // extern "C"
#undef CUPORT_RUNTIME_FN
#endif

#undef CUPORT_REFUSE_WAIT
#undef CUPORT_REFUSE_LAUNCH
