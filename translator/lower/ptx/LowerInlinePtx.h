#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Replaces each asm statement with IR that does the same, so that it runs on every device. What
/// has no translation is refused.
void lowerInlinePtx(llvm::Module &module, PassContext &context);

} // namespace cuport
