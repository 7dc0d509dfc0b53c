#include "translator/block/Plan.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/block/Markers.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// A bound on an index computed from the index registers, in a grid of at most kSmallGrid blocks.
double largestValueOf(const Value &value, unsigned depth = 8) {
  constexpr double kUnknown = 0x1p64;
  if (const auto *fixed = dyn_cast<ConstantInt>(&value))
    return static_cast<double>(fixed->getZExtValue());
  switch (operationOf(value)) {
  case GpuOperation::ThreadIndex:
  case GpuOperation::BlockSize: return kMaxBlockThreads;
  case GpuOperation::BlockIndex: return kSmallGrid;
  default: break;
  }
  const auto *operation = dyn_cast<BinaryOperator>(&value);
  if (!operation || depth == 0 ||
      !is_contained({Instruction::Add, Instruction::Mul}, operation->getOpcode()))
    return kUnknown;
  double left = largestValueOf(*operation->getOperand(0), depth - 1),
         right = largestValueOf(*operation->getOperand(1), depth - 1);
  return std::min(operation->getOpcode() == Instruction::Add ? left + right : left * right,
                  kUnknown);
}

} // namespace

std::optional<Shape> shapeInSmallGrid(const Instruction &value, ShapeLookup shapeOf) {
  if ((value.getOpcode() != Instruction::SDiv && value.getOpcode() != Instruction::SRem) ||
      !value.getType()->isIntegerTy(32) || largestValueOf(*value.getOperand(0)) > INT32_MAX ||
      shapeOfOperation(value, shapeOf).isAffine)
    return std::nullopt;
  Shape shape = shapeOfDivision(value, shapeOf(*value.getOperand(0)));
  return shape.isAffine ? std::optional(shape) : std::nullopt;
}

std::optional<Shape> seedOf(Layout layout, const Instruction &value, ShapeLookup shapeOf) {
  switch (operationOf(value)) {
  case GpuOperation::ThreadIndex: return shapeOfThreadIndex(layout, axisOf(value));
  case GpuOperation::LaneIndex:
    return layout == Layout::Single ? Shape::uniform() : Shape{true, 1, kPartLanes, 32};
  case GpuOperation::BlockSize:
    return Shape::uniform(layout == Layout::WholeRows && axisOf(value) == 0 ? Log2_32(kWarpSize)
                                                                            : 0);
  default: break;
  }
  Marker marker = markerOf(value);
  if (marker == Marker::Vote || marker == Marker::Leading || marker == Marker::Combine)
    return Shape::uniform();
  if (marker == Marker::Origin && numberIn(value) == 0)
    return Shape::uniform(Log2_32(layout == Layout::Tiles ? kPartLanes : kWarpSize));
  if (marker == Marker::Permute)
    return shapeOf(*value.getOperand(1)).isUniform() ? Shape::uniform() : Shape::varying();
  // The flat layout is the last resort, so it may ask nothing of the allocations.
  if (layout == Layout::Flat && isa<SExtInst, ZExtInst>(value) &&
      !shapeOfOperation(value, shapeOf).isExact)
    return Shape::varying();
  return std::nullopt;
}

Divergence shapesInWholeRows(Function &kernel) {
  return {kernel, [](const Instruction &value, ShapeLookup shapeOf) {
            return seedOf(Layout::WholeRows, value, shapeOf);
          }};
}

uint64_t savedSizeOf(const Type &type) {
  return type.isPointerTy() ? 8 : type.isIntegerTy(1) ? 4 : type.getScalarSizeInBits() / 8;
}

uint64_t keptSizeOf(const Type &type, const Shape &shape) {
  uint64_t scalars = (shape.needsVector() ? kWarpSize : 0) + (shape.isAffine ? kParts : 0);
  return alignTo(scalars * savedSizeOf(type), sizeof(uint64_t));
}

Plan::Plan(const Regions &regions, Layout layout, bool mayMixGangs)
    : layout(layout), divergence(regions.all.size()),
      splitsGangs(any_of(regions.all, [](const Region &each) { return each.isYield(); })) {
  // Regions are in the order of the code, so a slot is nearly always saved before it is read.
  std::vector<std::optional<Shape>> known(regions.slots.size());
  auto shapeOfSlot = [&](uint64_t slot) {
    if (splitsGangs || !known[slot]) known[slot] = Shape::varying();
    return *known[slot];
  };
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    for (auto [region, analysis] : zip(regions.all, divergence)) {
      analysis = std::make_unique<Divergence>(**region.code, [&](const Instruction &value,
                                                                 ShapeLookup shapeOf) {
        if (markerOf(value) == Marker::Saved) return std::optional(shapeOfSlot(numberIn(value)));
        auto shape = layout == Layout::WholeRows ? shapeInSmallGrid(value, shapeOf) : std::nullopt;
        needsSmallGrid |= shape.has_value();
        return shape ? shape : seedOf(layout, value, shapeOf);
      });
      for (const Instruction &marker : instructions(**region.code)) {
        if (markerOf(marker) == Marker::NextRegion && !splitsGangs &&
            !analysis->shapeOf(*marker.getOperand(0)).isUniform())
          hasChanged = splitsGangs = true;
        if (markerOf(marker) != Marker::Save) continue;
        std::optional<Shape> &slot = known[numberIn(marker)];
        Shape shape = analysis->shapeOf(*marker.getOperand(1));
        if (slot) shape = either(shape, *slot);
        hasChanged |= slot && *slot != shape;
        slot = shape;
      }
    }

  for (auto [number, slot] : enumerate(regions.slots)) {
    Shape shape = slotShapes.emplace_back(shapeOfSlot(number));
    uint64_t size = savedSizeOf(*slot.type);
    // Vectors come first, and then the bases.
    gangStateBytes = alignTo(gangStateBytes, shape.needsVector() ? kPartLanes * size : size);
    slotOffsets.push_back(gangStateBytes);
    gangStateBytes += keptSizeOf(*slot.type, shape);
  }
  turnOffset = gangStateBytes = alignTo(gangStateBytes, kCacheLine);

  for (auto [region, analysis] : zip(regions.all, divergence)) {
    LoopInTurns turns = mayMixGangs ? loopInTurnsOf(*analysis) : LoopInTurns();
    loopsInTurns.push_back(turns);
    bool mayJoin =
        mayMixGangs && !turns.loop && (layout == Layout::WholeRows || layout == Layout::Tiles);
    jointPaths.push_back(mayJoin ? jointPathOf(**region.code, *analysis, regions.slots)
                                 : std::nullopt);
    if (!turns.loop) continue;
    uint64_t end = turnOffset + kCacheLine;
    for (const PHINode &phi : turns.loop->getHeader()->phis())
      end += keptSizeOf(*phi.getType(), analysis->shapeOf(phi));
    gangStateBytes = std::max(gangStateBytes, alignTo(end, kCacheLine));
  }
}

} // namespace cuport::block
