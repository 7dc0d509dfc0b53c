// In `for (j = x - r; j <= x + r; j++)` each thread has its own bounds, but all go round equally
// often. Comparing distances from `x` shows that, so the loop needs no mask.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

void countWindows(llvm::Function &kernel);

} // namespace cuport::block
