#include "translator/keep/TidyFlow.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace cuport::keep {
namespace {

/// Clang's common exit holds only the result, and for a struct the stores of its fields.
bool isCommonExit(const BasicBlock &block) {
  return block.getName() == "return" && isa<PHINode>(block.front()) &&
         all_of(block, [](const Instruction &each) {
           return isa<PHINode, GetElementPtrInst, StoreInst, ReturnInst>(each);
         });
}

void copyExitInto(BasicBlock &exit, BasicBlock &block) {
  Instruction *jump = block.getTerminator();
  ValueToValueMapTy copies;
  for (Instruction &instruction : exit) {
    if (auto *phi = dyn_cast<PHINode>(&instruction)) {
      copies[phi] = phi->getIncomingValueForBlock(&block);
      continue;
    }
    Instruction *copy = instruction.clone();
    copy->insertBefore(jump);
    copies[&instruction] = copy;
    RemapInstruction(copy, copies, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
    copy->setDebugLoc(jump->getDebugLoc());
  }
  exit.removePredecessor(&block, /*KeepOneInputPHIs=*/true);
  jump->eraseFromParent();
}

} // namespace

void mergeIntoPredecessor(BasicBlock &block) {
  const BasicBlock *earlier = block.getSinglePredecessor();
  // A loop's hints are on its back edge, which may be the jump that would go.
  if (!earlier || block.getName().starts_with("for.inc") ||
      earlier->getTerminator()->getMetadata(LLVMContext::MD_loop))
    return;
  MergeBlockIntoPredecessor(&block);
}

void tidyFlow(Function &function) {
  for (BasicBlock &exit : function)
    if (isCommonExit(exit))
      for (BasicBlock *block : to_vector(predecessors(&exit)))
        if (block->getSingleSuccessor() && !exit.hasNPredecessors(1)) copyExitInto(exit, *block);
  removeUnreachableBlocks(function);
  for (BasicBlock &block : make_early_inc_range(function)) mergeIntoPredecessor(block);
}

} // namespace cuport::keep
