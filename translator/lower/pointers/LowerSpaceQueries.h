#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Answers `__isShared` and its kin in inlined kernels. The block form keeps all spaces in global
/// memory, and both forms move variables, so afterwards nothing could tell. Where the answer
/// depends on the run, the address is compared with each object of the space in question.
void lowerSpaceQueries(llvm::Module &module, PassContext &context);

} // namespace cuport
