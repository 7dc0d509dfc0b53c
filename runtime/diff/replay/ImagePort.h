// Kernels that cuport built, run through cuport's runtime from the images that a trace holds.
#pragma once

#include "runtime/diff/replay/Port.h"

namespace cuport::diff {

class LoadedImage;

class ImagePorts {
public:
  explicit ImagePorts(trace::Reader &portTrace) : portTrace(portTrace) {}

  /// Null for a kernel that nvcc built.
  std::shared_ptr<Port> portOf(const std::shared_ptr<const trace::Kernel> &kernel);

private:
  trace::Reader &portTrace;
  std::map<std::vector<uint64_t>, std::shared_ptr<LoadedImage>> images; ///< By their chunks.
  std::map<std::shared_ptr<const trace::Kernel>, std::shared_ptr<Port>> ports;
};

} // namespace cuport::diff
