#include "translator/block/Regroup.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/block/GangCosts.h"
#include "translator/block/Markers.h"
#include "translator/block/Plan.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/LaunchShape.h"
#include "translator/support/Kernels.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>

using namespace llvm;

namespace cuport::block {
namespace {

using Factor = image::Bound::Factor;

/// Another axis must cost less than this share of x to be worth a variant.
constexpr double kWorthwhile = 0.8;

/// The shapes in a gang that runs along `axis`.
Divergence shapesAlong(Function &kernel, unsigned axis) {
  return {kernel, [&](const Instruction &value, ShapeLookup) -> std::optional<Shape> {
            if (operationOf(value) != GpuOperation::ThreadIndex) return std::nullopt;
            return shapeOfThreadIndex(Layout::WholeRows, axisOf(value) == axis ? 0 : 1);
          }};
}

void chooseBlocks(Function &kernel, Regrouping &regrouping) {
  Divergence alongX = shapesAlong(kernel, 0), alongY = shapesAlong(kernel, 1);
  for (const Instruction &access : instructions(kernel)) {
    const Value *address = getLoadStorePointerOperand(&access);
    if (!address || isa<AllocaInst>(getUnderlyingObject(address, 0))) continue;
    Shape shape = alongX.shapeOf(*address);
    bool isScattered = isIrregular(*address, alongX) || shape.stride >= kCacheLine;
    bool isReused = alongX.flow.loops.getLoopFor(access.getParent()) && !shape.isUniform() &&
                    alongY.shapeOf(*address).isUniform();
    regrouping.isTall |= isScattered || isReused;
    // The two rows of a gang then load once.
    if (isReused) regrouping.layout = Layout::Tiles;
  }
}

} // namespace

SmallVector<unsigned, 2> laneAxesOf(Function &kernel, const KernelFacts &facts) {
  // What a thread prints shows the order of the threads.
  bool hasServices = any_of(instructions(kernel), [](const Instruction &each) {
    return isa<CallInst>(each) && each.mayWriteToMemory();
  });
  if (facts.hasWaitingLoops || hasServices ||
      (!facts.readsThreadIndex[1] && !facts.readsThreadIndex[2]))
    return {};
  auto axes = globalAxesOf(kernel);
  if (!axes) return {};
  // Threads that differ in no index run once, so such an axis has no true extent.
  for (auto [axis, isRead] : zip(*axes, facts.readsThreadIndex))
    if (!isRead && !axis.extents.empty()) return {};
  normalizeFlow(kernel);
  std::array<double, 3> costs{};
  for (auto [axis, cost] : enumerate(costs)) {
    Divergence shapes = shapesAlong(kernel, axis);
    cost = facts.readsThreadIndex[axis] ? gangCostOf(shapes.flow.blocks(), shapes) : HUGE_VAL;
  }
  unsigned best = min_element(costs) - costs.begin();
  if (costs[best] >= kWorthwhile * costs[0]) return {0};
  if (!facts.readsThreadIndex[0]) return {best};
  return {best, 0};
}

Regrouping regroup(Function &kernel, unsigned laneAxis) {
  Regrouping regrouping{laneAxis};
  swapAxes(kernel, laneAxis);
  chooseBlocks(kernel, regrouping);
  KernelFacts facts = factsOf(kernel);
  std::array<GlobalAxis, 3> axes = globalAxesOf(kernel).value();
  for (BinaryOperator *sum : instructionsOf<BinaryOperator>(kernel))
    if (any_of(axes, [&](const GlobalAxis &axis) {
          return is_contained(axis.origins, sum->getOperand(0)) ||
                 is_contained(axis.origins, sum->getOperand(1));
        }))
      sum->dropPoisonGeneratingFlags();

  Emitter emit(*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Term isOutside = emit(emit.getFalse());
  std::vector<std::pair<Instruction *, Value *>> replacements;
  for (auto [number, axis] : enumerate(axes)) {
    Term origin = emit(mark(emit, Marker::Origin, emit.getInt32Ty(), {emit.i32(number)}));
    Term extent = emit(mark(emit, Marker::Extent, emit.getInt32Ty(), {emit.i32(number)}));
    for (auto [products, value] : {std::pair(&axis.origins, origin), {&axis.extents, extent}})
      for (Instruction *product : *products)
        replacements.emplace_back(product, value.resize(product->getType()->getIntegerBitWidth()));
    if (number < 2)
      isOutside =
          (origin + emit.intrinsic(intrinsicOf(GpuOperation::ThreadIndex, number), origin.type()) >=
           extent) |
          isOutside;
    regrouping.readsAxis[number] = facts.readsThreadIndex[number] || facts.hasSignals;
    uint32_t given = number == 0 ? laneAxis : number == laneAxis ? 0 : number;
    Factor grid{Factor::Kind::GridDim, given}, block{Factor::Kind::BlockDim, given};
    regrouping.bounds.push_back(
        {{grid, block}, number == 0 ? kPartLanes : 0, INT32_MAX - kMaxBlockThreads});
    if (axis.assumedSize)
      regrouping.bounds.push_back({{block}, axis.assumedSize, axis.assumedSize});
  }
  BasicBlock *guard = emit.GetInsertBlock(), *body = guard->splitBasicBlock(emit.GetInsertPoint());
  BasicBlock *outside = BasicBlock::Create(kernel.getContext(), "outside", &kernel);
  ReturnInst::Create(kernel.getContext(), outside);
  guard->getTerminator()->eraseFromParent();
  BranchInst::Create(outside, body, isOutside, guard);
  for (auto [product, value] : replacements) replace(*product, value);
  normalizeFlow(kernel);
  return regrouping;
}

RegroupedGrid regroupGrid(Emitter &emit, const Regrouping &regrouping,
                          std::array<Value *, 3> gridSize, std::array<Value *, 3> blockSize) {
  std::swap(gridSize[0], gridSize[regrouping.laneAxis]);
  std::swap(blockSize[0], blockSize[regrouping.laneAxis]);
  RegroupedGrid grid{};
  for (auto [extent, blocks, threads, isRead] :
       zip(grid.extent, gridSize, blockSize, regrouping.readsAxis))
    extent = isRead ? emit(blocks) * threads : blocks;
  // Blocks are about as large as the launch's own, so that there are as many to share out.
  Term threads = emit(blockSize[0]) * blockSize[1] * blockSize[2];
  auto roundUp = [](Term number, unsigned step) { return (number + (step - 1)) & -int64_t{step}; };
  Term rows = roundUp(threads, kWarpSize) >> Log2_32(kPartLanes);
  if (regrouping.isTall)
    grid.blockSize = {emit.i32(regrouping.layout == Layout::Tiles ? kPartLanes : kWarpSize),
                      roundUp(rows.min(grid.extent[1]), kParts), emit.i32(1)};
  else
    grid.blockSize = {roundUp(threads.min(grid.extent[0]), kWarpSize), emit.i32(1), emit.i32(1)};
  for (auto [blocks, extent, size] : zip(grid.gridSize, grid.extent, grid.blockSize))
    blocks = (emit(extent) + size - 1).apply(Instruction::UDiv, size);
  return grid;
}

} // namespace cuport::block
