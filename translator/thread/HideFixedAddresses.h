#pragma once

#include <llvm/ADT/MapVector.h>

namespace llvm {
class Function;
class Use;
} // namespace llvm

namespace cuport {

/// Where a loop walks along an array and also reaches a fixed place in it, hides how the two
/// addresses are related. NVIDIA's OpenCL compiler, at least in drivers 575 to 590, computes both
/// from one base once it has unrolled the loop, and can get the fixed one wrong by a few elements.
void hideFixedAddresses(llvm::Function &kernel);

/// The addresses to hide, each with the depth of the innermost loop that it stays fixed in.
llvm::MapVector<llvm::Use *, unsigned> findFixedAddresses(llvm::Function &kernel);

} // namespace cuport
