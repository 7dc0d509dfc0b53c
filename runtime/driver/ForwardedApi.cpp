// Memory, streams and events, where the driver API only spells the runtime API differently.
#include "runtime/api/TransferCall.h"
#include "runtime/driver/DriverCall.h"
#include "runtime/support/Arithmetic.h"

using namespace cuport::runtime;

namespace {

void **pointerTo(CUdeviceptr *address) { return reinterpret_cast<void **>(address); }

template <class T> Fill fillOf(CUdeviceptr to, size_t pitch, T value, size_t width, size_t height) {
  const size_t bytes = saturatingMultiply(width, sizeof value);
  require(height <= 1 || bytes <= pitch, "a row is wider than its pitch");
  return {{at(to), height > 1 ? pitch : 0}, {bytes, height}, value, sizeof value};
}

} // namespace

CUresult cuMemGetInfo(size_t *available, size_t *total) {
  return viaRuntime([&] { return cudaMemGetInfo(available, total); });
}

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t bytes) {
  return viaRuntime(
      [&] { return bytes ? cudaMalloc(pointerTo(pointer), bytes) : cudaErrorInvalidValue; });
}

CUresult cuMemAllocPitch(CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height,
                         unsigned int /*elementBytes*/) {
  return viaRuntime([&] { return cudaMallocPitch(pointerTo(pointer), pitch, width, height); });
}

CUresult cuMemAllocManaged(CUdeviceptr *pointer, size_t bytes, unsigned int flags) {
  return viaRuntime([&] { return cudaMallocManaged(pointerTo(pointer), bytes, flags); });
}

CUresult cuMemAllocAsync(CUdeviceptr *pointer, size_t bytes, CUstream stream) {
  return viaRuntime([&] { return cudaMallocAsync(pointerTo(pointer), bytes, stream); });
}

CUresult cuMemFree(CUdeviceptr pointer) {
  return viaRuntime([&] { return cudaFree(at(pointer)); });
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
  return viaRuntime([&] { return cudaFreeAsync(at(pointer), stream); });
}

CUresult cuMemAllocHost(void **pointer, size_t bytes) {
  return viaRuntime([&] { return cudaMallocHost(pointer, bytes); });
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned int flags) {
  return viaRuntime([&] { return cudaHostAlloc(pointer, bytes, flags); });
}

CUresult cuMemFreeHost(void *pointer) {
  return viaRuntime([&] { return cudaFreeHost(pointer); });
}

CUresult cuMemHostRegister(void *pointer, size_t bytes, unsigned int flags) {
  return viaRuntime([&] { return cudaHostRegister(pointer, bytes, flags); });
}

CUresult cuMemHostUnregister(void *pointer) {
  return viaRuntime([&] { return cudaHostUnregister(pointer); });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *devicePointer, void *pointer, unsigned int flags) {
  return viaRuntime(
      [&] { return cudaHostGetDevicePointer(pointerTo(devicePointer), pointer, flags); });
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return viaRuntime([&] { return cudaMemcpy(at(to), at(from), bytes, cudaMemcpyDefault); });
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return viaRuntime(
      [&] { return cudaMemcpyAsync(at(to), at(from), bytes, cudaMemcpyDefault, stream); });
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
  return viaRuntime([&] { return cudaMemcpy(at(to), from, bytes, cudaMemcpyHostToDevice); });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  return viaRuntime(
      [&] { return cudaMemcpyAsync(at(to), from, bytes, cudaMemcpyHostToDevice, stream); });
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
  return viaRuntime([&] { return cudaMemcpy(to, at(from), bytes, cudaMemcpyDeviceToHost); });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return viaRuntime(
      [&] { return cudaMemcpyAsync(to, at(from), bytes, cudaMemcpyDeviceToHost, stream); });
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return viaRuntime([&] { return cudaMemcpy(at(to), at(from), bytes, cudaMemcpyDeviceToDevice); });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return viaRuntime(
      [&] { return cudaMemcpyAsync(at(to), at(from), bytes, cudaMemcpyDeviceToDevice, stream); });
}

#define FILLS(bits, T)                                                                             \
  CUresult cuMemsetD2D##bits(CUdeviceptr to, size_t pitch, T value, size_t width, size_t height) { \
    return viaRuntime([&] {                                                                        \
      return blockingCall("cuMemset", [&] { return fillOf(to, pitch, value, width, height); });    \
    });                                                                                            \
  }                                                                                                \
  CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, T value, size_t width,           \
                                    size_t height, CUstream stream) {                              \
    return viaRuntime([&] {                                                                        \
      return streamCall("cuMemsetAsync", stream,                                                   \
                        [&] { return fillOf(to, pitch, value, width, height); });                  \
    });                                                                                            \
  }                                                                                                \
  CUresult cuMemsetD##bits(CUdeviceptr to, T value, size_t count) {                                \
    return cuMemsetD2D##bits(to, 0, value, count, 1);                                              \
  }                                                                                                \
  CUresult cuMemsetD##bits##Async(CUdeviceptr to, T value, size_t count, CUstream stream) {        \
    return cuMemsetD2D##bits##Async(to, 0, value, count, 1, stream);                               \
  }
FILLS(8, uint8_t)
FILLS(16, uint16_t)
FILLS(32, uint32_t)

CUresult cuStreamCreate(CUstream *stream, unsigned int flags) {
  return viaRuntime([&] { return cudaStreamCreateWithFlags(stream, flags); });
}

CUresult cuStreamDestroy(CUstream stream) {
  return viaRuntime([&] { return cudaStreamDestroy(stream); });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return viaRuntime([&] { return cudaStreamSynchronize(stream); });
}

CUresult cuStreamQuery(CUstream stream) {
  return viaRuntime([&] { return cudaStreamQuery(stream); });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags) {
  return viaRuntime([&] { return cudaStreamWaitEvent(stream, event, flags); });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *userData) {
  return viaRuntime([&] { return cudaLaunchHostFunc(stream, function, userData); });
}

CUresult cuEventCreate(CUevent *event, unsigned int flags) {
  return viaRuntime([&] { return cudaEventCreateWithFlags(event, flags); });
}

CUresult cuEventDestroy(CUevent event) {
  return viaRuntime([&] { return cudaEventDestroy(event); });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return viaRuntime([&] { return cudaEventRecord(event, stream); });
}

CUresult cuEventQuery(CUevent event) {
  return viaRuntime([&] { return cudaEventQuery(event); });
}

CUresult cuEventSynchronize(CUevent event) {
  return viaRuntime([&] { return cudaEventSynchronize(event); });
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  return viaRuntime([&] { return cudaEventElapsedTime(milliseconds, start, end); });
}
