#pragma once

#include "translator/support/PassContext.h"

namespace llvm {
class Function;
} // namespace llvm

namespace cuport {

/// Turns the multiply-adds that nvcc fuses into `llvm.fma`. Drivers each fuse by rules of their
/// own, so the printed program forbids them to, and gives the same bits on all of them.
void fuseMultiplyAdd(llvm::Module &module, PassContext &context);

/// Fuses within a function that nvcc does not inline, and keeps the rest of its sums and products
/// from fusing with a caller's.
void fuseWithinOnly(llvm::Function &function, const TranslateOptions &options);

} // namespace cuport
