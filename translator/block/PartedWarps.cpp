#include "translator/block/PartedWarps.h"

#include "translator/analyze/Convergence.h"
#include "translator/analyze/Divergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/analyze/PointerUses.h"
#include "translator/block/LowerWarps.h"
#include "translator/block/Sides.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace cuport::block {
namespace {

using Blocks = SmallSetVector<const BasicBlock *, 16>;

/// Lanes that ask which of them are active mean no others.
bool namesMembers(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && membersOf(*call) && operationOf(*membersOf(*call)) != GpuOperation::ActiveMask;
}

bool isBroadcast(const Instruction &value, ShapeLookup shapeOf) {
  if (operationOf(value) != GpuOperation::ShuffleIndex) return false;
  const auto *bounds = dyn_cast<ConstantInt>(value.getOperand(3));
  return bounds && bounds->equalsInt(kWarpSize - 1) && shapeOf(*value.getOperand(2)).isUniform();
}

class Partings {
public:
  Partings(Function &kernel, Layout layout)
      : polling(blocksOfWaitingLoops(kernel)),
        divergence(kernel, [&](const Instruction &value, ShapeLookup shapeOf) {
          return seed(layout, value, shapeOf);
        }) {
    for (BasicBlock *block : divergence.flow.blocks())
      for (Instruction &instruction : *block)
        if (namesMembers(instruction)) add(cast<CallInst>(instruction));
    findNextCalls();
  }

  std::vector<CallInst *> run() {
    std::vector<const BasicBlock *> branches;
    Blocks parted;
    DenseSet<const BasicBlock *> contested;
    const std::vector<Loop *> waiting = waitingLoopsOf(divergence.flow.loops);
    for (BasicBlock *block : divergence.flow.blocks()) {
      if (!leadsToCallsBothWays(*block)) continue;
      branches.push_back(block);
      const DenseSet<const BasicBlock *> sides = sidesOf(block, divergence.flow);
      contested.insert(sides.begin(), sides.end());
      if (any_of(waiting, [&](const Loop *loop) { return sides.contains(loop->getHeader()); }))
        parted.insert(succ_begin(block), succ_end(block));
    }
    for (const BasicBlock *block : branches)
      if (sidesMeet(*block, contested)) parted.insert(succ_begin(block), succ_end(block));
    return callsBeforeBarriers(parted);
  }

private:
  static DenseSet<const BasicBlock *> blocksOfWaitingLoops(Function &kernel) {
    DenseSet<const BasicBlock *> blocks;
    const FlowOrder flow(kernel);
    for (const Loop *loop : waitingLoopsOf(flow.loops))
      blocks.insert(loop->block_begin(), loop->block_end());
    return blocks;
  }

  std::optional<Shape> seed(Layout layout, const Instruction &value, ShapeLookup shapeOf) const {
    if (isBroadcast(value, shapeOf)) return Shape::uniform();
    // Lanes may read one address in turn, while another worker changes it.
    if (isa<LoadInst>(value) && (isSignal(value) || polling.contains(value.getParent())))
      return Shape::varying();
    if (layout == Layout::WholeRows) return seedAcrossWarp(value, shapeOf);
    return operationOf(value) == GpuOperation::ThreadIndex ? std::optional(Shape::varying())
                                                           : std::nullopt;
  }

  void add(CallInst &call) {
    auto isPartner = [&](const CallInst *other) {
      return other->getCalledFunction() == call.getCalledFunction() &&
             isSameComputation(*membersOf(*other), *membersOf(call));
    };
    numbers[&call] = calls.size();
    calls.push_back(&call);
    classes.push_back(find_if(calls, isPartner) - calls.begin());
  }

  void findNextCalls() {
    std::vector<BitVector> partners(calls.size());
    for (auto [number, first] : enumerate(classes)) {
      partners[first].resize(calls.size());
      partners[first].set(number);
    }
    for (bool hasChanged = true; std::exchange(hasChanged, false);)
      for (const BasicBlock *block : reverse(divergence.flow.blocks())) {
        BitVector found(calls.size());
        for (const BasicBlock *successor : successors(block)) found |= nextCalls[successor];
        for (const Instruction &instruction : reverse(*block)) {
          if (isBarrier(operationOf(instruction))) found.reset();
          if (auto number = numbers.find(&instruction); number != numbers.end())
            found.reset(partners[classes[number->second]]).set(number->second);
        }
        hasChanged |= std::exchange(nextCalls[block], found) != found;
      }
  }

  /// Nobody waits for lanes that return early, or go straight to a barrier.
  bool leadsToCallsBothWays(const BasicBlock &block) const {
    const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    return branch && branch->isConditional() &&
           !divergence.shapeOf(*branch->getCondition()).isUniform() &&
           all_of(successors(&block),
                  [&](const BasicBlock *side) { return nextCalls.at(side).any(); });
  }

  bool sidesMeet(const BasicBlock &branch, const DenseSet<const BasicBlock *> &contested) const {
    const BitVector &left = nextCalls.at(branch.getTerminator()->getSuccessor(0)),
                    &right = nextCalls.at(branch.getTerminator()->getSuccessor(1));
    if (left == right) return false;
    const DominatorTree &dominators = divergence.flow.dominators;
    for (unsigned one : left.set_bits())
      for (unsigned other : right.set_bits()) {
        const BasicBlock *first = calls[one]->getParent(), *second = calls[other]->getParent();
        if (classes[one] == classes[other] && contested.contains(first) &&
            contested.contains(second) && !dominators.dominates(first, second) &&
            !dominators.dominates(second, first))
          return true;
      }
    return false;
  }

  std::vector<CallInst *> callsBeforeBarriers(Blocks reached) const {
    BitVector found(calls.size());
    for (size_t i = 0; i < reached.size(); ++i) {
      const BasicBlock *block = reached[i];
      auto barrier =
          find_if(*block, [](const Instruction &each) { return isBarrier(operationOf(each)); });
      for (const Instruction &instruction : make_range(block->begin(), barrier))
        if (numbers.contains(&instruction)) found.set(numbers.at(&instruction));
      if (barrier == block->end()) reached.insert(succ_begin(block), succ_end(block));
    }
    std::vector<CallInst *> result;
    for (unsigned number : found.set_bits()) result.push_back(calls[number]);
    return result;
  }

  const DenseSet<const BasicBlock *> polling;
  const Divergence divergence;
  std::vector<CallInst *> calls;
  DenseMap<const Instruction *, unsigned> numbers;
  std::vector<unsigned> classes; ///< For each call, the first one of its kind and mask.
  /// The calls that may be the first of their class from the start of a block.
  DenseMap<const BasicBlock *, BitVector> nextCalls;
};

} // namespace

std::vector<CallInst *> operationsOfPartedWarps(Function &kernel, Layout layout) {
  normalizeFlow(kernel);
  return Partings(kernel, layout).run();
}

} // namespace cuport::block
