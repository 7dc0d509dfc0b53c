#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::keep {

/// Turns the branches that Clang makes of `?:`, `&&` and `||` back into single expressions.
///
///     if (a) goto rhs; else goto end;                b = ... (lazy)
///     rhs: b = ...                             =>    x = select a, b, false
///     end: x = phi [false], [b]
///
/// The result is right only as it is printed (see isLazy), so no LLVM pass may follow.
void restoreChoices(llvm::Function &function);

} // namespace cuport::keep
