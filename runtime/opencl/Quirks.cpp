#include "runtime/opencl/Quirks.h"

#include "runtime/support/Arithmetic.h"

#include <CL/cl_ext.h>
#include <cstdlib>

namespace cuport::runtime {
namespace {

/// The most shared memory that a block can opt in to, by compute capability.
size_t nvidiaSharedKibibytes(unsigned capability) {
  switch (capability) {
  case 70:
  case 72: return 96;
  case 75: return 64;
  case 80:
  case 87: return 163;
  case 90:
  case 100:
  case 103: return 227;
  default: return capability > 80 ? 99 : 48;
  }
}

void applyNvidia(DeviceInfo &device) {
  auto query = [&](cl_device_info name) {
    return queryValue<cl_uint>(clGetDeviceInfo, device.id, name);
  };
  device.nvidiaCapability = 10 * query(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                            query(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  Quirks &quirks = device.quirks;
  quirks.isNvidia = true;
  quirks.flushesWhenAsked = true;
  quirks.keepsBuffersResident = true;
  quirks.takesBufferAddresses = true;
  quirks.reservesBufferAddresses = true;
  quirks.reachesMappedMemory = true;
  quirks.understatesWorkGroupLimit = true;
  quirks.startsWithoutFlush = true;
  device.staticLocalBytes = nvidiaSharedKibibytes(device.nvidiaCapability) * kKibibyte;
  if (const unsigned capability = device.nvidiaCapability;
      capability == 70 || capability == 80 || capability == 90 || capability == 100) {
    device.sureThreadsPerProcessor = 2048;
    device.sureBlocksPerProcessor = 32;
  }
  // It reports a quarter of the memory, and allocates all of it.
  device.largestBufferBytes = device.memoryBytes;
}

} // namespace

void applyQuirks(DeviceInfo &device) {
  Quirks &quirks = device.quirks;
  if (device.platformName == "NVIDIA CUDA") {
    applyNvidia(device);
  } else if (device.platformName == "Oclgrind") {
    quirks.dividesExactly = true;
    quirks.keepsBuffersResident = true;
    quirks.isThreadSafe = false;
    quirks.misrunsOptimizedCode = true;
  } else if (device.isCpu) {
    const bool isPocl = device.platformName == "Portable Computing Language";
    const bool isIntel = device.platformName.starts_with("Intel");
    quirks.dividesExactly = true;
    quirks.runsInProcess = isPocl || isIntel;
    quirks.flushesWhenAsked = isPocl || isIntel;
    quirks.startsWithoutFlush = isPocl;
    quirks.wakesThreadsForEachKernel = isPocl;
    const char *ownCache = std::getenv("POCL_KERNEL_CACHE");
    quirks.cachesProgramsItself = isPocl && !(ownCache && *ownCache == '0');
    // With older ones, that header may also hold macros such as as_int.
    quirks.readsBuiltinHeader =
        isPocl && std::strtol(device.driverVersion.c_str(), nullptr, 10) >= 3;
    quirks.hasTrustedSubGroups = isIntel;
  }
}

} // namespace cuport::runtime
