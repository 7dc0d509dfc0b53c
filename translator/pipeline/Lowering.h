#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Takes Clang's unoptimised module to inlined kernels in the small instruction set that both forms
/// start from; docs/architecture.md lists it. Stops at the first pass that reports an error.
void lowerModule(llvm::Module &module, PassContext &context);

} // namespace cuport
