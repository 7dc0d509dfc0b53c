// VkFFT's transform of dense complex signals, in place.
#pragma once

#include "runtime/cufft/Layout.h"

#include <cuport_opencl.h>
#include <memory>
#include <string>

namespace cuport::fft {

class Transform {
public:
  Transform(Extent extent, bool isDouble);
  ~Transform();

  size_t bytes() const { return extent.batch * extent.signalCount() * (isDouble ? 16 : 8); }
  /// Builds its kernels at the first call. Returns why it failed, or nothing.
  std::string enqueue(_cl_command_queue *queue, cuportBuffer signals, bool isInverse);

  const Extent extent;
  const bool isDouble;

private:
  struct Built;
  std::unique_ptr<Built> built;
};

} // namespace cuport::fft
