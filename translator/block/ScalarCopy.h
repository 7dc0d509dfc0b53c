#pragma once

#include "translator/block/GangValues.h"

namespace cuport::block {

/// Emits a thread's instruction as it is, for one lane or for all alike. `operand` gives the scalar
/// for each of its operands. Pointers become global, and atomics on a worker's own memory plain.
llvm::Value *emitScalarCopy(GangValues &values, llvm::Instruction &instruction,
                            llvm::function_ref<llvm::Value *(llvm::Value &)> operand);

} // namespace cuport::block
