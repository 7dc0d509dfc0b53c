// A launch knows what nvcc cannot: whether its pointer arguments lie in different allocations.
#pragma once

#include "translator/analyze/KernelFacts.h"

namespace cuport {

/// Removes the source's `__restrict__` where it would be wrong in OpenCL C, whose drivers move
/// accesses through such a pointer across barriers, fences and warp operations.
void dropUnsafeRestrict(llvm::Function &kernel, const KernelFacts &facts);

/// Marks the pointer parameters that no other can reach if all lie in separate allocations. Legal
/// for those that are only read, and for all if threads pass no values through memory; never if the
/// kernel follows stored pointers. Returns whether it marked any.
bool assumeSeparateAllocations(llvm::Function &kernel, const KernelFacts &facts);

} // namespace cuport
