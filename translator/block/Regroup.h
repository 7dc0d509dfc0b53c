// Cuts a grid into blocks of the block form's own choice, where threads know only global indices.
#pragma once

#include "translator/block/Layout.h"

namespace cuport::block {

struct Regrouping {
  unsigned laneAxis = 0; ///< The launch's axis that becomes x; x takes its place.
  /// Blocks of one gang's width, whose rows load the same. Otherwise a block is one long row.
  bool isTall = false;
  Layout layout = Layout::WholeRows;
  std::array<bool, 3> readsAxis{};
  std::vector<image::Bound> bounds;
};

/// The axes along which gangs should run, best first; none if the kernel's blocks must stay as they
/// are, or it has only one axis.
llvm::SmallVector<unsigned, 2> laneAxesOf(llvm::Function &kernel, const KernelFacts &facts);

/// Leaves no index register but threadIdx, and ends the threads that lie outside the grid.
Regrouping regroup(llvm::Function &kernel, unsigned laneAxis);

struct RegroupedGrid {
  std::array<llvm::Value *, 3> gridSize;
  std::array<llvm::Value *, 3> blockSize;
  std::array<llvm::Value *, 3> extent;
};

RegroupedGrid regroupGrid(Emitter &emit, const Regrouping &regrouping,
                          std::array<llvm::Value *, 3> gridSize,
                          std::array<llvm::Value *, 3> blockSize);

} // namespace cuport::block
