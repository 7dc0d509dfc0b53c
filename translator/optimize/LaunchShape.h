// What a kernel needs to know of the shape of its launch.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace cuport {

/// Exchanges x and y in all index registers, for a launch that exchanges them too. Other threads
/// then share a warp, so it is legal only if the kernel cannot tell.
void swapAxes(llvm::Function &kernel);

/// Whether index registers serve only `blockIdx * blockDim + threadIdx` and `gridDim * blockDim`.
bool knowsOnlyGlobalIndices(llvm::Function &kernel);

/// A bit for each axis on which the kernel reads neither threadIdx nor blockDim.
uint32_t unreadAxesOf(llvm::Function &kernel);

/// A bit for each `int` parameter that is a divisor, or ends a loop of the same length in all
/// threads.
uint64_t parametersWorthFixing(llvm::Function &kernel);

/// Lets the driver see blockDim as a constant.
void fixBlockShape(llvm::Function &kernel);

} // namespace cuport
