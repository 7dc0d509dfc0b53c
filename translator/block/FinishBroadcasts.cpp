#include "translator/block/FinishBroadcasts.h"

#include "translator/analyze/Convergence.h"
#include "translator/analyze/Divergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/analyze/PointerUses.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// Keeps the search linear in a kernel's size.
constexpr size_t kMaxBroadcasts = 64;

/// A place in shared memory; `offset` is known if it is constant.
struct Place {
  explicit Place(const Value &address, const DataLayout &layout)
      : object(getUnderlyingObject(&address, 0)) {
    if (int64_t bytes = 0; GetPointerBaseWithConstantOffset(&address, bytes, layout) == object)
      offset = bytes;
  }

  const Value *object;
  std::optional<int64_t> offset;
};

/// Whether `load` reads one fixed place, or an array with at most an element for each warp.
bool isBroadcast(const LoadInst &load) {
  const DataLayout &layout = load.getDataLayout();
  const Place place(*load.getPointerOperand(), layout);
  const auto *array = dyn_cast<GlobalVariable>(place.object);
  return isPointerInto(*place.object, kSharedSpace) &&
         (place.offset ||
          (array && layout.getTypeAllocSize(array->getValueType()) <=
                        kMaxBlockThreads / kWarpSize * layout.getTypeAllocSize(load.getType())));
}

/// Whether `store` may change what `load` reads in another thread.
bool mayOverwrite(const Instruction &store, const LoadInst &load) {
  if (!isa<StoreInst, AtomicRMWInst>(store)) return false;
  const Value &address = *store.getOperand(isa<StoreInst>(store) ? 1 : 0);
  const Place written(address, load.getDataLayout()),
      read(*load.getPointerOperand(), load.getDataLayout());
  if (written.object != read.object) return false;
  if (read.offset) return !written.offset || written.offset == read.offset;
  return !isSameComputation(address, *load.getPointerOperand());
}

/// The instructions that a thread can reach from `load` before a barrier.
SmallSetVector<Instruction *, 16> reachedFrom(LoadInst &load) {
  SmallSetVector<Instruction *, 16> reached;
  reached.insert(load.getNextNode());
  for (size_t i = 0; i < reached.size(); ++i) {
    Instruction *current = reached[i];
    if (isBarrier(operationOf(*current))) continue;
    if (!current->isTerminator())
      reached.insert(current->getNextNode());
    else
      for (BasicBlock *next : successors(current)) reached.insert(&next->front());
  }
  return reached;
}

bool isOverwritten(LoadInst &load) {
  return any_of(reachedFrom(load),
                [&](const Instruction *each) { return mayOverwrite(*each, load); });
}

/// The last place before `store` that all threads pass, outside the loops that have no barrier yet.
Instruction *lastCommonPlace(Instruction &store, const Divergence &divergence) {
  const FlowOrder &flow = divergence.flow;
  auto isUnsuited = [&](const BasicBlock *block) {
    const Loop *loop = flow.loops.getLoopFor(block);
    return divergence.isPartial(block) || (loop && !hasBarrier(*loop));
  };
  Instruction *place = &store;
  while (isUnsuited(place->getParent()))
    place = flow.dominators.getNode(place->getParent())->getIDom()->getBlock()->getTerminator();
  return place;
}

} // namespace

void finishBroadcasts(Function &kernel) {
  std::vector<LoadInst *> loads = instructionsOf<LoadInst>(kernel);
  std::erase_if(loads, [](const LoadInst *load) { return !isBroadcast(*load); });
  if (loads.size() > kMaxBroadcasts ||
      none_of(loads, [](LoadInst *load) { return isOverwritten(*load); }))
    return;
  normalizeFlow(kernel);
  const Divergence divergence(kernel, [](const Instruction &value, ShapeLookup) {
    return seedAcrossBlock(value, Races::MayHappen);
  });
  for (LoadInst *load : instructionsOf<LoadInst>(kernel)) {
    if (!isBroadcast(*load)) continue;
    auto reached = reachedFrom(*load);
    for (Instruction *store : to_vector(reached)) {
      if (!reached.contains(store) || !mayOverwrite(*store, *load)) continue;
      Instruction *place = lastCommonPlace(*store, divergence);
      if (!reached.contains(place)) continue;
      Emitter emit(*place);
      emit.intrinsic(Intrinsic::nvvm_barrier0, emit.getVoidTy());
      reached = reachedFrom(*load);
    }
  }
}

} // namespace cuport::block
