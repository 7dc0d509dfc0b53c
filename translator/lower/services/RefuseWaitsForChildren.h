#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// A kernel's children start when it has ended. This reports each loop that would therefore never
/// end: one that follows a launch, and polls memory that only the child can still write.
void refuseWaitsForChildren(llvm::Module &module, PassContext &context);

} // namespace cuport
