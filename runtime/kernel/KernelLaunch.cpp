#include "runtime/kernel/KernelLaunch.h"

#include "runtime/device/Properties.h"
#include "runtime/kernel/Kernel.h"

#include <cstring>

namespace cuport::runtime {
namespace {

bool fits(dim3 size, const std::array<unsigned, 3> &limit) {
  // Zero wraps around, and so fails too.
  return size.x - 1 < limit[0] && size.y - 1 < limit[1] && size.z - 1 < limit[2];
}

} // namespace

KernelLaunch::KernelLaunch(std::shared_ptr<Kernel> launched, dim3 grid, dim3 block,
                           size_t sharedBytes, void *const *argumentAddresses)
    : kernel(std::move(launched)), grid(grid), block(block), sharedBytes(sharedBytes),
      arguments(kernel->parameterOffsets.back()) {
  const image::Kernel &signature = kernel->signature;
  require(fits(grid, kMaxGridSize), "the grid is empty or too large");
  require(fits(block, kMaxBlockSize) && blockThreads() <= kMaxBlockThreads,
          "the block is empty or too large");
  require(blockThreads() <= signature.maxThreadsPerBlock,
          "the block is larger than the kernel's __launch_bounds__");
  require(sharedBytes <= kernel->maxDynamicSharedBytes,
          "more shared memory than cudaFuncAttributeMaxDynamicSharedMemorySize allows");
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    require(argumentAddresses && argumentAddresses[index], "a kernel argument is missing");
    std::memcpy(argument(index), argumentAddresses[index], signature.parameters[index].size);
  }
}

std::byte *KernelLaunch::argument(size_t index) {
  return arguments.data() + kernel->parameterOffsets[index];
}

} // namespace cuport::runtime
