#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Gives each loop one entry. OpenCL C leaves jumps into a loop to the driver, and the block form
/// needs one place where a loop's lanes meet.
void makeReducible(llvm::Module &module, PassContext &context);

} // namespace cuport
