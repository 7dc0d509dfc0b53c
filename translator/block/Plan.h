// The shapes of a kernel's values in one layout, and so what its gangs save across pauses.
#pragma once

#include "translator/analyze/Divergence.h"
#include "translator/block/JointPath.h"
#include "translator/block/Layout.h"
#include "translator/block/Regions.h"
#include "translator/block/TakeTurns.h"

namespace cuport::block {

/// With this many blocks in a row, a thread's global index is still a positive int.
constexpr uint32_t kSmallGrid = (1U << 21) - 2;

struct Plan {
  Plan(const Regions &regions, Layout layout, bool mayMixGangs);

  Layout layout;
  std::vector<std::unique_ptr<Divergence>> divergence; ///< For each region.
  std::vector<Shape> slotShapes;
  std::vector<uint64_t> slotOffsets;                ///< In a gang's state.
  std::vector<LoopInTurns> loopsInTurns;            ///< For each region.
  std::vector<std::optional<JointPath>> jointPaths; ///< For each region.
  /// Where a gang notes that it needs another turn; the loop's values start a cache line later.
  uint64_t turnOffset = 0;
  uint64_t gangStateBytes = 0;
  /// Lanes of one gang may be paused at different places, so each has all its own state.
  bool splitsGangs = false;
  bool needsSmallGrid = false; ///< Right only if gridDim.x is at most kSmallGrid.
};

/// The shapes of the index registers and markers in a layout; see ShapeSeeds.
std::optional<Shape> seedOf(Layout layout, const llvm::Instruction &value, ShapeLookup shapeOf);

/// The shapes of a kernel that is not yet cut into regions, in the layout that most launches take.
/// Its flow must be normal.
Divergence shapesInWholeRows(llvm::Function &kernel);

/// `int warp = index / 32` is one value for a warp only if the index is not negative, as in a small
/// grid.
std::optional<Shape> shapeInSmallGrid(const llvm::Instruction &value, ShapeLookup shapeOf);

/// The bytes that one scalar of a slot takes in memory.
uint64_t savedSizeOf(const llvm::Type &type);
/// The bytes that a gang's value takes.
uint64_t keptSizeOf(const llvm::Type &type, const Shape &shape);

} // namespace cuport::block
