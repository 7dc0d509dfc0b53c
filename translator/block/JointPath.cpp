#include "translator/block/JointPath.h"

#include "translator/analyze/Convergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/block/GangCosts.h"
#include "translator/block/Markers.h"
#include "translator/block/WidenMemory.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr size_t kMaxSize = 800;
constexpr uint64_t kMaxSumBytes = 8;

size_t sizeFrom(BasicBlock *first) {
  size_t size = 0;
  for (const BasicBlock *block : depth_first(first)) size += block->size();
  return size;
}

bool mayRunJointly(const Instruction &instruction) {
  Marker marker = markerOf(instruction);
  if (marker != Marker::None)
    return isGiven(instruction) ||
           is_contained({Marker::Saved, Marker::Save, Marker::Pause, Marker::NextRegion}, marker);
  return !instruction.isVolatile() &&
         (isa<StoreInst>(instruction) || !instruction.mayHaveSideEffects());
}

std::optional<JointPath> findPath(Function &region, const FlowOrder &flow, ArrayRef<Slot> slots) {
  Divergence inBlock(region, [&](const Instruction &value, ShapeLookup) -> std::optional<Shape> {
    if (markerOf(value) == Marker::Saved)
      return slots[numberIn(value)].isSameInBlock ? Shape::uniform() : Shape::varying();
    if (isa<LoadInst>(value) || markerOf(value) == Marker::Gang) return Shape::varying();
    return seedAcrossBlock(value, Races::MayHappen);
  });
  JointPath path;
  DenseSet<const BasicBlock *> reached{flow.blocks().front()};
  bool hasEffects = false;
  for (BasicBlock *block : flow.blocks()) {
    if (!reached.contains(block)) continue;
    if (!all_of(*block, mayRunJointly) || !isa<BranchInst, ReturnInst>(block->getTerminator()))
      return std::nullopt;
    path.blocks.push_back(block);
    hasEffects |= any_of(*block, [](const Instruction &each) { return each.mayHaveSideEffects(); });
    const auto *jump = dyn_cast<BranchInst>(block->getTerminator());
    if (!jump || jump->isUnconditional() || inBlock.shapeOf(*jump->getCondition()).isUniform()) {
      reached.insert(succ_begin(block), succ_end(block));
      continue;
    }
    if (hasEffects || flow.loops.getLoopFor(block)) return std::nullopt;
    unsigned side = sizeFrom(jump->getSuccessor(1)) > sizeFrom(jump->getSuccessor(0));
    path.guards[block] = side;
    reached.insert(jump->getSuccessor(side));
  }
  return path;
}

/// What `value` adds to, if it is a sum of reals.
const Value *augendOf(const Value &value) {
  using namespace PatternMatch;
  const Value *left = nullptr, *right = nullptr;
  if (match(&value, m_Intrinsic<Intrinsic::fma>(m_Value(), m_Value(), m_Value(left)))) return left;
  if (!match(&value, m_FAdd(m_Value(left), m_Value(right))) &&
      !match(&value, m_FSub(m_Value(left), m_Value(right))))
    return nullptr;
  return isa<PHINode>(right) ? right : left;
}

} // namespace

std::optional<JointPath> jointPathOf(Function &region, const Divergence &shapes,
                                     ArrayRef<Slot> slots) {
  if (region.getInstructionCount() > kMaxSize) return std::nullopt;
  std::optional<JointPath> path = findPath(region, shapes.flow, slots);
  if (!path) return std::nullopt;
  Divergence alongY(region, [](const Instruction &value, ShapeLookup) -> std::optional<Shape> {
    bool differs = (operationOf(value) == GpuOperation::ThreadIndex && axisOf(value) == 1) ||
                   markerOf(value) == Marker::Saved;
    return differs ? std::optional(Shape::varying()) : std::nullopt;
  });
  double chained = 0, shared = 0, others = 0;
  for (const BasicBlock *block : path->blocks) {
    const Loop *loop = shapes.flow.loops.getLoopFor(block);
    double weight = std::pow(2 * kIterations, shapes.flow.loops.getLoopDepth(block));
    uint64_t carried = 0;
    for (const Instruction &each : *block) {
      const Value *address = getLoadStorePointerOperand(&each), *augend = augendOf(each);
      if (address &&
          (shapes.shapeOf(*address).isUniformInPart() || MemoryWidener::isContiguous(each, shapes)))
        continue;
      if (!address && (each.getType()->isVoidTy() || shapes.shapeOf(each).isAffine)) continue;
      if (isa<PHINode>(each) || markerOf(each) == Marker::Saved)
        carried += !loop == !isa<PHINode>(each) ? each.getType()->getScalarSizeInBits() / 8 : 0;
      else if (!isa<StoreInst>(each) && alongY.shapeOf(each).isUniform())
        shared += weight * costOf(each, shapes).gang;
      else if (augend && (augendOf(*augend) || (loop && isa<PHINode>(augend))))
        chained += weight;
      else
        others += weight * costOf(each, shapes).gang;
    }
    path->sumBytes = std::max(path->sumBytes, carried);
  }
  bool gains = chained >= kIterations && others <= 1.5 * chained + shared && path->sumBytes > 0 &&
               path->sumBytes <= kMaxSumBytes;
  return gains ? path : std::nullopt;
}

} // namespace cuport::block
