#include "runtime/device/Properties.h"

#include "runtime/opencl/BinaryCache.h"
#include "runtime/support/Arithmetic.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

template <size_t kCount> void assign(int (&field)[kCount], const int (&values)[kCount]) {
  std::copy_n(values, kCount, field);
}

/// Textures are sampled in software; these are the sizes that programs expect to be allowed.
void describeTextures(cudaDeviceProp &device) {
  device.textureAlignment = device.surfaceAlignment = kTextureAlignment;
  device.texturePitchAlignment = kTexturePitchAlignment;
  device.maxTexture1D = 131072;
  device.maxTexture1DLinear = 1 << 28;
  device.maxTexture1DMipmap = device.maxSurface1D = 32768;
  device.maxTextureCubemap = device.maxSurfaceCubemap = 32768;
  assign(device.maxTexture2D, {131072, 65536});
  assign(device.maxTexture2DMipmap, {32768, 32768});
  assign(device.maxTexture2DLinear, {131072, 65000, 2097120});
  assign(device.maxTexture2DGather, {32768, 32768});
  assign(device.maxTexture3D, {16384, 16384, 16384});
  assign(device.maxTexture3DAlt, {8192, 8192, 32768});
  assign(device.maxTexture1DLayered, {32768, 2048});
  assign(device.maxTexture2DLayered, {32768, 32768, 2048});
  assign(device.maxTextureCubemapLayered, {32768, 2046});
  assign(device.maxSurface2D, device.maxTexture2D);
  assign(device.maxSurface3D, device.maxTexture3D);
  assign(device.maxSurface1DLayered, device.maxTexture1DLayered);
  assign(device.maxSurface2DLayered, device.maxTexture2DLayered);
  assign(device.maxSurfaceCubemapLayered, device.maxTextureCubemapLayered);
}

void describeExecution(cudaDeviceProp &device, const DeviceInfo &info) {
  device.major = kCapabilityMajor;
  device.minor = kCapabilityMinor;
  device.multiProcessorCount = static_cast<int>(info.computeUnits);
  device.clockRate = static_cast<int>(1000 * std::max<size_t>(info.megahertz, 1));
  device.warpSize = kWarpSize;
  device.maxThreadsPerBlock = kMaxBlockThreads;
  std::copy_n(kMaxBlockSize.begin(), 3, device.maxThreadsDim);
  std::copy_n(kMaxGridSize.begin(), 3, device.maxGridSize);
  device.maxThreadsPerMultiProcessor = kProcessorThreads;
  device.maxBlocksPerMultiProcessor = kProcessorBlocks;
  device.regsPerBlock = device.regsPerMultiprocessor = kProcessorRegisters;
  device.sharedMemPerBlock = kDefaultSharedBytes;
  device.sharedMemPerBlockOptin = optInSharedBytes(info);
  device.reservedSharedMemPerBlock = kReservedSharedBytes;
  device.sharedMemPerMultiprocessor = optInSharedBytes(info) + kReservedSharedBytes;
  device.concurrentKernels = device.deviceOverlap = device.cooperativeLaunch = 1;
  device.asyncEngineCount = 2;
  device.singleToDoublePrecisionPerfRatio = 2;
}

void describeMemory(cudaDeviceProp &device, const DeviceInfo &info) {
  const bool isHost = info.memoryModel == MemoryModel::Host;
  device.totalGlobalMem = info.memoryBytes;
  device.totalConstMem = 64 * kKibibyte;
  device.memPitch = INT_MAX;
  device.l2CacheSize = static_cast<int>(std::min<size_t>(info.cacheBytes, INT_MAX));
  // OpenCL reports neither, and programs divide by them.
  device.memoryClockRate = 1000000;
  device.memoryBusWidth = 256;
  device.unifiedAddressing = device.canMapHostMemory = device.managedMemory = 1;
  device.hostRegisterSupported = device.hostRegisterReadOnlySupported = 1;
  device.memoryPoolsSupported = 1;
  device.globalL1CacheSupported = device.localL1CacheSupported = 1;
  device.concurrentManagedAccess = isHost || info.quirks.reachesMappedMemory;
  device.pageableMemoryAccess = device.pageableMemoryAccessUsesHostPageTables = isHost;
  device.canUseHostPointerForRegisteredMem = device.hostNativeAtomicSupported = isHost;
  device.directManagedMemAccessFromHost = isHost;
  device.deviceNumaId = -1;
}

} // namespace

size_t optInSharedBytes(const DeviceInfo &info) {
  // Elsewhere the block form provides what the device lacks.
  return info.quirks.isNvidia ? info.staticLocalBytes : 163 * kKibibyte;
}

cudaDeviceProp propertiesOf(const DeviceInfo &info, int ordinal) {
  cudaDeviceProp device{};
  info.name.copy(device.name, sizeof device.name - 1);
  digestOf(join(info.name, ordinal)).copy(device.uuid.bytes, sizeof device.uuid.bytes);
  device.pciBusID = ordinal;
  describeExecution(device, info);
  describeMemory(device, info);
  describeTextures(device);
  return device;
}

int attributeOf(const cudaDeviceProp &properties, cudaDeviceAttr attribute) {
  switch (attribute) {
#define ATTRIBUTE(name, field)                                                                     \
  case cudaDevAttr##name: return static_cast<int>(properties.field);
#include "runtime/device/Attributes.def"
#undef ATTRIBUTE
  default:
    // The rest ask about features that no device has here.
    require(attribute > 0 && attribute < cudaDevAttrMax, "no such attribute");
    return 0;
  }
}

} // namespace cuport::runtime
