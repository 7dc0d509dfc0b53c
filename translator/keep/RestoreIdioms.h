#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace cuport::keep {

/// Calls a helper in place of each CUDA function whose inlined body would hide what it is for.
void keepIntrinsics(llvm::Module &module);

/// Undoes what Clang and lowering make of small things: a bool is no longer carried as a byte, and
/// a shift that guards its count is one call, and `-(-x)` is `x`.
void restoreIdioms(llvm::Function &function);

} // namespace cuport::keep
