#include "translator/optimize/LiftCommonCode.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport {
namespace {

/// Bounds the search for each twin.
constexpr size_t kMaxCandidates = 256;

SmallVector<Instruction *> candidatesIn(BasicBlock &arm) {
  SmallVector<Instruction *> candidates;
  bool hasWritten = false;
  for (Instruction &instruction :
       make_range(arm.getFirstNonPHIIt(), arm.getTerminator()->getIterator())) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (instruction.mayHaveSideEffects() || (call && call->isConvergent()))
      hasWritten = true;
    else if (!hasWritten || !instruction.mayReadFromMemory())
      candidates.push_back(&instruction);
    if (candidates.size() == kMaxCandidates) break;
  }
  return candidates;
}

void liftTo(BranchInst &branch, Notes &notes) {
  BasicBlock &arm = *branch.getSuccessor(0);
  SmallVector<Instruction *> others = candidatesIn(*branch.getSuccessor(1));
  for (Instruction *instruction : candidatesIn(arm)) {
    // A twin has the same operands, which therefore lie before the branch.
    auto *twin =
        find_if(others, [&](Instruction *other) { return instruction->isIdenticalTo(other); });
    if (twin == others.end()) continue;
    if (isa<LoadInst>(instruction) || instruction->getType()->isFloatingPointTy())
      notes.add("common code lifted", branch, "what both arms compute now comes before the branch");
    instruction->moveBefore(&branch);
    combineMetadataForCSE(instruction, *twin, /*DoesKMove=*/true);
    (*twin)->replaceAllUsesWith(instruction);
    (*twin)->eraseFromParent();
    others.erase(twin);
  }
}

} // namespace

void liftCommonCode(Function &kernel, Notes &notes) {
  for (BasicBlock *block : post_order(&kernel)) {
    auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch && branch->isConditional() && all_of(successors(block), [](BasicBlock *arm) {
          return arm->getSinglePredecessor() != nullptr;
        }))
      liftTo(*branch, notes);
  }
}

} // namespace cuport
