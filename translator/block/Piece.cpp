#include "translator/block/Piece.h"

#include "translator/block/GangCosts.h"
#include "translator/block/Markers.h"
#include "translator/block/PassedValues.h"
#include "translator/support/Kernels.h"

#include <cmath>

using namespace llvm;

namespace cuport::block {
namespace {

/// Larger pieces stay vectors, which keeps the search for pieces linear.
constexpr size_t kMaxBlocks = 160;
/// Entering the lane loop, and passing values through memory.
constexpr Cost kOverhead{0, 2};
constexpr double kUnforeseenExit = 12;

/// `a[to[i]] = a[i]` is a race, but one that a GPU's lockstep settles: all lanes load before any
/// stores. Not so in a loop through global memory whose length each lane has of its own, as in the
/// search of a graph.
bool mayPassValues(const Piece &piece, const Divergence &divergence) {
  return passesValues(piece.blocks, &divergence, [&](const Instruction &store) {
    const Loop *loop = divergence.flow.loops.getLoopFor(store.getParent());
    return isWorkerLocal(store) || !loop || loop->contains(piece.predecessor) ||
           !divergence.isDivergent(loop) || !isIrregular(*store.getOperand(1), divergence);
  });
}

bool canRunPerLane(const Piece &piece, const Divergence &divergence) {
  DenseSet<const BasicBlock *> members(piece.blocks.begin(), piece.blocks.end());
  for (BasicBlock *block : piece.blocks) {
    if (!isa<BranchInst>(block->getTerminator())) return false;
    for (const Instruction &instruction : *block) {
      if (needsWholeGang(instruction) || markerOf(instruction) == Marker::Leading) return false;
      // Only vectors can be put together from lanes.
      for (const User *user : instruction.users())
        if (!members.contains(cast<Instruction>(user)->getParent()) &&
            divergence.shapeOf(*user).isAffine)
          return false;
    }
  }
  return true;
}

Cost totalCostOf(const Piece &piece, const Divergence &divergence) {
  const LoopInfo &loops = divergence.flow.loops;
  DenseMap<const Loop *, Cost> rounds;
  const Loop *outside = loops.getLoopFor(piece.predecessor);
  rounds[outside] = kOverhead;
  for (BasicBlock *block : reverse(piece.blocks)) {
    const Loop *loop = loops.getLoopFor(block);
    Cost own = costOf(*block, divergence), &sum = rounds[loop];
    Cost round = sum = {sum.gang + own.gang, sum.lane + own.lane};
    if (loop == outside || block != loop->getHeader()) continue;
    // A gang waits for the last round's results once, and lanes each in turn.
    double latency = latencyOf(*loop, divergence.flow);
    Cost &outer = rounds[loop->getParentLoop()];
    outer.gang += kIterations * std::max(round.gang, latency);
    outer.lane += kIterations * std::max(round.lane, latency) +
                  (divergence.isDivergent(loop) ? kUnforeseenExit : 0);
  }
  return rounds[outside];
}

} // namespace

std::optional<Piece> pieceFrom(BasicBlock *predecessor, BasicBlock *first, const Loop *within,
                               const Divergence &divergence) {
  const FlowOrder &flow = divergence.flow;
  Piece piece{{first}, predecessor};
  for (size_t i = 0; i < piece.blocks.size(); ++i) {
    if (i > kMaxBlocks) return std::nullopt;
    piece.size += piece.blocks[i]->size();
    for (const DomTreeNode *child : flow.dominators.getNode(piece.blocks[i])->children())
      if (!within || within->contains(child->getBlock())) piece.blocks.push_back(child->getBlock());
  }
  sort(piece.blocks,
       [&](BasicBlock *one, BasicBlock *other) { return flow.indexOf(one) < flow.indexOf(other); });
  if (!canRunPerLane(piece, divergence)) return std::nullopt;
  Cost cost = totalCostOf(piece, divergence);
  piece.gangCost = cost.gang;
  piece.mostLanes = static_cast<unsigned>(std::min<double>(cost.gang / cost.lane, kWarpSize));
  if (piece.mostLanes > 1 && mayPassValues(piece, divergence)) piece.mostLanes = 1;
  return piece;
}

} // namespace cuport::block
