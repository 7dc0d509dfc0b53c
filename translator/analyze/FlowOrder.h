// An order of blocks in which a group of threads can run them all, each once in an iteration.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace cuport {

/// Gives `function` one return, no switch, and loops with one entry, one latch, exit blocks of
/// their own, and phis there for the values that leave.
void normalizeFlow(llvm::Function &function);

/// Every edge but a back edge goes forward, and each loop's blocks are adjacent.
class FlowOrder {
public:
  explicit FlowOrder(llvm::Function &function);

  llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return order; }
  unsigned indexOf(const llvm::BasicBlock *block) const { return indices.at(block); }
  /// What follows `block` among the blocks of `level`, to which an inner loop is one step.
  llvm::SmallVector<llvm::BasicBlock *> stepsFrom(llvm::BasicBlock *block,
                                                  const llvm::Loop *level) const;
  /// Whether a step to `block` leaves this iteration of `level`, which is null outside all loops.
  static bool endsIteration(const llvm::BasicBlock *block, const llvm::Loop *level) {
    return level && (block == level->getHeader() || !level->contains(block));
  }
  /// The first block that all threads in `block` reach in the same iteration, or null.
  llvm::BasicBlock *meetingPointOf(llvm::BasicBlock *block, const llvm::Loop *level) const;

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;

private:
  std::vector<llvm::BasicBlock *> order;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> indices;
};

} // namespace cuport
