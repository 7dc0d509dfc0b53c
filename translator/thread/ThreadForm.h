// One work-item for each CUDA thread: the form for GPUs, and for people to read.
#pragma once

#include "translator/support/Draft.h"

namespace cuport {

/// Hands the thread form of a lowered kernel to `sink`, best variant first.
void makeThreadForm(llvm::Function &kernel, Wanted wanted, VariantSink sink);

/// Turns atomics, fences and warp operations into calls of helpers, once pointers have their
/// spaces. A grid barrier adds a parameter, which replaces `function`.
void lowerThreadOperations(llvm::Function *&function);

} // namespace cuport
