// The shapes of a kernel's values in one layout, and so what its gangs save across pauses.
#pragma once

#include "translator/analyze/Divergence.h"
#include "translator/block/Layout.h"
#include "translator/block/Regions.h"

namespace cuport::block {

struct Plan {
  Plan(const Regions &regions, Layout layout);

  Layout layout;
  std::vector<std::unique_ptr<Divergence>> divergence; ///< For each region.
  std::vector<Shape> slotShapes;
  std::vector<uint64_t> slotOffsets; ///< In a gang's state.
  uint64_t gangStateBytes = 0;
  /// Lanes of one gang may be paused at different places, so each has all its own state.
  bool splitsGangs = false;
};

/// The bytes that one scalar of a slot takes in memory.
uint64_t savedSizeOf(const llvm::Type &type);

} // namespace cuport::block
