// Settings, queries of pointers, peers and captured graphs, in the driver API's spelling.
#include "runtime/driver/DriverCall.h"
#include "runtime/memory/Allocations.h"

#include <cstring>
#include <cudaProfiler.h>
#include <cuda_profiler_api.h>

using namespace cuport::runtime;

namespace {

/// Calls the runtime with a device current, and then restores the thread's own.
template <class Call> CUresult onDevice(CUdevice device, Call call) {
  return viaRuntime([&] {
    const int former = currentOrdinal();
    cudaError_t code = cudaSetDevice(device);
    if (code == cudaSuccess) code = call();
    currentOrdinal() = former;
    return code;
  });
}

cudaMemLocation converted(CUmemLocation location) {
  return {cudaMemLocationType(location.type), location.id};
}

Allocation allocationAt(CUdeviceptr pointer, cudaError_t otherwise) {
  Allocation allocation = findAllocation(at(pointer));
  require(static_cast<bool>(allocation), "the pointer lies in no CUDA allocation", otherwise);
  return allocation;
}

} // namespace

#define FORWARD(name, parameters, call)                                                            \
  CUresult name parameters {                                                                       \
    return viaRuntime([&] { return call; });                                                       \
  }

// clang-format off
FORWARD(cuDeviceGetPCIBusId, (char *busId, int length, CUdevice device), cudaDeviceGetPCIBusId(busId, length, device))
FORWARD(cuCtxGetFlags, (unsigned *flags), cudaGetDeviceFlags(flags))
FORWARD(cuCtxGetLimit, (size_t *value, CUlimit limit), cudaDeviceGetLimit(value, cudaLimit(limit)))
FORWARD(cuCtxSetLimit, (CUlimit limit, size_t value), cudaDeviceSetLimit(cudaLimit(limit), value))
FORWARD(cuCtxGetCacheConfig, (CUfunc_cache *config), cudaDeviceGetCacheConfig(reinterpret_cast<cudaFuncCache *>(config)))
FORWARD(cuCtxSetCacheConfig, (CUfunc_cache config), cudaDeviceSetCacheConfig(cudaFuncCache(config)))
FORWARD(cuFuncSetCacheConfig, (CUfunction function, CUfunc_cache config), cudaFuncSetCacheConfig(function, cudaFuncCache(config)))
FORWARD(cuCtxEnablePeerAccess, (CUcontext peer, unsigned flags), cudaDeviceEnablePeerAccess(ordinalOf(peer), flags))
FORWARD(cuCtxDisablePeerAccess, (CUcontext peer), cudaDeviceDisablePeerAccess(ordinalOf(peer)))
FORWARD(cuCtxGetStreamPriorityRange, (int *least, int *greatest), cudaDeviceGetStreamPriorityRange(least, greatest))
FORWARD(cuStreamCreateWithPriority, (CUstream *stream, unsigned flags, int priority), cudaStreamCreateWithPriority(stream, flags, priority))
FORWARD(cuStreamGetPriority, (CUstream stream, int *priority), cudaStreamGetPriority(stream, priority))
FORWARD(cuStreamGetFlags, (CUstream stream, unsigned *flags), cudaStreamGetFlags(stream, flags))
FORWARD(cuStreamBeginCapture, (CUstream stream, CUstreamCaptureMode mode), cudaStreamBeginCapture(stream, cudaStreamCaptureMode(mode)))
FORWARD(cuStreamEndCapture, (CUstream stream, CUgraph *graph), cudaStreamEndCapture(stream, graph))
FORWARD(cuGraphInstantiate, (CUgraphExec *runnable, CUgraph graph, unsigned long long flags), cudaGraphInstantiateWithFlags(runnable, graph, flags))
FORWARD(cuGraphLaunch, (CUgraphExec runnable, CUstream stream), cudaGraphLaunch(runnable, stream))
FORWARD(cuGraphExecDestroy, (CUgraphExec runnable), cudaGraphExecDestroy(runnable))
FORWARD(cuGraphDestroy, (CUgraph graph), cudaGraphDestroy(graph))
FORWARD(cuDeviceGetByPCIBusId, (CUdevice *device, const char *busId), cudaDeviceGetByPCIBusId(device, busId))
FORWARD(cuCtxSetFlags, (unsigned flags), cudaSetDeviceFlags(flags))
FORWARD(cuCtxGetSharedMemConfig, (CUsharedconfig *config), cudaDeviceGetSharedMemConfig(reinterpret_cast<cudaSharedMemConfig *>(config)))
FORWARD(cuCtxSetSharedMemConfig, (CUsharedconfig config), cudaDeviceSetSharedMemConfig(cudaSharedMemConfig(config)))
FORWARD(cuFuncSetSharedMemConfig, (CUfunction function, CUsharedconfig config), cudaFuncSetSharedMemConfig(function, cudaSharedMemConfig(config)))
FORWARD(cuFuncGetName, (const char **name, CUfunction function), cudaFuncGetName(name, function))
FORWARD(cuFuncGetParamInfo, (CUfunction function, size_t index, size_t *offset, size_t *bytes), cudaFuncGetParamInfo(function, index, offset, bytes))
FORWARD(cuOccupancyAvailableDynamicSMemPerBlock, (size_t *bytes, CUfunction function, int blocks, int blockSize), cudaOccupancyAvailableDynamicSMemPerBlock(bytes, function, blocks, blockSize))
FORWARD(cuMemHostGetFlags, (unsigned *flags, void *pointer), cudaHostGetFlags(flags, pointer))
FORWARD(cuMemAdvise, (CUdeviceptr pointer, size_t bytes, CUmem_advise advice, CUmemLocation location), cudaMemAdvise(at(pointer), bytes, cudaMemoryAdvise(advice), converted(location)))
FORWARD(cuMemPrefetchAsync, (CUdeviceptr pointer, size_t bytes, CUmemLocation location, unsigned flags, CUstream stream), cudaMemPrefetchAsync(at(pointer), bytes, converted(location), flags, stream))
FORWARD(cuStreamAttachMemAsync, (CUstream stream, CUdeviceptr pointer, size_t bytes, unsigned flags), cudaStreamAttachMemAsync(stream, at(pointer), bytes, flags))
FORWARD(cuStreamAddCallback, (CUstream stream, CUstreamCallback callback, void *userData, unsigned flags), cudaStreamAddCallback(stream, reinterpret_cast<cudaStreamCallback_t>(callback), userData, flags))
FORWARD(cuStreamGetId, (CUstream stream, unsigned long long *id), cudaStreamGetId(stream, id))
FORWARD(cuStreamGetDevice, (CUstream stream, CUdevice *device), cudaStreamGetDevice(stream, device))
FORWARD(cuStreamIsCapturing, (CUstream stream, CUstreamCaptureStatus *status), cudaStreamIsCapturing(stream, reinterpret_cast<cudaStreamCaptureStatus *>(status)))
FORWARD(cuEventRecordWithFlags, (CUevent event, CUstream stream, unsigned flags), cudaEventRecordWithFlags(event, stream, flags))
FORWARD(cuGraphUpload, (CUgraphExec runnable, CUstream stream), cudaGraphUpload(runnable, stream))
FORWARD(cuProfilerStart, (), cudaProfilerStart())
FORWARD(cuProfilerStop, (), cudaProfilerStop())
// clang-format on

CUresult cuDevicePrimaryCtxReset(CUdevice device) { return onDevice(device, cudaDeviceReset); }

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return onDevice(device, [&] { return cudaSetDeviceFlags(flags); });
}

// Addresses tell the devices.
CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t bytes) {
  return cuMemcpy(to, from, bytes);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t bytes,
                           CUstream stream) {
  return cuMemcpyAsync(to, from, bytes, stream);
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *bytes, CUdeviceptr pointer) {
  return driverCall(__func__, [&] {
    const Allocation allocation = allocationAt(pointer, cudaErrorSymbolNotFound);
    if (start) *start = allocation.address;
    if (bytes) *bytes = allocation.bytes;
  });
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return driverCall(__func__, [&] {
    require(value, "the result is null");
    const Allocation allocation = allocationAt(pointer, cudaErrorInvalidValue);
    cudaPointerAttributes all{};
    const cudaError_t code = cudaPointerGetAttributes(&all, at(pointer));
    auto give = [&](auto field) {
      std::memcpy(value, static_cast<const void *>(&field), sizeof field);
      return code;
    };
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return give(all.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return give(all.devicePointer);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return all.hostPointer ? give(all.hostPointer) : cudaErrorInvalidValue;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return give(unsigned{all.type == cudaMemoryTypeManaged});
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return give(all.device);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return give(allocation.address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return give(allocation.bytes);
    }
    return cudaErrorNotSupported;
  });
}
