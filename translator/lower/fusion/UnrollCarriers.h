#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::fusion {

/// nvcc unrolls a loop of known length completely up to about this many instructions.
constexpr unsigned kMaxUnrolledSize = 1000;

/// Unrolls those such loops that hand a product to a sum in a later round or through a local array,
/// since nvcc then fuses the two. Other loops keep their shape.
void unrollBetweenProductsAndSums(llvm::Function &function);

} // namespace cuport::fusion
