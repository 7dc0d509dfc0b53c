#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// `long double` has 8 bytes in device code and 16 on the host. This reports each kernel parameter
/// that is, or points to, a struct which the two therefore lay out differently.
void refuseLongDouble(llvm::Module &module, PassContext &context);

} // namespace cuport
