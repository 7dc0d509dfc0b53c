#include "translator/block/FlattenBranches.h"

#include "translator/block/GangCosts.h"
#include "translator/block/Plan.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/StandardPasses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr size_t kMaxSideSize = 12;

bool isCheap(const Instruction &instruction) {
  return instruction.isTerminator() ||
         (isShortArithmetic(instruction) &&
          (!helperNameOf(instruction).empty() || isSafeToSpeculativelyExecute(&instruction)));
}

/// Where lanes are after `side`, if that is a short piece of arithmetic, and otherwise `side`.
BasicBlock *skip(BasicBlock *side) {
  bool isShort = side->getSinglePredecessor() && side->getSingleSuccessor() &&
                 side->size() <= kMaxSideSize && all_of(*side, isCheap);
  return isShort ? side->getSingleSuccessor() : side;
}

bool flatten(BranchInst &branch, const LoopInfo &loops) {
  BasicBlock *from = branch.getParent(), *join = skip(branch.getSuccessor(0));
  if (join != skip(branch.getSuccessor(1)) || branch.getSuccessor(0) == branch.getSuccessor(1) ||
      loops.isLoopHeader(join) || loops.getLoopFor(join) != loops.getLoopFor(from))
    return false;
  SmallVector<BasicBlock *, 2> sides;
  std::array<BasicBlock *, 2> sources{from, from};
  for (unsigned index : {0, 1})
    if (BasicBlock *side = branch.getSuccessor(index); side != join)
      sides.push_back(sources[index] = side);
  for (BasicBlock *side : sides)
    for (Instruction &instruction : make_early_inc_range(drop_end(*side))) {
      instruction.dropPoisonGeneratingAnnotations();
      instruction.moveBefore(&branch);
    }
  Emitter emit(branch);
  for (PHINode &phi : join->phis()) {
    Value *chosen =
        emit.CreateSelect(branch.getCondition(), phi.getIncomingValueForBlock(sources[0]),
                          phi.getIncomingValueForBlock(sources[1]));
    phi.removeIncomingValue(sources[0], false);
    phi.removeIncomingValue(sources[1], false);
    phi.addIncoming(chosen, from);
  }
  ReplaceInstWithInst(&branch, BranchInst::Create(join));
  for (BasicBlock *side : sides) {
    side->getTerminator()->eraseFromParent();
    new UnreachableInst(side->getContext(), side);
  }
  return true;
}

} // namespace

void flattenBranches(Function &kernel) {
  // A chain of `else if` takes a round for each link.
  constexpr unsigned kMaxRounds = 3;
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    normalizeFlow(kernel);
    Divergence divergence = shapesInWholeRows(kernel);
    bool hasChanged = false;
    for (BasicBlock *block : reverse(divergence.flow.blocks()))
      if (auto *branch = dyn_cast<BranchInst>(block->getTerminator());
          branch && branch->isConditional() &&
          !divergence.shapeOf(*branch->getCondition()).isAffine)
        hasChanged |= flatten(*branch, divergence.flow.loops);
    if (!hasChanged) return;
    runStandardPasses(kernel, "simplifycfg");
  }
}

} // namespace cuport::block
