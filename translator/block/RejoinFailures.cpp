#include "translator/block/RejoinFailures.h"

#include "translator/block/Markers.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cuport::block {
namespace {

using Blocks = SmallSetVector<BasicBlock *, 16>;

/// As after `assert(a && b)`, several tests may share a block that fails.
void giveEachTestItsOwn(BasicBlock *failing, Blocks &all) {
  if (isa<PHINode>(failing->front())) return;
  const Blocks tests(pred_begin(failing), pred_end(failing));
  for (BasicBlock *test : drop_begin(tests)) {
    ValueToValueMapTy copies;
    BasicBlock *copy = CloneBasicBlock(failing, copies, "", failing->getParent());
    remapInstructionsInBlocks({copy}, copies);
    test->getTerminator()->replaceSuccessorWith(failing, copy);
    all.insert(copy);
  }
}

Blocks failingBlocksOf(Function &kernel) {
  Blocks failing;
  for (CallInst *call : instructionsOf<CallInst>(kernel)) {
    if (helperNameOf(*call) != "fail") continue;
    // Only the way to a shared return is left.
    BasicBlock *block = call->getParent(), *next = block->getSingleSuccessor();
    if (next && isa<ReturnInst>(next->front()))
      ReplaceInstWithInst(block->getTerminator(), ReturnInst::Create(kernel.getContext()));
    if (!isa<ReturnInst>(block->getTerminator()) || block->isEntryBlock()) continue;
    if (failing.insert(block)) giveEachTestItsOwn(block, failing);
  }
  return failing;
}

} // namespace

void rejoinFailures(Function &kernel) {
  const Blocks failing = failingBlocksOf(kernel);
  if (failing.empty()) return;
  Blocks doomed = failing;
  for (size_t i = 0; i < doomed.size(); ++i)
    for (BasicBlock *earlier : predecessors(doomed[i]))
      if (all_of(successors(earlier), [&](BasicBlock *next) { return doomed.contains(next); }))
        doomed.insert(earlier);

  const DominatorTree dominators(kernel);
  for (BasicBlock *block : failing) {
    const DomTreeNode *side = dominators.getNode(block);
    while (side && side->getIDom() && doomed.contains(side->getIDom()->getBlock()))
      side = side->getIDom();
    BasicBlock *test = side ? side->getBlock()->getSinglePredecessor() : nullptr;
    auto *branch = test ? dyn_cast<BranchInst>(test->getTerminator()) : nullptr;
    if (!branch) continue;
    BasicBlock *other = branch->getSuccessor(branch->getSuccessor(0) == side->getBlock() ? 1 : 0);
    Emitter emit(*block->getTerminator());
    mark(emit, Marker::Abort, emit.getVoidTy());
    ReplaceInstWithInst(block->getTerminator(), BranchInst::Create(other));
    for (PHINode &phi : other->phis()) phi.addIncoming(phi.getIncomingValueForBlock(test), block);
  }
}

} // namespace cuport::block
