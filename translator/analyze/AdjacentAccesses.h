// Finds loads or stores of neighbouring elements that one wider access could replace.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace llvm {
class BasicBlock;
class Instruction;
} // namespace llvm

namespace cuport {

/// Two or more plain accesses of one size, in the order of their addresses, with no gaps.
using AccessRun = llvm::SmallVector<llvm::Instruction *, 4>;

/// The loads of a run may all move to the earliest of them, and its stores to the latest.
std::vector<AccessRun> adjacentAccessesIn(llvm::BasicBlock &block);

} // namespace cuport
