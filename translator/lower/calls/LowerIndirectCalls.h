#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Gives each function whose address is taken a number instead, and turns a call through a pointer
/// into a switch over the functions that it may reach. OpenCL C has no function pointers.
void lowerIndirectCalls(llvm::Module &module, PassContext &context);

} // namespace cuport
