// The two ways to run a plan: the CUDA kernels through the CUDA runtime, or their OpenCL twins.
#pragma once

#include "samples/benchmarks/harness/Plan.h"

#include <memory>
#include <string>

namespace cuport::bench {

/// The device's copy of one plan, which must outlive it. Failures throw std::runtime_error.
class Instance {
public:
  Instance() = default;
  Instance(const Instance &) = delete;
  Instance &operator=(const Instance &) = delete;
  virtual ~Instance() = default;

  /// Gives a buffer its initial contents, and waits.
  virtual void reset(size_t buffer) = 0;
  virtual Bytes read(size_t buffer) = 0;
  /// Makes all the launches, and waits.
  virtual void run() = 0;
};

std::string cudaDeviceName();
std::unique_ptr<Instance> makeCudaInstance(const Plan &plan);

/// Whether the OpenCL device behind the CUDA device is a GPU.
bool isTwinDeviceGpu();
/// Builds the twins in `sourcePath`, with default options, for that same device.
std::unique_ptr<Instance> makeTwinInstance(const Plan &plan, const std::string &sourcePath);

} // namespace cuport::bench
