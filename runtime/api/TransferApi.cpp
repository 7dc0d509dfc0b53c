// Copies and fills of linear memory and of variables.
#include "runtime/api/TransferCall.h"
#include "runtime/kernel/Registry.h"
#include "runtime/support/Arithmetic.h"

using namespace cuport::runtime;

namespace {

Copy copy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
            size_t height, cudaMemcpyKind kind) {
  return {rows(to, toPitch, width, height),
          rows(from, fromPitch, width, height),
          {width, height},
          kind};
}

Copy copyBetweenPeers(const cudaMemcpy3DPeerParms &peers) {
  deviceInfoAt(peers.dstDevice);
  deviceInfoAt(peers.srcDevice);
  return copyOf({peers.srcArray, peers.srcPos, peers.srcPtr, peers.dstArray, peers.dstPos,
                 peers.dstPtr, peers.extent, cudaMemcpyDeviceToDevice});
}

/// A blocking copy between peers comes after the earlier work of both.
void awaitPeers(int toDevice, int fromDevice) {
  deviceAt(toDevice).defaultStream->synchronize();
  deviceAt(fromDevice).defaultStream->synchronize();
}

Fill fillOf(Region region, int value, Extent extent) {
  require(extent.isEmpty() || extent.height == 1 || extent.width <= region.pitch,
          "a row is wider than its pitch");
  return {region, extent, static_cast<uint8_t>(value)};
}

Fill fill3D(cudaPitchedPtr pointer, int value, cudaExtent extent) {
  require(!pointer.ysize || extent.height <= pointer.ysize, "the box is higher than a slice");
  return fillOf({pointer.ptr, pointer.pitch, saturatingMultiply(pointer.pitch, pointer.ysize)},
                value, {extent.width, extent.height, extent.depth});
}

} // namespace

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  if (bytes == 0) return cudaSuccess;
  return blockingCall(__func__, [&] { return Copy{to, from, {bytes}, kind}; });
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return streamCall(__func__, stream, [&] { return Copy{to, from, {bytes}, kind}; });
}

cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return blockingCall(__func__,
                      [&] { return copy2D(to, toPitch, from, fromPitch, width, height, kind); });
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return streamCall(__func__, stream,
                    [&] { return copy2D(to, toPitch, from, fromPitch, width, height, kind); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *parameters) {
  return blockingCall(__func__, [&] { return copyOf(deref(parameters)); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *parameters, cudaStream_t stream) {
  return streamCall(__func__, stream, [&] { return copyOf(deref(parameters)); });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *parameters) {
  return blockingCall(__func__, [&] {
    const cudaMemcpy3DPeerParms &peers = deref(parameters);
    awaitPeers(peers.dstDevice, peers.srcDevice);
    return copyBetweenPeers(peers);
  });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *parameters, cudaStream_t stream) {
  return streamCall(__func__, stream, [&] { return copyBetweenPeers(deref(parameters)); });
}

cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t bytes) {
  return blockingCall(__func__, [&] {
    awaitPeers(toDevice, fromDevice);
    return Copy{to, from, {bytes}, cudaMemcpyDeviceToDevice};
  });
}

cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
                                size_t bytes, cudaStream_t stream) {
  return streamCall(__func__, stream, [&] {
    deviceInfoAt(toDevice);
    deviceInfoAt(fromDevice);
    return Copy{to, from, {bytes}, cudaMemcpyDeviceToDevice};
  });
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  return apiCall(__func__, [&] { deref(pointer) = variableOf(symbol, currentDevice()).start(); });
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
  return apiCall(__func__, [&] { deref(bytes) = variableOf(symbol, currentDevice()).bytes; });
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return blockingCall(__func__, [&] { return copyToVariable(symbol, from, bytes, offset, kind); });
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return blockingCall(__func__, [&] { return copyFromVariable(to, symbol, bytes, offset, kind); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return streamCall(__func__, stream,
                    [&] { return copyToVariable(symbol, from, bytes, offset, kind); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return streamCall(__func__, stream,
                    [&] { return copyFromVariable(to, symbol, bytes, offset, kind); });
}

cudaError_t cudaMemset(void *pointer, int value, size_t bytes) {
  return blockingCall(__func__, [&] { return fillOf(pointer, value, {bytes}); });
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t bytes, cudaStream_t stream) {
  return streamCall(__func__, stream, [&] { return fillOf(pointer, value, {bytes}); });
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height) {
  return blockingCall(__func__, [&] { return fillOf({pointer, pitch}, value, {width, height}); });
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return streamCall(__func__, stream,
                    [&] { return fillOf({pointer, pitch}, value, {width, height}); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr pointer, int value, cudaExtent extent) {
  return blockingCall(__func__, [&] { return fill3D(pointer, value, extent); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pointer, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return streamCall(__func__, stream, [&] { return fill3D(pointer, value, extent); });
}
