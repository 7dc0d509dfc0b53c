#include "translator/block/Sides.h"

using namespace llvm;

namespace cuport::block {

DenseSet<const BasicBlock *> sidesOf(BasicBlock *branch, const FlowOrder &flow) {
  // Lanes that do not meet in one round of a loop meet only after it.
  const Loop *level = flow.loops.getLoopFor(branch);
  const BasicBlock *meeting = flow.meetingPointOf(branch, level);
  for (; !meeting && level; meeting = flow.meetingPointOf(branch, level)) {
    branch = level->getHeader();
    level = level->getParentLoop();
  }
  DenseSet<const BasicBlock *> sides;
  SmallVector<const BasicBlock *> pending(successors(branch));
  while (!pending.empty())
    if (const BasicBlock *block = pending.pop_back_val();
        block != meeting && sides.insert(block).second)
      append_range(pending, successors(block));
  return sides;
}

} // namespace cuport::block
