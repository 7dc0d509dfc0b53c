// GCC computes the logarithm of a constant `long double` as it compiles, and LLVM does not.
// libstdc++ counts on that: it takes two for each real number that a random distribution draws.
#pragma once

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace cuport {

void foldLongLogarithms(llvm::PassBuilder &passes);

} // namespace cuport
