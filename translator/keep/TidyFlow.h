#pragma once

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace cuport::keep {

/// Joins the blocks that follow each other without a branch, and gives each `return` of a value its
/// own exit again.
void tidyFlow(llvm::Function &function);

/// Does nothing to a loop's step or final test, which `continue` needs as a block of its own.
void mergeIntoPredecessor(llvm::BasicBlock &block);

} // namespace cuport::keep
