#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Inlines every call into the kernels, which lets each pointer have one address space and each
/// barrier one place. A call of a function that has no body is an error.
void inlineCalls(llvm::Module &module, PassContext &context);

/// Reports the calls that are left, once constants have removed what cannot run, and turns
/// `__cuport_exit` into a return.
void finishCalls(llvm::Module &module, PassContext &context);

} // namespace cuport
