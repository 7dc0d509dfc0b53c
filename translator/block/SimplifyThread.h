#pragma once

#include "translator/analyze/KernelFacts.h"

namespace cuport::block {

/// Optimises a kernel as one thread's code, while that is still what it is: a driver cannot see
/// through masks. Loops around shuffles are unrolled, so that their lanes become constants.
void simplifyThread(llvm::Function &kernel, const KernelFacts &facts);

} // namespace cuport::block
