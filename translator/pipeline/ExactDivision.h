#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport {

/// Hands the float divisions and roots of a finished variant to helpers, which are the plain
/// operations where the runtime says that the device rounds them correctly.
void divideThroughHelpers(llvm::Function &code);

} // namespace cuport
