#include "translator/keep/Meetings.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptSource.h"

#include <llvm/Analysis/IteratedDominanceFrontier.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport::keep {

bool isWarpCall(const Instruction &instruction) {
  StringRef name = helperNameOf(instruction);
  name.consume_front("local_");
  return is_contained({"shfl",       "shfl_up",      "shfl_down",   "shfl_xor",    "shuffle",
                       "shuffle_up", "shuffle_down", "shuffle_xor", "any",         "all",
                       "ballot",     "sync_warp",    "active_mask", "match_any",   "reduce_add",
                       "reduce_min", "reduce_max",   "reduce_umin", "reduce_umax", "reduce_and",
                       "reduce_or",  "reduce_xor"},
                      name);
}

unsigned Meetings::kindsOf(const Instruction &instruction) {
  const CallInst *call = asKeptCall(instruction);
  if (!call)
    return isWarpCall(instruction) ? kWarp : cuport::isBarrier(operationOf(instruction)) * kBarrier;
  const Function *callee = call->getCalledFunction();
  if (auto known = kinds.find(callee); known != kinds.end()) return known->second;
  unsigned all = 0;
  for (const Instruction &each : instructions(*callee)) all |= kindsOf(each);
  return kinds[callee] = all;
}

bool Meetings::hasMeeting(const BasicBlock &block) {
  return any_of(block, [&](const Instruction &each) { return isMeeting(each); });
}

DenseSet<const BasicBlock *> Meetings::deciders(Function &function,
                                                PostDominatorTree &postDominators) {
  SmallPtrSet<BasicBlock *, 8> places;
  for (BasicBlock &block : function)
    if (hasMeeting(block)) places.insert(&block);
  ReverseIDFCalculator frontier(postDominators);
  frontier.setDefiningBlocks(places);
  SmallVector<BasicBlock *> found;
  frontier.calculate(found);
  return {found.begin(), found.end()};
}

} // namespace cuport::keep
