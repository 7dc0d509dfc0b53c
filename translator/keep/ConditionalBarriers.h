// The shapes of code with barriers that PoCL miscompiles.
#pragma once

#include <string>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace cuport::keep {

/// PoCL copies the code that follows a barrier under a condition, and lets one work-item choose
/// among the copies for all. Barriers in plain loops are safe. So are those after a kernel's first
/// returns, once it ends in one more. A kernel with others gets macros by which PoCL sees a single
/// barrier in a loop. If functions have them, a macro at their heads avoids the fault or stops the
/// build.
void markConditionalBarriers(llvm::Module &module, bool warpsUseBarriers);

/// What a kernel with that loop starts with; empty for any other.
std::string phasesPrologueOf(const llvm::Function &kernel);

/// Whether `function`, or one that it calls, has a macro at its head.
bool hasConditionalBarriers(llvm::Function &function);

/// Whether a lowered kernel still needs, after a barrier, what it has loaded before.
bool carriesLoadsOverBarriers(llvm::Function &kernel);

} // namespace cuport::keep
