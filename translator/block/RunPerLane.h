// Runs a piece of a region one lane after another, where vectors would cost more: code that few
// lanes reach, or whose time goes into gathers and scatters.
#pragma once

#include "translator/block/LaneLoop.h"
#include "translator/block/Piece.h"

namespace cuport::block {

struct PieceExit {
  llvm::BasicBlock *from = nullptr;
  llvm::BasicBlock *to = nullptr;
  llvm::Value *mask = nullptr; ///< May be zero.
};

/// Returns the lanes that leave by each edge; the values that they carry out are set as vectors.
/// The phis of the first block must be set. `widen` emits the index registers and markers that the
/// piece reads.
llvm::SmallVector<PieceExit>
runPerLane(GangValues &values, LaneArrays &arrays, const Piece &piece, llvm::Value *mask,
           llvm::function_ref<void(llvm::Instruction &, llvm::Value *)> widen);

} // namespace cuport::block
