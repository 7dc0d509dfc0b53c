#include "translator/block/PrivateRows.h"

#include "translator/block/Markers.h"
#include "translator/block/PassedValues.h"
#include "translator/block/Sides.h"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr StringLiteral kInterleaved = "cuport.interleaved";

/// A load may have lost its notes.
bool mayReadPrivate(const Instruction &instruction) {
  return markerOf(instruction) == Marker::Pause ||
         (isa<LoadInst>(instruction) && objectNumberOf(instruction).value_or(0) == 0);
}

} // namespace

void setInterleaved(Instruction &access) { setNumber(access, kInterleaved, 1); }

bool isPrivateRow(const Instruction &access, const Divergence &divergence) {
  if (!numberOf(access, kInterleaved)) return false;
  const Shape shape = divergence.shapeOf(*getLoadStorePointerOperand(&access));
  Type *moved = isa<StoreInst>(access) ? access.getOperand(0)->getType() : access.getType();
  const int64_t size = static_cast<int64_t>(access.getDataLayout().getTypeStoreSize(moved));
  return shape.isAffine && shape.stride == size && shape.partStride == size * kPartLanes;
}

DenseSet<const BasicBlock *> blocksWithIdleReaders(const Divergence &divergence) {
  SmallSetVector<const BasicBlock *, 16> leadToReads;
  for (const BasicBlock *block : divergence.flow.blocks())
    if (any_of(*block, mayReadPrivate)) leadToReads.insert(block);
  for (size_t i = 0; i < leadToReads.size(); ++i) {
    const BasicBlock *block = leadToReads[i];
    leadToReads.insert(pred_begin(block), pred_end(block));
  }
  DenseSet<const BasicBlock *> found;
  for (BasicBlock *block : divergence.flow.blocks()) {
    // The lanes that have gone the other way may still read.
    if (!leadToReads.contains(block)) found.insert(block);
    const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch || branch->isUnconditional() ||
        divergence.shapeOf(*branch->getCondition()).isUniform() ||
        !all_of(successors(block), [&](BasicBlock *side) { return leadToReads.contains(side); }))
      continue;
    const DenseSet<const BasicBlock *> sides = sidesOf(block, divergence.flow);
    found.insert(sides.begin(), sides.end());
  }
  return found;
}

} // namespace cuport::block
