#pragma once

#include "translator/keep/Sites.h"
#include "translator/support/PassContext.h"

namespace cuport::keep {

/// Takes the place of inlineCalls. It leaves the calls of the user's own functions, but for those
/// in `inlined` and those whose functions need what only a kernel has. A kept function gets the
/// device and shared variables that it uses as further parameters.
void keepFunctions(llvm::Module &module, PassContext &context, const Sites &inlined);

} // namespace cuport::keep
