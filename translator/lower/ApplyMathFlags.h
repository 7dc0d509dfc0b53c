#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Carries out -prec-div=false, -prec-sqrt=false and -ftz=true. OpenCL's build options for them are
/// only hints, and would reach doubles and the math library too.
void applyMathFlags(llvm::Module &module, PassContext &context);

} // namespace cuport
