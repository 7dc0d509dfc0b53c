#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Removes the functions and variables that neither a kernel nor the host can reach, so that code
/// with no translation is an error only where it matters.
void dropUnreachable(llvm::Module &module, PassContext &context);

} // namespace cuport
