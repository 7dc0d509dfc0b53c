#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Removes the types and operations that the two forms and the printer do not know: vectors,
/// `half` and `bfloat`, integers of other widths than OpenCL's, and most intrinsics. Whatever has
/// no replacement is an error. No struct may be loaded, stored or chosen as a whole.
void lowerWideAndSmallTypes(llvm::Module &module, PassContext &context);

/// SROA makes odd widths when it splits a variable, so this must follow each later run of it.
void lowerWideAndSmallTypesIn(llvm::Function &function);

} // namespace cuport
