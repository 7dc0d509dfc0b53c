#include "translator/thread/KeepRetriesInStep.h"

#include "translator/analyze/KernelFacts.h"
#include "translator/analyze/PointerUses.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/lower/intrinsics/Operations.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

using namespace llvm;

namespace cuport {
namespace {

/// The loop's volatile accesses, if every round makes them all and reads only what it also writes.
/// Such a loop waits for nothing that a lane does after leaving it.
std::vector<Instruction *> accessesOfRetry(const Loop &loop, const DominatorTree &dominators) {
  if (!loop.isInnermost() || !loop.isLoopSimplifyForm() || !loop.getUniqueExitBlock()) return {};
  std::vector<Instruction *> accesses;
  for (BasicBlock *block : loop.blocks()) {
    const bool isAlwaysRun = dominators.dominates(block, loop.getLoopLatch());
    if (loop.isLoopExiting(block) && !(isAlwaysRun && isa<BranchInst>(block->getTerminator())))
      return {};
    for (Instruction &instruction : *block) {
      if (instruction.isAtomic() || (instruction.isVolatile() && !isAlwaysRun)) return {};
      if (isa<CallInst>(instruction) && instruction.mayHaveSideEffects()) return {};
      if (instruction.isVolatile()) accesses.push_back(&instruction);
    }
  }
  auto isWritten = [&](const Instruction *access) {
    return any_of(accesses, [&](const Instruction *other) {
      return isa<StoreInst>(other) && isSameComputation(*getLoadStorePointerOperand(access),
                                                        *getLoadStorePointerOperand(other));
    });
  };
  return all_of(accesses, isWritten) ? accesses : std::vector<Instruction *>();
}

void synchronize(Emitter &emit, Value *lanes) {
  emit.intrinsic(Intrinsic::nvvm_bar_warp_sync, emit.getVoidTy(), {lanes});
}

void keepInStep(const Loop &loop, const std::vector<Instruction *> &accesses) {
  Emitter emit(*loop.getLoopPreheader()->getTerminator());
  Term entered = activeLanes(emit);
  Term retrying = emit.variable(emit.getInt32Ty(), "retrying");
  retrying.store(entered);

  for (Instruction *access : accesses) {
    emit.moveTo(*access);
    synchronize(emit, retrying.load(emit.getInt32Ty()));
    // The barrier now orders the load, and without `volatile` the driver sees no wait in the loop.
    auto *load = dyn_cast<LoadInst>(access);
    if (load && isPointerInto(*load->getPointerOperand(), kSharedSpace)) load->setVolatile(false);
  }
  for (BasicBlock *block : loop.blocks()) {
    if (!loop.isLoopExiting(block)) continue;
    auto *branch = cast<BranchInst>(block->getTerminator());
    emit.moveTo(*branch);
    Value *stays = loop.contains(branch->getSuccessor(0)) ? branch->getCondition()
                                                          : emit.CreateNot(branch->getCondition());
    retrying.store(vote(emit, "ballot", retrying.load(emit.getInt32Ty()), emit(stays)));
  }
  emit.moveTo(*loop.getUniqueExitBlock()->getFirstInsertionPt());
  synchronize(emit, entered);
}

} // namespace

void keepRetriesInStep(Function &kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  for (Loop *loop : waitingLoopsOf(loops)) {
    if (!loop->isInnermost()) continue;
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, /*PreserveLCSSA=*/false);
    if (auto accesses = accessesOfRetry(*loop, dominators); !accesses.empty())
      keepInStep(*loop, accesses);
  }
}

} // namespace cuport
