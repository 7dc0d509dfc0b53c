#include "translator/optimize/UnrollTileLoops.h"

#include "translator/analyze/KernelFacts.h"
#include "translator/analyze/LoopCounts.h"
#include "translator/optimize/CostModel.h"
#include "translator/optimize/LoopHints.h"
#include "translator/optimize/MemoryAccess.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr uint64_t kMaxUnrolledSize = 1200;

/// The size of `loop` once it and all loops in it are unrolled; too large if one is not counted.
uint64_t unrolledSizeOf(const Loop &loop, LoopCounts &counts) {
  uint64_t size = 0, rounds = counts.evolution.getSmallConstantTripCount(&loop);
  if (rounds == 0 || hasBarrier(loop)) return UINT32_MAX;
  for (const Loop *inner : loop) size += unrolledSizeOf(*inner, counts);
  for (const BasicBlock *block : loop.blocks())
    if (counts.loops.getLoopFor(block) == &loop)
      for (const Instruction &each : *block)
        if (isa<LoadInst, CallInst>(each) || each.getType()->isFloatingPointTy())
          size += sizeOf(each);
  return std::min<uint64_t>(size * rounds, UINT32_MAX);
}

} // namespace

void unrollTileLoops(Function &kernel) {
  LoopCounts counts(kernel);
  auto loadsShared = [](BasicBlock *block) {
    return any_of(*block, [](Instruction &each) {
      return isa<LoadInst>(each) && MemoryAccess(each).isIn(kSharedSpace);
    });
  };
  for (Loop *loop : counts.loops.getLoopsInPreorder())
    if (!loop->isInnermost() && any_of(loop->blocks(), loadsShared) &&
        hasUnrollTransformation(loop) == TM_Unspecified &&
        unrolledSizeOf(*loop, counts) <= kMaxUnrolledSize)
      setHint(*loop, kUnrollWhole);
}

} // namespace cuport
