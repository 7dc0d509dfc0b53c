// Runs a piece of a region one lane after another, where vectors would cost more: code that few
// lanes reach, or whose time goes into gathers and scatters.
#pragma once

#include "translator/block/LaneLoop.h"

namespace cuport::block {

/// Blocks with one entry, which is the first, in an order where definitions precede uses.
struct Piece {
  llvm::SmallVector<llvm::BasicBlock *> blocks;
  /// The block before it.
  llvm::BasicBlock *predecessor = nullptr;
  /// A guess at how many lanes are active on average.
  double lanes = 0;
};

/// False too if lanes in `piece` could tell that they do not run in lockstep.
bool isFasterPerLane(const Piece &piece, const Divergence &divergence);

struct PieceExit {
  llvm::BasicBlock *from = nullptr;
  llvm::BasicBlock *to = nullptr;
  llvm::Value *mask = nullptr; ///< May be zero.
};

/// Returns the lanes that leave by each edge; the values that they carry out are set as vectors.
/// `widen` emits the index registers and markers that the piece reads.
llvm::SmallVector<PieceExit>
runPerLane(GangValues &values, LaneArrays &arrays, const Piece &piece, llvm::Value *mask,
           llvm::function_ref<void(llvm::Instruction &, llvm::Value *)> widen);

} // namespace cuport::block
