#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Spells out what NVIDIA GPUs do where C leaves the result open: a shift count clamps at the
/// width, and a cast from floating point to an integer saturates.
void matchNvidiaArithmetic(llvm::Module &module, PassContext &context);

} // namespace cuport
