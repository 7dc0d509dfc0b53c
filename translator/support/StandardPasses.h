#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
} // namespace llvm

namespace cuport {

/// Runs LLVM's own function passes, spelled as for `opt -passes`. Callers name each pass, because
/// LLVM's ready-made pipelines exploit undefined behaviour that real CUDA programs rely on.
void runStandardPasses(llvm::Function &function, llvm::StringRef passes);

/// Turns expressions of constants into instructions, in this function alone.
void expandConstantExpressions(llvm::Function &kernel);

} // namespace cuport
