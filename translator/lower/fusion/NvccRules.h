// Which product nvcc fuses into each sum, in code that is optimised as nvcc optimises it. The rules
// come from its output; lit-tests/diff/Inputs/fusion.cu has a case for each.
#pragma once

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace cuport::fusion {

/// By sum, for those that fuse.
using Choices = llvm::DenseMap<const llvm::Value *, const llvm::Value *>;

Choices chooseAsNvcc(llvm::Function &optimised);

} // namespace cuport::fusion
