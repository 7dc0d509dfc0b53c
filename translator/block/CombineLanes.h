// Sums, extremes and bitwise combinations of the integers that a gang's lanes hold.
#pragma once

#include "translator/block/GangValues.h"

namespace cuport::block {

using Combination = llvm::AtomicRMWInst::BinOp;

/// Whether the order of the operands makes no difference.
bool canCombine(Combination operation);
/// The operand that changes nothing.
llvm::Value *identityOf(Combination operation, llvm::Type &type);
/// The one operand that does what the two would.
Term combined(Emitter &emit, Combination operation, Term first, Term second);

/// The same for the values of all active lanes.
Term combineLanes(GangValues &values, Combination operation, llvm::Value &value, llvm::Value *mask);
/// For each lane, the same for the active lanes below it.
std::array<llvm::Value *, kParts> combineLowerLanes(GangValues &values, Combination operation,
                                                    llvm::Value &value, llvm::Value *mask);

} // namespace cuport::block
