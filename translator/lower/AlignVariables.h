#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Aligns each shared and private variable for the widest access to it. Programs read `char` arrays
/// as words, which works with nvcc, but faults where an OpenCL driver packs variables tightly.
void alignVariables(llvm::Module &module, PassContext &context);

} // namespace cuport
