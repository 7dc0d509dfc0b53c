#include "translator/keep/ConditionalBarriers.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/keep/Meetings.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/KeptCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuport::keep {
namespace {

/// On a kernel: how many numbered barriers it has.
constexpr StringLiteral kPhases = "cuport-phases";

class Shapes {
public:
  Shapes(Function &function, Meetings &meetings)
      : function(function), meetings(meetings), dominators(function), postDominators(function),
        loops(dominators), deciders(meetings.deciders(function, postDominators)) {}

  bool isPlain() {
    return all_of(deciders, [&](auto *block) { return leavesLoop(*block) || isEarlyExit(*block); });
  }

  /// Whether threads may leave the code that follows a barrier by different ways.
  bool mayPartAfterBarrier() {
    return any_of(function, [&](const BasicBlock &block) {
      if (succ_size(&block) < 2 || deciders.contains(&block)) return false;
      const DomTreeNode *barrier = dominators.getNode(&block);
      while (barrier && !meetings.hasMeeting(*barrier->getBlock())) barrier = barrier->getIDom();
      const BasicBlock *join = postDominators.getNode(&block)->getIDom()->getBlock();
      return barrier && (!join || !dominators.dominates(barrier->getBlock(), join));
    });
  }

  /// Keeps the ways out of a plain kernel's last branches apart from those of its first returns.
  void rejoin() {
    auto isEarly = [&](const BasicBlock *block) {
      return none_of(inverse_depth_first(block),
                     [&](const BasicBlock *each) { return meetings.hasMeeting(*each); });
    };
    auto isInTail = [&](const BasicBlock &block) {
      return succ_size(&block) > 1 && none_of(depth_first(&block), [&](const BasicBlock *each) {
               return each != &block && meetings.hasMeeting(*each);
             });
    };
    auto ends = make_filter_range(function, [](BasicBlock &each) { return succ_empty(&each); });
    if (!isKernel(function) || !hasSingleElement(ends) || ends.begin()->size() > 1) return;
    BasicBlock *end = &*ends.begin();
    SetVector<BasicBlock *> late(pred_begin(end), pred_end(end));
    if (!late.remove_if(isEarly) || late.empty() || none_of(function, isInTail)) return;
    Emitter emit(*SplitBlockPredecessors(end, late.getArrayRef(), ".late")->getTerminator());
    emit.SetCurrentDebugLocation({});
    emit.service("rejoin", emit.getVoidTy());
  }

  /// Numbers the barriers of a kernel that calls no function with one.
  bool splitIntoPhases() {
    std::vector<CallInst *> barriers = instructionsOf<CallInst>(function);
    std::erase_if(barriers, [&](CallInst *each) { return !meetings.isMeeting(*each); });
    if (!isKernel(function) || any_of(barriers, [](CallInst *each) {
          return operationOf(*each) != GpuOperation::BlockBarrier;
        }))
      return false;
    unsigned phases = 0;
    for (Instruction &each : instructions(function)) {
      const bool isReal = meetings.isMeeting(each);
      if (!isReal && !startsRoundWithoutBarrier(each, barriers)) continue;
      Emitter emit(each);
      if (!isReal) emit.SetCurrentDebugLocation({});
      emit.service(isReal ? "barrier" : "next_phase", emit.getVoidTy(), {emit.i32(++phases)});
    }
    for (CallInst *barrier : barriers) barrier->eraseFromParent();
    runStandardPasses(function, "mergereturn");
    for (ReturnInst *end : instructionsOf<ReturnInst>(function)) {
      Emitter emit(*end);
      emit.SetCurrentDebugLocation({});
      emit.service("end_phases", emit.getVoidTy());
    }
    function.addFnAttr(kPhases, std::to_string(phases));
    return true;
  }

private:
  /// A jump into a loop that can still go round by itself would crash PoCL.
  bool startsRoundWithoutBarrier(const Instruction &place, ArrayRef<CallInst *> barriers) const {
    const BasicBlock *block = place.getParent();
    const Loop *loop = loops.getLoopFor(block);
    if (!loop || &place != block->getFirstNonPHI()) return false;
    const BasicBlock *body = loop->getHeader();
    // The test of a `for` or a `while` stays in its head.
    if (succ_size(body) == 2 && loop->isLoopExiting(body))
      for (const BasicBlock *next : successors(body))
        if (next->getSinglePredecessor() && loop->contains(next)) body = next;
    const auto isInside = [&](const CallInst *each) { return loop->contains(each); };
    return block == body && any_of(barriers, isInside) &&
           none_of(barriers, [&](const CallInst *each) {
             return isInside(each) && loop->getLoopLatch() &&
                    dominators.dominates(each->getParent(), loop->getLoopLatch());
           });
  }

  bool leavesLoop(const BasicBlock &block) {
    const Loop *loop = loops.getLoopFor(&block);
    if (!loop || !loop->isLoopExiting(&block)) return false;
    const BasicBlock *join = postDominators.getNode(&block)->getIDom()->getBlock();
    SmallVector<BasicBlock *> exits;
    loop->getUniqueExitBlocks(exits);
    return all_of(exits, [&](const BasicBlock *exit) {
      return exit == join || (exit->size() == 1 && exit->getSingleSuccessor() == join);
    });
  }

  bool isEarlyExit(const BasicBlock &block) {
    auto onlyReturns = [](const BasicBlock *side) {
      return all_of(depth_first(side), [](const BasicBlock *each) { return each->size() == 1; });
    };
    return isKernel(function) && any_of(successors(&block), onlyReturns) &&
           none_of(inverse_depth_first(&block),
                   [&](const BasicBlock *each) { return meetings.hasMeeting(*each); });
  }

  Function &function;
  Meetings &meetings;
  DominatorTree dominators;
  PostDominatorTree postDominators;
  LoopInfo loops;
  DenseSet<const BasicBlock *> deciders;
};

/// Whether some path from `value` to `use` has a barrier, or what may become one.
bool isOverBarrier(const Instruction &value, const Use &use) {
  const auto *phi = dyn_cast<PHINode>(use.getUser());
  SmallSetVector<const Instruction *, 8> ends;
  ends.insert(phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser()));
  for (size_t at = 0; at < ends.size(); ++at) {
    const Instruction *earlier = ends[at];
    while ((earlier = earlier->getPrevNode()) && earlier != &value)
      if (isBarrier(operationOf(*earlier)) || isWarpOperation(operationOf(*earlier))) return true;
    if (!earlier)
      for (const BasicBlock *block : predecessors(ends[at]->getParent()))
        ends.insert(block->getTerminator());
  }
  return false;
}

} // namespace

bool carriesLoadsOverBarriers(Function &kernel) {
  SetVector<const Instruction *> carriers;
  for (const Instruction &each : instructions(kernel)) {
    const auto *load = dyn_cast<LoadInst>(&each);
    const Value *object = load ? getUnderlyingObject(load->getPointerOperand(), 0) : nullptr;
    const auto *parameter = dyn_cast_or_null<Argument>(object);
    if (load && !isa<AllocaInst>(object) &&
        !(parameter && (parameter->hasByValAttr() || parameter->onlyReadsMemory())))
      carriers.insert(load);
  }
  for (size_t at = 0; at < carriers.size(); ++at)
    for (const Use &use : carriers[at]->uses()) {
      if (isOverBarrier(*carriers[at], use)) return true;
      carriers.insert(cast<Instruction>(use.getUser()));
    }
  return false;
}

void markConditionalBarriers(Module &module, bool warpsUseBarriers) {
  Meetings meetings;
  for (Function *function : bodiesOf(module)) {
    bool hasMeetings = false, hasWarps = false;
    for (const BasicBlock &block : *function)
      for (const Instruction &each : block) {
        hasMeetings |= meetings.isMeeting(each);
        hasWarps |= meetings.usesWarps(each);
      }
    // PoCL has no warps, and builds no such function.
    if (!hasMeetings || (hasWarps && !warpsUseBarriers)) continue;
    Shapes shapes(*function, meetings);
    if (shapes.isPlain() && !hasConditionalBarriers(*function)) {
      shapes.rejoin();
      continue;
    }
    if (shapes.splitIntoPhases()) continue;
    function->addFnAttr(kHeadMacro, shapes.mayPartAfterBarrier() ? "parts_after_barriers"
                                                                 : "conditional_barriers");
  }
}

std::string phasesPrologueOf(const Function &kernel) {
  std::string jumps;
  for (uint64_t phase = 1; phase <= kernel.getFnAttributeAsParsedInteger(kPhases); ++phase)
    jumps += (phase > 1 ? " CUPORT_PHASE(" : "CUPORT_PHASE(") + std::to_string(phase) + ")";
  return jumps.empty() ? "" : "  CUPORT_PHASES(" + jumps + ");\n";
}

bool hasConditionalBarriers(Function &function) {
  return function.hasFnAttribute(kHeadMacro) || any_of(keptCallsIn(function), [](CallInst *call) {
           return call->getCalledFunction()->hasFnAttribute(kHeadMacro);
         });
}

} // namespace cuport::keep
