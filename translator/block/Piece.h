// Finds the parts of a region that can run one lane after another, and when that is faster.
#pragma once

#include "translator/analyze/Divergence.h"

namespace cuport::block {

struct Piece {
  /// With one entry, which is the first, in an order where definitions precede uses.
  llvm::SmallVector<llvm::BasicBlock *> blocks;
  /// The block before it.
  llvm::BasicBlock *predecessor = nullptr;
  size_t size = 0; ///< In instructions.
  double gangCost = 0;
  /// With up to this many active lanes, they are faster one by one. At most one if lanes could tell
  /// that they do not run in lockstep.
  unsigned mostLanes = 0;
};

/// `first`, and the blocks that it dominates in `within`.
std::optional<Piece> pieceFrom(llvm::BasicBlock *predecessor, llvm::BasicBlock *first,
                               const llvm::Loop *within, const Divergence &divergence);

} // namespace cuport::block
