#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Replaces threadIdx, blockIdx, blockDim and gridDim, which the headers declare as variables, with
/// reads of the special registers.
void lowerBuiltinVariables(llvm::Module &module, PassContext &context);

} // namespace cuport
