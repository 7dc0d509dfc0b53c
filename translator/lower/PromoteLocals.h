#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Turns local variables into SSA values, and folds what is then constant. Uninitialised values
/// become zero first: programs set a value in one lane and shuffle it to the others, and an
/// optimiser may otherwise conclude that only that lane exists.
void promoteLocals(llvm::Module &module, PassContext &context);
void promoteLocalsIn(llvm::Function &function);
void zeroUndefined(llvm::Function &function);

} // namespace cuport
