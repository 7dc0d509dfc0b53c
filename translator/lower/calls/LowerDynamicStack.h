#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Serves `alloca` and arrays of a variable length from one private array of each inlined kernel,
/// as OpenCL C has neither. A thread that needs more than the array holds fails the launch.
void lowerDynamicStack(llvm::Module &module, PassContext &context);

} // namespace cuport
