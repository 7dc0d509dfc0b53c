#pragma once

#include "translator/support/PassContext.h"

#include <vector>

namespace cuport {

/// Inlines every call into the kernels, which lets each pointer have one address space and each
/// barrier one place. A call of a function that has no body is an error.
void inlineCalls(llvm::Module &module, PassContext &context);

/// Inlines into the functions of a recursive `cycle` all that they call, but for each other.
void inlineCallsOutOf(const std::vector<llvm::Function *> &cycle, PassContext &context);

/// Reports the calls that are left, once constants have removed what cannot run, and turns
/// `__cuport_exit` into a return.
void finishCalls(llvm::Module &module, PassContext &context);

} // namespace cuport
