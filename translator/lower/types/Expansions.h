// Operations that the canonical IR lacks, in terms of those that it has. What these emit may still
// have types that it lacks.
#pragma once

#include "translator/lower/builder/Emitter.h"

namespace cuport {

/// Whether the two forms and the printer know a target-independent intrinsic.
bool isCanonical(llvm::Intrinsic::ID id);

// Each gives the replacement for `instruction`, or null if that is none of its business.

/// Overflow and saturation intrinsics, and for odd widths everything but plain arithmetic.
llvm::Value *expandIntegerOperation(Emitter &emit, llvm::Instruction &instruction);
/// What `__builtin_sinf` and the like become, and conversions from and to odd widths.
llvm::Value *expandFloatOperation(Emitter &emit, llvm::Instruction &instruction);
/// Atomics on 8 and 16 bits, and the rarer updates, as compare-and-swap loops on a word.
llvm::Value *expandAtomic(Emitter &emit, llvm::Instruction &instruction);

} // namespace cuport
