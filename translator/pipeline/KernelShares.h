#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace cuport {

/// Calls `work` with each kernel and its number. A large module is dealt to several threads, which
/// each get the kernels of a copy. How it is dealt does not depend on the machine.
void shareKernels(llvm::Module &module, llvm::function_ref<void(llvm::Function *, size_t)> work);

} // namespace cuport
