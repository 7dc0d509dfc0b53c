// The device variables that the runtime allocates.
#pragma once

#include "runtime/image/KernelImage.h"

#include <vector>

namespace llvm {
class DIGlobalVariable;
class GlobalVariable;
class Module;
} // namespace llvm

namespace cuport {

/// Every variable that is defined outside shared memory, in the image's order.
std::vector<llvm::GlobalVariable *> symbolsOf(llvm::Module &module);

/// Their sizes and first values.
std::vector<image::Symbol> describeSymbols(llvm::Module &module);

const llvm::DIGlobalVariable *debugInfoOf(const llvm::GlobalVariable &variable);

} // namespace cuport
