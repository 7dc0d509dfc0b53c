// A sum of products waits for each addition before the next, which leaves a CPU half idle or worse.
// Gangs of neighbouring rows then run such a region together, and load what they share once.
#pragma once

#include "translator/analyze/Divergence.h"
#include "translator/block/Regions.h"

namespace cuport::block {

/// The blocks that several gangs with full masks pass alike.
struct JointPath {
  llvm::SmallVector<llvm::BasicBlock *> blocks;
  /// Branches before any effect, and the side that every lane must take there.
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> guards;
  uint64_t sumBytes = 0; ///< Of the sums that a thread keeps.
};

/// Nothing if the region has no such path, or would not gain.
std::optional<JointPath> jointPathOf(llvm::Function &region, const Divergence &shapes,
                                     llvm::ArrayRef<Slot> slots);

} // namespace cuport::block
