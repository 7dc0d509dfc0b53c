#pragma once

#include <llvm/IR/Instructions.h>

namespace cuport {

class Emitter;

/// Leaves only relaxed read-modify-writes of numbers: orderings become fences, atomic loads and
/// stores become volatile, and only the old value is taken from a compare-and-swap.
void relaxAtomics(llvm::Function &kernel);

/// The value that a read-modify-write leaves, as on an NVIDIA GPU.
llvm::Value *updatedValue(Emitter &emit, llvm::AtomicRMWInst::BinOp operation, llvm::Value *old,
                          llvm::Value *operand, bool isGlobal);

/// Turns relaxed atomics and fences into calls of OpenCL C 1.2's, which cover only some operations
/// on 32 and 64 bits. The rest become loops around a compare-and-swap.
void lowerAtomics(llvm::Function &kernel);

} // namespace cuport
