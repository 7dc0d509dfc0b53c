#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// With --check, makes a thread report its first access outside an allocation or a variable, and
/// end. It runs once parameters are bound and sums are fused, so that it changes no result.
void checkAccesses(llvm::Module &module, PassContext &context);

} // namespace cuport
