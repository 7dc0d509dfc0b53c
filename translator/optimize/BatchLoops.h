#pragma once

#include "translator/optimize/CostModel.h"
#include "translator/optimize/Notes.h"

namespace cuport {

/// Moves the test to the end of each long loop without branches that accesses global memory, which
/// the passes below and LICM need. The driver does better with other loops as the source has them.
void rotateStraightLoops(llvm::Function &kernel);

/// Runs counted loops a batch of rounds at a time, with the batch's global loads first, so that
/// their latencies overlap, and those along a row can be wide:
///
///     while (a whole batch is left) { loads of all rounds; the rest of each round }
///     the loop as it was, for the rounds that are left
///
/// Each round's arithmetic stays in order. A load moves only past stores that cannot reach it.
/// Legal below kAllocationLimit. A batch's loads take about `registers`. Returns whether any loop
/// changed.
bool batchLoops(llvm::Function &kernel, unsigned registers, Notes &notes);

/// The same for just those loops in which each lane walks along a row of its own, as `costs` tells,
/// with the rows going through a RowStage.
bool stageRows(llvm::Function &kernel, const Costs &costs, Notes &notes);

} // namespace cuport
