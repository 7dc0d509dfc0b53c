#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Fuses products and sums of half and bfloat16, as nvcc does; they are calls of helpers here. Also
/// undoes the splitting of pairs, which calls have passed as two 16-bit members.
void fuseHalfMultiplyAdd(llvm::Module &module, PassContext &context);

} // namespace cuport
