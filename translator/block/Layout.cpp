#include "translator/block/Layout.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/Kernels.h"

using namespace llvm;

namespace cuport::block {
namespace {

constexpr unsigned kGangBits = 5;

/// The lowest `count` lanes, of at least one.
Term lowLanes(Emitter &emit, Term count) {
  return emit.i32(UINT32_MAX) >> (emit.i32(kWarpSize) - count);
}

/// The tests of `size` fold away when a launch fixes it.
Term maskOf(Emitter &emit, Layout layout, Term x, Term y, Term sizeX, Term sizeY) {
  if (layout == Layout::WholeRows) return emit.i32(UINT32_MAX);
  if (layout == Layout::Single) return emit.i32(1);
  if (layout != Layout::Tiles)
    return (((sizeX & (kWarpSize - 1)) == 0) | (x + kWarpSize <= sizeX))
        .choose(emit.i32(UINT32_MAX), lowLanes(emit, (sizeX - x).min(kWarpSize)));
  Term row = lowLanes(emit, sizeX);
  return (((sizeY & 1) == 0) | (y + 1 < sizeY)).choose(row | (row << kPartLanes), row);
}

} // namespace

const char *nameOf(Layout layout) {
  constexpr const char *kNames[] = {"whole rows", "rows", "tiles", "single threads", "flat"};
  return kNames[static_cast<size_t>(layout)];
}

std::vector<image::BlockShapes> blockShapesOf(Layout layout, bool seesWarps) {
  switch (layout) {
  case Layout::WholeRows: return {{.multipleOfX = kWarpSize}};
  case Layout::Rows:
    return {{.maxY = 1, .maxZ = 1}, {.minX = kPartLanes, .multipleOfX = seesWarps ? kWarpSize : 1}};
  case Layout::Tiles:
    if (seesWarps) return {{.minX = kPartLanes, .maxX = kPartLanes, .maxZ = 1}};
    return {{.maxX = kPartLanes, .maxZ = 16}};
  case Layout::Single:
    if (seesWarps) return {{.maxX = 1, .maxY = 1, .maxZ = 1}};
    return {{.maxX = 4, .maxY = 1, .maxZ = 1}};
  case Layout::Flat: break;
  }
  return {};
}

Shape shapeOfThreadIndex(Layout layout, unsigned axis) {
  if (layout == Layout::Flat) return Shape::varying();
  if (layout == Layout::Single || axis == 2) return Shape::uniform();
  if (layout == Layout::Tiles) return axis == 0 ? Shape{true, 1, 0, 32} : Shape{true, 0, 1, 1};
  return axis == 0 ? Shape{true, 1, kPartLanes, kGangBits} : Shape::uniform();
}

void forEachGang(Emitter &emit, Layout layout, const std::array<Value *, 3> &size,
                 function_ref<void(const Gang &)> body) {
  Term sizeX = emit(size[0]), sizeY = emit(size[1]), sizeZ = emit(size[2]);
  if (layout == Layout::Flat) {
    sizeX = sizeX * sizeY * sizeZ;
    sizeY = sizeZ = emit.i32(1);
  }
  auto along = [&](Term end, unsigned step, const char *name, function_ref<void(Term)> inner) {
    if (static_cast<Value *>(end) == emit.getInt32(1)) return inner(emit.i32(0));
    emit.loop(
        emit.i32(0), [&](Term index) { return index < end; },
        [&](Term index) {
          static_cast<Value *>(index)->setName(name);
          inner(index);
          return index + step;
        });
  };
  Term counter = emit.variable(emit.getInt32Ty(), "gang");
  counter.store(emit.i32(0));
  along(sizeZ, 1, "z", [&](Term z) {
    along(sizeY, layout == Layout::Tiles ? kParts : 1, "y", [&](Term y) {
      along(layout == Layout::Tiles ? emit.i32(1) : sizeX, layout == Layout::Single ? 1 : kWarpSize,
            "x", [&](Term x) {
              Term number = counter.load(emit.getInt32Ty());
              body({number, maskOf(emit, layout, x, y, sizeX, sizeY), {x, y, z}});
              counter.store(number + 1);
            });
    });
  });
}

} // namespace cuport::block
