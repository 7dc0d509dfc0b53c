#include "translator/keep/GuardArm.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuport::keep {
namespace {

using Blocks = SetVector<BasicBlock *>;

/// The blocks that `start` leads to before `end`.
Blocks blocksFrom(BasicBlock *start, const BasicBlock *end) {
  Blocks found;
  if (start != end) found.insert(start);
  for (size_t at = 0; at < found.size(); ++at)
    for (BasicBlock *next : successors(found[at]))
      if (next != end) found.insert(next);
  return found;
}

/// A block before `end` that only `blocks` lead to.
BasicBlock *ownExit(const Blocks &blocks, BasicBlock *end) {
  Blocks inside;
  for (BasicBlock *earlier : predecessors(end))
    if (blocks.contains(earlier)) inside.insert(earlier);
  return SplitBlockPredecessors(end, inside.getArrayRef(), ".guarded");
}

bool isAtHand(const Value &address, const DataLayout &layout) {
  int64_t offset = 0;
  const Value *base = GetPointerBaseWithConstantOffset(&address, offset, layout);
  return isa<AllocaInst, GlobalVariable>(base) ||
         (isa<Argument>(base) && cast<Argument>(base)->hasPointeeInMemoryValueAttr());
}

/// Whether any thread may run `instruction`, with any operands, and change nothing.
bool isHarmless(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return load->isSimple() && isAtHand(*load->getPointerOperand(), load->getDataLayout());
  if (instruction.isIntDivRem()) {
    const auto *divisor = dyn_cast<ConstantInt>(instruction.getOperand(1));
    return divisor ? divisor->getValue().isStrictlyPositive()
                   : operationOf(*instruction.getOperand(1)) == GpuOperation::BlockSize;
  }
  if (const CallInst *call = asKeptCall(instruction))
    return call->doesNotAccessMemory() && call->getCalledFunction()->size() == 1 &&
           all_of(call->getCalledFunction()->front(),
                  [](const Instruction &each) { return isa<StoreInst>(each) || isHarmless(each); });
  return !instruction.mayHaveSideEffects() && !instruction.mayReadFromMemory();
}

/// Whether a warp that has nothing to do may take part in this meeting.
bool admitsIdlers(const CallInst &meeting, Meetings &meetings) {
  if (!asKeptCall(meeting)) {
    if (!isWarpCall(meeting) || meeting.arg_empty()) return true;
    const Value &mask =
        *meeting.getArgOperand(helperNameOf(meeting).starts_with("reduce_") ? 1 : 0);
    return match(&mask, PatternMatch::m_AllOnes()) || helperNameOf(mask) == "active_mask";
  }
  Function &callee = *meeting.getCalledFunction();
  DominatorTree dominators(callee);
  auto meets = [&](const BasicBlock *block) { return meetings.hasMeeting(*block); };
  // The rounds of a loop with a meeting are the same for all threads.
  return !resultParameterOf(callee) && none_of(callee.args(), [](const Argument &each) {
    return each.hasByValAttr();
  }) && all_of(LoopInfo(dominators).getLoopsInPreorder(), [&](const Loop *loop) {
    return any_of(loop->blocks(), meets);
  }) && all_of(instructionsOf<Instruction>(callee), [&](const Instruction *each) {
    if (meetings.isMeeting(*each)) return admitsIdlers(*cast<CallInst>(each), meetings);
    return isa<StoreInst>(each) ? isRestoredVariable(*each->getOperand(1)) : isHarmless(*each);
  });
}

class Guarder {
public:
  Guarder(BranchInst &branch, Meetings &meetings)
      : branch(branch), head(*branch.getParent()), function(*head.getParent()), meetings(meetings) {
  }

  bool run(bool skipsWholeWarps) {
    BasicBlock *join = PostDominatorTree(function).getNode(&head)->getIDom()->getBlock();
    if (!join || !chooseArm(join) || !mayAllEnter(skipsWholeWarps)) return false;
    BasicBlock *skipping = SplitBlockPredecessors(branch.getSuccessor(1 - side), {&head}, ".idle");
    end = ownExit(arm, join);
    findOwnVariables();
    findStretches();

    Emitter emit(branch);
    isActive = side == 0 ? branch.getCondition() : emit.CreateNot(branch.getCondition());
    if (isa<Instruction>(isActive)) isActive->setName("isActive");
    emit.CreateBr(arm.front());
    branch.eraseFromParent();
    Blocks otherArm = blocksFrom(skipping, join);
    auto onlyJumps = [](const BasicBlock *block) {
      return block->size() == 1 && block->getSingleSuccessor();
    };
    if (join->phis().empty() && all_of(otherArm, onlyJumps))
      EliminateUnreachableBlocks(function);
    else
      ReplaceInstWithInst(end->getTerminator(), BranchInst::Create(join, skipping, isActive));
    for (auto [first, after] : stretches) guard(*first, *after);
    startVariables();
    return true;
  }

private:
  bool chooseArm(BasicBlock *join) {
    auto meets = [&](const BasicBlock *block) { return meetings.hasMeeting(*block); };
    side = any_of(blocksFrom(branch.getSuccessor(0), join), meets) ? 0 : 1;
    arm = blocksFrom(branch.getSuccessor(side), join);
    Blocks other = blocksFrom(branch.getSuccessor(1 - side), join);
    idlersGoOn = blocksFrom(branch.getSuccessor(1 - side), nullptr);
    DominatorTree dominators(function);
    return !arm.empty() && arm.front()->getSinglePredecessor() && none_of(other, meets) &&
           none_of(other, [&](BasicBlock *block) { return arm.contains(block); }) &&
           all_of(arm, [&](BasicBlock *block) { return dominators.dominates(arm.front(), block); });
  }

  bool mayAllEnter(bool skipsWholeWarps) {
    bool idlersLeave =
        isKernel(function) && none_of(idlersGoOn, [&](const BasicBlock *block) {
          return any_of(*block, [&](auto &each) { return meetings.isBarrier(each); });
        });
    for (const BasicBlock *block : arm)
      for (const Instruction &each : *block) {
        if (!meetings.isMeeting(each)) continue;
        if (meetings.usesWarps(each)) function.addFnAttr(kMovesWarps);
        if ((meetings.isBarrier(each) && !idlersLeave) ||
            (meetings.usesWarps(each) && !skipsWholeWarps) ||
            !admitsIdlers(cast<CallInst>(each), meetings))
          return false;
      }
    return true;
  }

  /// The variables of which an idle thread never reads what it assigns in the arm.
  void findOwnVariables() {
    DominatorTree dominators(function);
    for (Instruction &variable : function.getEntryBlock()) {
      auto isSetInArm = [&](const Instruction *load) {
        return arm.contains(const_cast<BasicBlock *>(load->getParent())) &&
               any_of(variable.users(), [&](User *user) {
                 auto *store = dyn_cast<StoreInst>(user);
                 return store && arm.contains(store->getParent()) &&
                        dominators.dominates(store, load);
               });
      };
      if (isPlainVariable(variable) && all_of(variable.users(), [&](User *user) {
            auto *load = dyn_cast<LoadInst>(user);
            return !load || !idlersGoOn.contains(load->getParent()) || isSetInArm(load);
          }))
        ownVariables.insert(&variable);
    }
  }

  bool needsGuard(const Instruction &instruction) const {
    if (isa<StoreInst>(instruction)) return !ownVariables.contains(instruction.getOperand(1));
    // A struct or an array that was set under a guard holds nothing for the other threads.
    const Value *object =
        isa<LoadInst>(instruction) ? getUnderlyingObject(instruction.getOperand(0), 0) : nullptr;
    return (isa_and_nonnull<AllocaInst>(object) && !isPlainVariable(*object)) ||
           !isHarmless(instruction);
  }

  /// Goes along the code that all threads will run, and notes what has to be skipped in each
  /// stretch between two meetings, or branches that lead to them.
  void findStretches() {
    PostDominatorTree postDominators(function);
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    DenseSet<const BasicBlock *> deciders = meetings.deciders(function, postDominators);
    // The end of an `if` or a loop that has no meeting, and starts at the end of `block`.
    auto endOfDetour = [&](BasicBlock *block) -> BasicBlock * {
      BasicBlock *only = block->getSingleSuccessor();
      const Loop *loop = only && loops.isLoopHeader(only) ? loops.getLoopFor(only) : nullptr;
      if (loop && any_of(loop->blocks(), [&](auto *each) { return meetings.hasMeeting(*each); }))
        loop = nullptr;
      if (deciders.contains(block) || (only && !loop)) return nullptr;
      const DomTreeNode *after = postDominators.getNode(block)->getIDom();
      while (loop && loop->contains(after->getBlock())) after = after->getIDom();
      Blocks detour;
      detour.insert(block);
      for (BasicBlock *next : successors(block))
        detour.set_union(blocksFrom(next, after->getBlock()));
      // A loop takes the start of its own counter along.
      auto *start = dyn_cast_or_null<StoreInst>(block->getTerminator()->getPrevNode());
      if (loop && start && isPlainVariable(*start->getOperand(1)) &&
          all_of(start->getOperand(1)->users(), [&](User *user) {
            return user == start || loop->contains(cast<Instruction>(user));
          }))
        extend(*start, *block->getTerminator());
      return ownExit(detour, after->getBlock());
    };
    Blocks starts;
    starts.insert(arm.front());
    for (size_t at = 0; at < starts.size(); ++at) {
      BasicBlock *block = starts[at];
      while (block != end) {
        scan(*block);
        if (BasicBlock *after = endOfDetour(block)) {
          extend(*block->getTerminator(), *after->getTerminator());
          for (PHINode &phi : after->phis()) guarded.insert(&phi);
          block = after;
        }
        BasicBlock *next = block->getSingleSuccessor();
        if (!next || !next->getSinglePredecessor()) break;
        block = next;
      }
      close();
      if (block != end) starts.insert(succ_begin(block), succ_end(block));
    }
  }

  void scan(BasicBlock &block) {
    for (Instruction &instruction : block) {
      bool usesGuarded = any_of(instruction.operand_values(),
                                [&](const Value *operand) { return guarded.contains(operand); });
      if (meetings.isMeeting(instruction))
        close();
      else if (isa<PHINode>(instruction) || instruction.isTerminator())
        continue;
      else if (usesGuarded || needsGuard(instruction))
        extend(instruction, *instruction.getNextNode());
      else if (isOpen)
        passed.push_back(&instruction);
    }
  }

  /// Makes the current stretch reach from the statement of `instruction` to before `after`.
  void extend(Instruction &instruction, Instruction &after) {
    if (!std::exchange(isOpen, true)) {
      Instruction *first = &instruction;
      for (Instruction *earlier = nullptr;
           (earlier = first->getPrevNode()) && !earlier->getType()->isVoidTy() &&
           !isa<PHINode>(earlier) && !meetings.isMeeting(*earlier);
           first = earlier)
        guarded.insert(earlier);
      stretches.emplace_back(first, nullptr);
    }
    guarded.insert(passed.begin(), passed.end());
    guarded.insert(&instruction);
    passed.clear();
    stretches.back().second = &after;
  }

  void close() {
    isOpen = false;
    guarded.clear();
    passed.clear();
  }

  void guard(Instruction &first, Instruction &after) {
    BasicBlock *before = first.getParent(), *inside = before->splitBasicBlock(&first, "if.then");
    BasicBlock *last = after.getParent(), *rest = last->splitBasicBlock(&after, "if.end");
    ReplaceInstWithInst(before->getTerminator(), BranchInst::Create(inside, rest, isActive));
    // The comments of the first statement stay with it.
    before->getTerminator()->setDebugLoc({});
    Blocks skipped = blocksFrom(inside, rest);
    auto isOutside = [&](Use &use) {
      return !skipped.contains(cast<Instruction>(use.getUser())->getParent());
    };
    for (BasicBlock *block : skipped)
      for (Instruction &value : *block) {
        if (isa<StoreInst>(value) && isPlainVariable(*value.getOperand(1)))
          skippedVariables.insert(cast<AllocaInst>(value.getOperand(1)));
        if (none_of(value.uses(), isOutside)) continue;
        PHINode *kept = PHINode::Create(value.getType(), 2, value.getName(), rest->begin());
        value.replaceUsesWithIf(kept, isOutside);
        kept->addIncoming(&value, last);
        kept->addIncoming(Constant::getNullValue(value.getType()), before);
      }
    allSkipped.set_union(skipped);
  }

  /// Compilers take a path on which an argument was never set for one that cannot be reached.
  void startVariables() {
    DominatorTree dominators(function);
    for (AllocaInst *variable : skippedVariables) {
      auto isSet = [&](const Instruction *load) {
        return any_of(variable->users(), [&](User *user) {
          return isa<StoreInst>(user) && dominators.dominates(cast<Instruction>(user), load);
        });
      };
      if (any_of(variable->users(), [&](User *user) {
            auto *load = dyn_cast<LoadInst>(user);
            return load && !allSkipped.contains(load->getParent()) && !isSet(load);
          })) {
        Emitter emit(*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        emit.SetCurrentDebugLocation({});
        emit.CreateStore(Constant::getNullValue(variable->getAllocatedType()), variable);
      }
    }
  }

  BranchInst &branch;
  BasicBlock &head;
  Function &function;
  Meetings &meetings;
  unsigned side = 0;
  Blocks arm;
  Blocks idlersGoOn; ///< All that the other threads may reach.
  BasicBlock *end = nullptr;
  Value *isActive = nullptr;
  DenseSet<const Value *> ownVariables;
  /// The first instruction of each guard, and the first one after it.
  std::vector<std::pair<Instruction *, Instruction *>> stretches;
  Blocks allSkipped;
  SetVector<AllocaInst *> skippedVariables;

  // Of the stretch that is being scanned.
  bool isOpen = false;
  DenseSet<const Value *> guarded;
  std::vector<const Value *> passed; ///< Since its last guarded instruction.
};

} // namespace

bool guardArm(BranchInst &branch, Meetings &meetings, bool skipsWholeWarps) {
  return Guarder(branch, meetings).run(skipsWholeWarps);
}

} // namespace cuport::keep
