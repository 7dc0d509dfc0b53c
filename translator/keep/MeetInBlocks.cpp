#include "translator/keep/MeetInBlocks.h"

#include "translator/analyze/Divergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/keep/GuardArm.h"
#include "translator/keep/LocalLanes.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/Draft.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport::keep {
namespace {

/// Each guard nests what follows it one level deeper.
constexpr unsigned kMaxGuards = 16;

bool readsThread(const Instruction &instruction) {
  if (const CallInst *call = asKeptCall(instruction))
    return any_of(instructions(*call->getCalledFunction()), readsThread);
  // A helper without arguments asks the device something, such as the lane.
  return operationOf(instruction) == GpuOperation::ThreadIndex ||
         (!helperNameOf(instruction).empty() && cast<CallInst>(instruction).arg_empty());
}

/// Which parameters of a function may differ between the threads of a block.
using Context = std::pair<Function *, std::vector<bool>>;

/// Where the threads of a block part in one function.
class Survey {
public:
  explicit Survey(const Context &context) : draft(*context.first) {
    for (auto [original, copy] : zip(*context.first, *draft)) {
      blocks[&original] = &copy;
      for (auto [instruction, twin] : zip(original, copy))
        if (asKeptCall(instruction)) calls[&instruction] = cast<CallInst>(&twin);
    }
    // The analysis takes parameters as uniform, and lowered code has no other freeze.
    for (auto [parameter, varies] : zip((*draft).args(), context.second)) {
      if (!varies) continue;
      auto *standIn = new FreezeInst(&parameter, "", (*draft).getEntryBlock().begin());
      parameter.replaceUsesWithIf(standIn, [&](Use &use) { return use.getUser() != standIn; });
    }
    runStandardPasses(*draft, "mem2reg");
    normalizeFlow(*draft);
    divergence.emplace(*draft, [](const Instruction &value, ShapeLookup) {
      return isa<FreezeInst>(value) || readsThread(value) || isSignal(value)
                 ? std::optional(Shape::varying())
                 : std::nullopt;
    });
  }

  bool isPartial(const BasicBlock *block) const { return divergence->isPartial(blocks.at(block)); }

  Context contextOf(const CallInst &call) const {
    Context context{call.getCalledFunction(), {}};
    for (const Value *argument : calls.at(&call)->args())
      context.second.push_back(!divergence->shapeOf(*argument).isUniform());
    return context;
  }

private:
  Draft draft;
  DenseMap<const BasicBlock *, const BasicBlock *> blocks;
  DenseMap<const Instruction *, const CallInst *> calls;
  std::optional<Divergence> divergence;
};

class Gatherer {
public:
  bool gather(const Context &context, bool skipsWholeWarps) {
    Function &function = *context.first;
    if (!skipsWholeWarps && countsOnWholeWarps(function)) return false;
    if (!done.insert(context).second) return true;
    for (unsigned guards = 0; guards <= kMaxGuards; ++guards) {
      std::vector<Context> callees;
      std::optional<Instruction *> parting = findParting(context, callees);
      if (!parting)
        return all_of(callees, [&](const Context &each) { return gather(each, skipsWholeWarps); });
      auto *branch = dyn_cast<BranchInst>(*parting);
      if (!branch || !branch->isConditional()) return false;
      // A guard ends where the arms join.
      if (function.getReturnType()->isVoidTy() && !resultParameterOf(function))
        runStandardPasses(function, "mergereturn");
      if (!guardArm(*branch, meetings, skipsWholeWarps)) return false;
    }
    return false;
  }

private:
  /// The outermost branch that keeps some threads from a meeting.
  std::optional<Instruction *> findParting(const Context &context, std::vector<Context> &callees) {
    const Survey survey(context);
    for (CallInst *call : instructionsOf<CallInst>(*context.first)) {
      if (!meetings.isMeeting(*call)) continue;
      if (survey.isPartial(call->getParent())) {
        DominatorTree dominators(*context.first);
        const DomTreeNode *node = dominators.getNode(call->getParent());
        while (survey.isPartial(node->getBlock())) node = node->getIDom();
        return node->getBlock()->getTerminator();
      }
      if (asKeptCall(*call)) callees.push_back(survey.contextOf(*call));
    }
    return std::nullopt;
  }

  Meetings meetings;
  std::set<Context> done;
};

} // namespace

bool countsOnWholeWarps(Function &function) {
  return function.hasFnAttribute(kMovesWarps) || any_of(keptCallsIn(function), [](CallInst *call) {
           return countsOnWholeWarps(*call->getCalledFunction());
         });
}

bool meetInBlocks(Module &module, const StringMap<bool> &skipsWholeWarps) {
  Gatherer gatherer;
  for (Function *kernel : kernelsOf(module))
    if (auto entry = skipsWholeWarps.find(kernel->getName());
        entry != skipsWholeWarps.end() &&
        !gatherer.gather({kernel, std::vector<bool>(kernel->arg_size())}, entry->second))
      return false;
  return passLanesThroughMemory(module);
}

} // namespace cuport::keep
