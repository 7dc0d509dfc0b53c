#pragma once

#include <cstddef>
#include <memory>
#include <vector>
#include <vector_types.h>

namespace cuport::runtime {

class Kernel;

inline unsigned axisOf(dim3 size, unsigned axis) {
  return axis == 0 ? size.x : axis == 1 ? size.y : size.z;
}

/// A launch as the program asked for it, with a copy of its arguments.
struct KernelLaunch {
  /// Checks the configuration as CUDA does.
  KernelLaunch(std::shared_ptr<Kernel> kernel, dim3 grid, dim3 block, size_t sharedBytes,
               void *const *argumentAddresses);

  size_t blockCount() const { return size_t{grid.x} * grid.y * grid.z; }
  size_t blockThreads() const { return size_t{block.x} * block.y * block.z; }
  std::byte *argument(size_t index);

  std::shared_ptr<Kernel> kernel;
  dim3 grid, block;
  size_t sharedBytes;
  std::vector<std::byte> arguments; ///< Laid out as Kernel::parameterOffsets says.
};

} // namespace cuport::runtime
