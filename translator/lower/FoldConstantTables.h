// Clang fills a local `const` array from a hidden constant, in every thread. This reads the
// constant itself, and unrolls short loops over it, so that its entries become literals as in nvcc.
#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

void foldConstantTables(llvm::Module &module, PassContext &context);

} // namespace cuport
