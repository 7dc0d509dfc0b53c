#include "translator/block/Plan.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/block/Markers.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cuport::block {
namespace {

std::optional<Shape> seed(Layout layout, const Instruction &value, ShapeLookup shapeOf) {
  switch (operationOf(value)) {
  case GpuOperation::ThreadIndex: return shapeOfThreadIndex(layout, axisOf(value));
  case GpuOperation::LaneIndex:
    return layout == Layout::Single ? Shape::uniform() : Shape{true, 1, kPartLanes, 32};
  case GpuOperation::BlockSize:
    return Shape::uniform(layout == Layout::WholeRows && axisOf(value) == 0 ? Log2_32(kWarpSize) : 0);
  default: break;
  }
  Marker marker = markerOf(value);
  if (marker == Marker::Vote || marker == Marker::SpinningLanes) return Shape::uniform();
  if (marker == Marker::Permute)
    return shapeOf(*value.getOperand(1)).isUniform() ? Shape::uniform() : Shape::varying();
  // The flat layout is the last resort, so it may ask nothing of the allocations.
  if (layout == Layout::Flat && isa<SExtInst, ZExtInst>(value) &&
      !shapeOfOperation(value, shapeOf).isExact)
    return Shape::varying();
  return std::nullopt;
}

} // namespace

uint64_t savedSizeOf(const Type &type) {
  return type.isPointerTy() ? 8 : type.isIntegerTy(1) ? 4 : type.getScalarSizeInBits() / 8;
}

Plan::Plan(const Regions &regions, Layout layout)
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
      analysis = std::make_unique<Divergence>(**region.code, [&](const Instruction &value, ShapeLookup shapeOf) {
        return markerOf(value) == Marker::Saved ? shapeOfSlot(numberIn(value)) : seed(layout, value, shapeOf);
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

  for (auto [slot, type] : enumerate(regions.slots)) {
    Shape shape = slotShapes.emplace_back(shapeOfSlot(slot));
    uint64_t size = savedSizeOf(*type);
    // Vectors come first, and then the bases.
    uint64_t vectors = shape.needsVector() ? kWarpSize * size : 0;
    gangStateBytes = alignTo(gangStateBytes, vectors ? kPartLanes * size : size);
    slotOffsets.push_back(gangStateBytes);
    gangStateBytes += vectors + (shape.isAffine ? kParts * size : 0);
  }
  gangStateBytes = alignTo(gangStateBytes, 64);
}

} // namespace cuport::block
