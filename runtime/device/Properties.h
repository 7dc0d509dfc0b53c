// How a device describes itself to CUDA programs: as compute capability 8.0, which is what the
// compiler targets, with its own memory and processor count.
#pragma once

#include "runtime/opencl/DeviceInfo.h"

namespace cuport::runtime {

constexpr int kCapabilityMajor = 8;
constexpr int kCapabilityMinor = 0;
constexpr unsigned kWarpSize = 32;
constexpr unsigned kMaxBlockThreads = 1024;
constexpr std::array<unsigned, 3> kMaxBlockSize = {1024, 1024, 64};
constexpr std::array<unsigned, 3> kMaxGridSize = {0x7FFFFFFF, 65535, 65535};
constexpr unsigned kProcessorThreads = 2048;
constexpr unsigned kProcessorBlocks = 32;
constexpr unsigned kProcessorRegisters = 65536;
constexpr size_t kDefaultSharedBytes = size_t{48} * 1024;
/// What the hardware keeps of a processor's shared memory for each block.
constexpr size_t kReservedSharedBytes = 1024;
constexpr size_t kTextureAlignment = 512;
constexpr size_t kTexturePitchAlignment = 32;

/// The most shared memory that a block can ask for.
size_t optInSharedBytes(const DeviceInfo &info);

cudaDeviceProp propertiesOf(const DeviceInfo &info, int ordinal);
int attributeOf(const cudaDeviceProp &properties, cudaDeviceAttr attribute);

} // namespace cuport::runtime
