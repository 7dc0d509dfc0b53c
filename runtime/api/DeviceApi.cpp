// Errors, versions and devices.
#include "runtime/api/Call.h"
#include "runtime/api/Handles.h"
#include "runtime/device/Properties.h"
#include "runtime/graph/Capture.h"
#include "runtime/kernel/Registry.h"
#include "runtime/texture/References.h"

#include <bit>
#include <cstdio>
#include <cuda_profiler_api.h>
#include <utility>

using namespace cuport::runtime;

namespace {

/// Programs ask for attributes in their inner loops.
const cudaDeviceProp &cachedProperties(int ordinal) {
  deviceInfoAt(ordinal);
  struct AllProperties : std::vector<cudaDeviceProp> {
    AllProperties() {
      for (int each = 0; each < deviceCount(); ++each)
        push_back(propertiesOf(deviceInfoAt(each), each));
    }
  };
  return immortal<AllProperties>()[ordinal];
}

void setFlags(int ordinal, unsigned flags) {
  require(!(flags & ~cudaDeviceMask) && std::popcount(flags & cudaDeviceScheduleMask) <= 1,
          "unknown flags, or two ways to wait");
  deviceAt(ordinal).flags = flags;
}

} // namespace

cudaError_t cudaPeekAtLastError() { return lastError(); }

cudaError_t cudaGetLastError() { return std::exchange(lastError(), cudaSuccess); }

const char *cudaGetErrorName(cudaError_t error) { return errorName(error); }
const char *cudaGetErrorString(cudaError_t error) { return errorText(error); }

cudaError_t cudaRuntimeGetVersion(int *version) {
  return apiCall(__func__, [&] { deref(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int *version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaGetDeviceCount(int *count) {
  return apiCall(__func__, [&] {
    deref(count) = 0;
    *count = deviceCount();
  });
}

cudaError_t cudaGetDevice(int *device) {
  return apiCall(__func__, [&] {
    deviceCount();
    deref(device) = currentOrdinal();
  });
}

cudaError_t cudaSetDevice(int device) {
  return apiCall(__func__, [&] { currentOrdinal() = deviceAt(device).context.ordinal; });
}

/// No device is ever too busy, so the first of the list is the one.
cudaError_t cudaSetValidDevices(int *devices, int count) {
  return apiCall(__func__, [&] {
    require(count == 0 || (devices && count > 0), "there is no list");
    for (const int device : std::span(devices, count)) deviceInfoAt(device);
    if (count && startedDevices().empty()) currentOrdinal() = devices[0];
  });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return apiCall(__func__, [&] {
    deviceAt(device);
    if (flags & cudaInitDeviceFlagsAreValid) setFlags(device, deviceFlags);
  });
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *properties) {
  return apiCall(__func__, [&] {
    // The devices differ in nothing else that a program could ask for.
    const size_t wantedBytes = deref(properties).totalGlobalMem;
    deref(device) = 0;
    for (int ordinal = deviceCount(); ordinal-- > 0;)
      if (deviceInfoAt(ordinal).memoryBytes >= wantedBytes) *device = ordinal;
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  return apiCall(__func__, [&] { deref(properties) = cachedProperties(device); });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  return apiCall(__func__,
                 [&] { deref(value) = attributeOf(cachedProperties(device), attribute); });
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int length, int device) {
  return apiCall(__func__, [&] {
    require(text && length > 0 &&
                std::snprintf(text, length, "0000:%02X:00.0", cachedProperties(device).pciBusID) <
                    length,
            "there is no room for the text");
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *text) {
  return apiCall(__func__, [&] {
    // [domain:]bus:device.function
    const std::string_view whole(&deref(text)), upToBus = whole.substr(0, whole.rfind(':'));
    const long bus = std::strtol(text + (upToBus.rfind(':') + 1), nullptr, 16);
    int ordinal = 0;
    while (cachedProperties(ordinal).pciBusID != bus) ++ordinal;
    deref(device) = ordinal;
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return apiCall(__func__, [&] { setFlags(currentOrdinal(), flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return apiCall(__func__, [&] { deref(flags) = currentDevice().flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSynchronize() {
  return apiCall(__func__, [&] {
    Device &device = deviceAt(currentOrdinal());
    requireNoCapture(device);
    device.synchronize();
  });
}

cudaError_t cudaDeviceReset() {
  return apiCall(__func__, [&] {
    Device &device = deviceAt(currentOrdinal());
    device.quiesce();
    if (!device.failure()) device.status.collect();
    auto isOfDevice = [&](const auto &object) { return &object.device == &device; };
    streams().removeIf(isOfDevice);
    events().removeIf(isOfDevice);
    arrays().removeIf([&](const Array &array) { return array.storage->owner == &device.memory; });
    textureObjects().removeIf(
        [&](const TextureObject &texture) { return texture.descriptors->owner == &device.memory; });
    forgetBindings([&](const Device &bound, const void *) { return &bound == &device; });
    unloadModulesFrom(device);
    device.reset();
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return apiCall(__func__, [&] { currentDevice().setLimit(limit, value); });
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return apiCall(__func__, [&] { deref(value) = currentDevice().limit(limit); });
}

// Caches and banks are the driver's business, and CUDA too takes these settings only as wishes.

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return apiCall(__func__, [&] {
    require(config <= cudaFuncCachePreferEqual, "no such preference");
    currentDevice().cachePreference = config;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  return apiCall(__func__, [&] { deref(config) = currentDevice().cachePreference; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return apiCall(__func__,
                 [&] { require(config <= cudaSharedMemBankSizeEightByte, "no such bank size"); });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  return apiCall(__func__, [&] { deref(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return apiCall(__func__, [&] { currentDevice(); });
}

cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer) {
  return apiCall(__func__, [&] { deref(canAccess) = canReach(device, peer); });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return apiCall(__func__, [&] {
    require(flags == 0, "unknown flags");
    require(canReach(currentOrdinal(), peer), "the devices share no memory",
            cudaErrorPeerAccessUnsupported);
    const uint64_t bit = uint64_t{1} << peer;
    require(!(currentDevice().enabledPeers.fetch_or(bit) & bit), "it is enabled already",
            cudaErrorPeerAccessAlreadyEnabled);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return apiCall(__func__, [&] {
    deviceInfoAt(peer);
    const uint64_t bit = uint64_t{1} << peer;
    require(currentDevice().enabledPeers.fetch_and(~bit) & bit, "it is not enabled",
            cudaErrorPeerAccessNotEnabled);
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
  return apiCall(__func__, [&] {
    require(device != peer, "a device is not its own peer", cudaErrorInvalidDevice);
    deref(value) = canReach(device, peer) && attribute >= cudaDevP2PAttrAccessSupported &&
                   attribute <= cudaDevP2PAttrCudaArrayAccessSupported;
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) {
  return cudaDeviceSetCacheConfig(config);
}
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *config) {
  return cudaDeviceGetCacheConfig(config);
}
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}
cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}
