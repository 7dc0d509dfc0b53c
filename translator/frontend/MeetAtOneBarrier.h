#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace cuport {

/// PoCL miscompiles barriers under conditions, and SPIR-V cannot ask which driver loads it. In each
/// kernel whose functions have such barriers, this does to Clang's unoptimised IR what
/// CUPORT_PHASES does to a kernel's own text: every barrier becomes a jump to one, and back.
void meetAtOneBarrier(llvm::Module &module);

} // namespace cuport
