#include "translator/thread/CountLanesThatMet.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/lower/intrinsics/Operations.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace cuport {
namespace {

/// The barrier of a whole warp that precedes `query` in its block, or null.
const CallInst *barrierBefore(const Instruction &query) {
  for (const Instruction *earlier = query.getPrevNode(); earlier; earlier = earlier->getPrevNode())
    if (operationOf(*earlier) == GpuOperation::WarpBarrier) {
      const auto *members = dyn_cast<ConstantInt>(earlier->getOperand(0));
      return members && members->isMinusOne() ? cast<CallInst>(earlier) : nullptr;
    }
  return nullptr;
}

/// Whether lanes at `other` may be on another side of a branch. They would not come to the vote.
bool mayMeet(const BasicBlock &own, const BasicBlock &other, const DominatorTree &dominators,
             const LoopInfo &loops) {
  if (dominators.dominates(&own, &other) || dominators.dominates(&other, &own)) return false;
  const Loop *common = loops.getLoopFor(&own);
  while (common && !common->contains(&other)) common = common->getParentLoop();
  df_iterator_default_set<const BasicBlock *> seen;
  if (common) seen.insert(common->getHeader());
  return !is_contained(depth_first_ext(&other, seen), &own);
}

} // namespace

void countLanesThatMet(Function &kernel) {
  std::vector<CallInst *> barriers = instructionsOf<CallInst>(kernel), queries = barriers;
  std::erase_if(queries, [](const CallInst *call) {
    return operationOf(*call) != GpuOperation::ActiveMask || !barrierBefore(*call);
  });
  if (queries.empty()) return;
  std::erase_if(barriers, [](const CallInst *call) {
    return operationOf(*call) != GpuOperation::WarpBarrier;
  });
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  for (CallInst *query : queries) {
    if (any_of(barriers, [&](const CallInst *other) {
          return mayMeet(*query->getParent(), *other->getParent(), dominators, loops);
        }))
      continue;
    Emitter emit(*query);
    replace(*query, vote(emit, "ballot", emit(barrierBefore(*query)->getArgOperand(0)),
                         emit(emit.getTrue())));
  }
}

} // namespace cuport
