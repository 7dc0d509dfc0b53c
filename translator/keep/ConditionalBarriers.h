// The shapes of code with barriers that PoCL miscompiles.
#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace cuport::keep {

/// PoCL copies the code that follows a barrier under a condition, and lets one work-item choose
/// among the copies for all. This starts each function that may be hit with a macro, which avoids
/// the fault or stops the build. Barriers in plain loops are safe. So are those after a kernel's
/// first returns, once it ends in one more.
void markConditionalBarriers(llvm::Module &module, bool warpsUseBarriers);

/// Whether `function`, or one that it calls, has that mark.
bool hasConditionalBarriers(llvm::Function &function);

/// Whether a lowered kernel still needs, after a barrier, what it has loaded before.
bool carriesLoadsOverBarriers(llvm::Function &kernel);

} // namespace cuport::keep
