// `x = i % width; y = i / width` would make each lane's address its own. Run in turn for the lanes
// that share a quotient, which mostly are all, `y` is uniform and `x` counts up.
#pragma once

#include "runtime/image/KernelImage.h"

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

/// Rewrites a region for the layout of whole rows, where that pays. The result is right for any
/// divisor; `bounds` gets the sizes below which it is slow. Returns whether anything has changed.
bool splitByQuotients(llvm::Function &region, std::vector<image::Bound> &bounds);

} // namespace cuport::block
