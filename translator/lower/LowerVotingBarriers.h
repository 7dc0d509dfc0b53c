#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Turns `__syncthreads_count`, `_and` and `_or` into a count in shared memory between plain
/// barriers, the only kind that OpenCL C 1.2 has.
void lowerVotingBarriers(llvm::Module &module, PassContext &context);

} // namespace cuport
