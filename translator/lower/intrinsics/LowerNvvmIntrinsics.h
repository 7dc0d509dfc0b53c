#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Rewrites NVVM intrinsics in terms of the few that both forms implement: thread indices, block
/// barriers, 32-bit shuffles, ballot, match and reduce. The rest are refused. Space queries stay
/// for lowerSpaceQueries.
void lowerNvvmIntrinsics(llvm::Module &module, PassContext &context);

} // namespace cuport
