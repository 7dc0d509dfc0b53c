#include "translator/analyze/FlowOrder.h"

#include "translator/support/StandardPasses.h"

#include <llvm/ADT/PostOrderIterator.h>

#include <set>

using namespace llvm;

namespace cuport {

void normalizeFlow(Function &function) {
  runStandardPasses(function, "lower-switch,mergereturn,fix-irreducible,loop-simplify,lcssa");
}

FlowOrder::FlowOrder(Function &function) : dominators(function), loops(dominators) {
  // A loop takes its header's place among the blocks of the loop around it.
  DenseMap<const Loop *, SmallVector<BasicBlock *>> members;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    const Loop *loop = loops.getLoopFor(block);
    members[loop].push_back(block);
    if (loops.isLoopHeader(block)) members[loop->getParentLoop()].push_back(block);
  }
  auto add = [&](auto &self, const Loop *level) -> void {
    for (BasicBlock *block : members.at(level)) {
      if (const Loop *inner = loops.getLoopFor(block); inner != level) {
        self(self, inner);
        continue;
      }
      indices[block] = order.size();
      order.push_back(block);
    }
  };
  add(add, nullptr);
}

SmallVector<BasicBlock *> FlowOrder::stepsFrom(BasicBlock *block, const Loop *level) const {
  SmallVector<BasicBlock *> steps;
  if (const Loop *inner = loops.getLoopFor(block); inner != level)
    inner->getUniqueExitBlocks(steps);
  else
    append_range(steps, successors(block));
  return steps;
}

BasicBlock *FlowOrder::meetingPointOf(BasicBlock *block, const Loop *level) const {
  std::set<unsigned> frontier{indexOf(block)};
  do {
    SmallVector<BasicBlock *> steps = stepsFrom(order[*frontier.begin()], level);
    frontier.erase(frontier.begin());
    if (steps.empty()) return nullptr;
    for (BasicBlock *step : steps) {
      if (endsIteration(step, level)) return nullptr;
      frontier.insert(indexOf(step));
    }
  } while (frontier.size() > 1);
  return order[*frontier.begin()];
}

} // namespace cuport
