// A gang that runs a grid-stride loop, or walks down a column, to its end touches two cache lines
// in each of many far-apart places. If the gangs of a block take turns at it, memory is read in
// runs.
#pragma once

#include "translator/analyze/Divergence.h"

namespace cuport::block {

/// A gang leaves the loop after `rounds` rounds if no lane has ended it, and keeps only the values
/// of its header. In its next turn it runs the region from the start, which changes nothing, up to
/// the loop, and there takes up those values.
struct LoopInTurns {
  const llvm::Loop *loop = nullptr;
  unsigned rounds = 0;
};

/// A null loop if the region has none for which that is right and pays.
LoopInTurns loopInTurnsOf(const Divergence &divergence);

} // namespace cuport::block
