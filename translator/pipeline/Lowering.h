#pragma once

#include "translator/support/PassContext.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cuport {

/// Takes Clang's unoptimised module to inlined kernels in the small instruction set that both forms
/// start from; docs/architecture.md lists it. Stops at the first pass that reports an error.
void lowerModule(llvm::Module &module, PassContext &context);
/// The same, with `inliner` in place of inlineCalls.
void lowerModule(llvm::Module &module, PassContext &context, llvm::function_ref<void()> inliner);

} // namespace cuport
