// What a kernel needs to know of the shape of its launch.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace cuport {

struct Notes;
struct SampleLaunch;

/// Exchanges x and `other` in all index registers, for a launch that exchanges them too. Other
/// threads then share a warp, so it is legal only if the kernel cannot tell.
void swapAxes(llvm::Function &kernel, unsigned other = 1);

/// What a kernel reads of one axis, if its blocks could be cut in any other way.
struct GlobalAxis {
  std::vector<llvm::Instruction *> origins; ///< `blockIdx * blockDim`, to which threadIdx is added.
  std::vector<llvm::Instruction *> extents; ///< `gridDim * blockDim`
  /// The constant that the kernel writes for blockDim, or zero.
  uint64_t assumedSize = 0;
};

/// Nothing if the kernel can tell one block from the next.
std::optional<std::array<GlobalAxis, 3>> globalAxesOf(llvm::Function &kernel);

/// Whether there are such axes, and no block size is assumed.
bool knowsOnlyGlobalIndices(llvm::Function &kernel);

/// A bit for each axis on which the kernel reads neither threadIdx nor blockDim.
uint32_t unreadAxesOf(llvm::Function &kernel);

/// A bit for each `int` parameter that is a divisor, or ends a loop of the same length in all
/// threads.
uint64_t parametersWorthFixing(llvm::Function &kernel);
/// A bit for each integer parameter that a divisor is computed from, if such divisions are a good
/// part of the kernel's work. With their values, the driver multiplies instead.
uint64_t divisorsWorthFixing(llvm::Function &kernel, const SampleLaunch &launch, Notes &notes);

/// Lets the driver see blockDim as a constant.
void fixBlockShape(llvm::Function &kernel);

} // namespace cuport
