// How a launch's blocks become the work-groups of a thread-form variant.
#pragma once

#include "runtime/image/KernelImage.h"
#include "runtime/kernel/KernelLaunch.h"
#include "runtime/opencl/DeviceInfo.h"

#include <array>

namespace cuport::runtime {

struct WorkGroups {
  WorkGroups(const DeviceInfo &device, const image::Tuning &tuning, const KernelLaunch &launch);

  size_t groupCount() const { return count[0] * count[1] * count[2]; }
  size_t groupItems() const { return shape[0] * shape[1] * shape[2]; }

  std::array<size_t, 3> count;
  std::array<size_t, 3> shape;
  size_t dynamicSharedBytes;
};

/// Why a tuned variant cannot run this launch, or would not gain; null if it should run.
const char *unsuitedTuning(const DeviceInfo &device, const image::Variant &variant,
                           const KernelLaunch &launch);

} // namespace cuport::runtime
