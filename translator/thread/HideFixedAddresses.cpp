#include "translator/thread/HideFixedAddresses.h"

#include "translator/analyze/LoopCounts.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/MemoryAccess.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace cuport {

MapVector<Use *, unsigned> findFixedAddresses(Function &kernel) {
  LoopCounts counts(kernel);
  ScalarEvolution &evolution = counts.evolution;
  MapVector<Use *, unsigned> found;
  for (const Loop *loop : counts.loops.getLoopsInPreorder()) {
    SmallPtrSet<const Value *, 8> walked;
    SmallVector<MemoryAccess> fixed;
    for (BasicBlock *block : loop->blocks())
      for (Instruction &instruction : *block) {
        const MemoryAccess access(instruction);
        if (!access.isIn(kGlobalSpace) && !access.isIn(kSharedSpace)) continue;
        const SCEV *address = evolution.getSCEV(&access.address());
        if (evolution.isLoopInvariant(address, loop))
          fixed.push_back(access);
        else if (SCEVExprContains(address, [&](const SCEV *part) {
                   return isa<SCEVAddRecExpr>(part) &&
                          cast<SCEVAddRecExpr>(part)->getLoop() == loop;
                 }))
          walked.insert(access.object());
      }
    for (const MemoryAccess &access : fixed)
      if (walked.contains(access.object())) found[access.pointer] = loop->getLoopDepth();
  }
  return found;
}

void hideFixedAddresses(Function &kernel) {
  // What is fixed in one loop may walk in an outer one, so each depth has a zero of its own.
  DenseMap<unsigned, Value *> zeros;
  for (auto [pointer, depth] : findFixedAddresses(kernel)) {
    Value *&zero = zeros[depth];
    if (!zero) {
      Emitter start(*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      zero = start.helper("hidden_zero", start.getInt64Ty(), {start.i64(depth)});
    }
    Emitter emit(*cast<Instruction>(pointer->getUser()));
    pointer->set(emit(pointer->get()).offset(zero));
  }
}

} // namespace cuport
