#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Turns a kernel's launches, copies and fills into records for the runtime, since OpenCL C 1.2
/// cannot enqueue work. It needs the control flow as Clang wrote it, and marked kernels.
void lowerDeviceLaunches(llvm::Module &module, PassContext &context);

} // namespace cuport
