#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Turns the multiply-adds that nvcc fuses into `llvm.fma`. Drivers each fuse by rules of their
/// own, so the printed program forbids them to, and gives the same bits on all of them.
void fuseMultiplyAdd(llvm::Module &module, PassContext &context);

} // namespace cuport
