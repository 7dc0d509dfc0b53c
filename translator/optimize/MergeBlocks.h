// Thread coarsening: a work-item runs the threads with its index in several neighbouring blocks.
#pragma once

#include "translator/optimize/CostModel.h"
#include "translator/support/Draft.h"

namespace cuport {

/// What merging blocks would do to the kernel's weight for each block.
struct MergeEstimate {
  double weight = 0;
  /// The blocks would run a loop one after the other, with fewer threads to hide its waits.
  bool loopsApart = false;
  /// Static counts for the merged kernel.
  unsigned instructions = 0;
  unsigned loads = 0;
};

/// Nothing if merging is not legal. The kernel must be as estimateCosts left it.
std::optional<MergeEstimate> estimateMerging(llvm::Function &kernel, const Costs &costs,
                                             unsigned blocksX, unsigned blocksY);

/// Runs `tuning.blocksX` by `blocksY` blocks in step, which is one of the orders that CUDA allows.
/// What they have in common, be it index arithmetic, a load, a barrier or a whole shared tile, is
/// then done once. Where they branch apart, each runs alone until they meet again.
void mergeBlocks(Draft &kernel, const image::Tuning &tuning);

} // namespace cuport
