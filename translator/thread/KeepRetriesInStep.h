#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport {

/// Makes lockstep explicit in loops that write volatile memory until they read their own value
/// back. NVIDIA's compiler takes them for waits, and lets the lanes that have won run ahead, where
/// they overwrite the updates of those that still retry. Address spaces must be assigned.
void keepRetriesInStep(llvm::Function &kernel);

} // namespace cuport
