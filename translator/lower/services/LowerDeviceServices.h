#pragma once

#include "translator/support/PassContext.h"

#include <vector>

namespace llvm {
class CallInst;
} // namespace llvm

namespace cuport {

/// The calls that `assert` makes when its condition does not hold.
std::vector<llvm::CallInst *> failedAssertsOf(llvm::Module &module);

/// Turns printf, failed asserts and traps into writes to the status buffer, which the runtime reads
/// after the launch. OpenCL's own printf lacks CUDA's formats, and OpenCL has no way to fail.
void lowerDeviceServices(llvm::Module &module, PassContext &context);

} // namespace cuport
