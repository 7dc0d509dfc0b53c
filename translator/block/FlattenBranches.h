#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

/// Where lanes part for a little arithmetic, computes both sides and selects. That costs less than
/// turning a comparison into a mask, testing it, and turning it back.
void flattenBranches(llvm::Function &kernel);

} // namespace cuport::block
