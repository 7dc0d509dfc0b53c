#include "translator/optimize/RemoveBarriers.h"

#include "translator/analyze/Convergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/MemoryAccess.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/IR/CFG.h>

using namespace llvm;

namespace cuport {
namespace {

enum class Side : uint8_t { Before, After };

/// The accesses between `barrier` and its neighbours on one side.
std::vector<MemoryAccess> accessesBeside(Instruction &barrier, Side side) {
  std::vector<MemoryAccess> accesses;
  SmallSetVector<Instruction *, 32> reached;
  auto stepFrom = [&](Instruction &from) {
    if (Instruction *next = side == Side::After ? from.getNextNode() : from.getPrevNode())
      reached.insert(next);
    else if (side == Side::After)
      for (BasicBlock *block : successors(from.getParent())) reached.insert(&block->front());
    else
      for (BasicBlock *block : predecessors(from.getParent())) reached.insert(&block->back());
  };
  stepFrom(barrier);
  for (size_t i = 0; i < reached.size(); ++i) {
    if (isBarrier(operationOf(*reached[i]))) continue;
    if (MemoryAccess access(*reached[i]); access && !access.isIn(kPrivateSpace))
      accesses.push_back(access);
    stepFrom(*reached[i]);
  }
  return accesses;
}

bool isNeeded(Instruction &barrier) {
  std::vector<MemoryAccess> after = accessesBeside(barrier, Side::After);
  return any_of(accessesBeside(barrier, Side::Before), [&](const MemoryAccess &earlier) {
    return any_of(after, [&](const MemoryAccess &later) {
      return (earlier.writes || later.writes) && !earlier.isApartFrom(later);
    });
  });
}

} // namespace

void removeNeedlessBarriers(Function &kernel, Notes &notes) {
  KernelFacts facts = factsOf(kernel);
  if (!facts.hasBarriers || facts.hasSignals || facts.hasWarpOperations ||
      !reachesBarriersTogether(kernel, Races::AreAbsent))
    return;
  for (CallInst *call : instructionsOf<CallInst>(kernel)) {
    if (operationOf(*call) != GpuOperation::BlockBarrier || isNeeded(*call)) continue;
    notes.add("fewer barriers", *call, "no value passes through this barrier");
    call->eraseFromParent();
  }
}

} // namespace cuport
