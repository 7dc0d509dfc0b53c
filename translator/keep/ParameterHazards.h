// What a lowered kernel's source takes for granted about its buffers, and OpenCL C does not.
#pragma once

#include <array>
#include <set>

namespace llvm {
class Function;
} // namespace llvm

namespace cuport {
struct KernelFacts;
} // namespace cuport

namespace cuport::keep {

/// C lets a compiler reorder accesses of different types, and nvcc does not, so a program may pass
/// one buffer for two parameters. These are the parameters that must be exempt from C's rule.
std::set<unsigned> aliasingParametersOf(llvm::Function &kernel);

/// The axes of a block along which all threads would make the same updates. On a GPU they race, and
/// read the same old values; run in turn, they would add up. One of them has to stand for all.
std::array<bool, 3> repeatingAxesOf(llvm::Function &kernel, const KernelFacts &facts);

} // namespace cuport::keep
