#include "translator/keep/RestoreChoices.h"

#include "translator/keep/TidyFlow.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/KeptSource.h"
#include "translator/support/SourceInfo.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport::keep {
namespace {

/// Keeps an expression readable, and far from the depth that compilers refuse.
constexpr size_t kMaxOperandSize = 100;
constexpr unsigned kMaxCopies = 4;

bool assignsVariable(const Instruction &instruction) {
  return any_of(filterDbgVars(instruction.getDbgRecordRange()), [](DbgVariableRecord &record) {
    const DILocalVariable &variable = *record.getVariable();
    return !isLibraryScope(*variable.getScope()) &&
           !(variable.isParameter() && record.getDebugLoc().getInlinedAt());
  });
}

/// Whether `block` only computes one expression, for its own branch or for a phi that follows.
bool isOperand(BasicBlock &block, const BasicBlock &head) {
  if (block.getSinglePredecessor() != &head || !isa<BranchInst>(block.getTerminator()) ||
      block.size() > kMaxOperandSize)
    return false;
  DenseMap<const Value *, unsigned> copies;
  for (Instruction &instruction : reverse(block)) {
    if (assignsVariable(instruction)) return false;
    if (instruction.isTerminator()) continue;
    if (instruction.mayHaveSideEffects() || isa<PHINode, AllocaInst>(instruction)) return false;
    unsigned count = 0;
    for (User *user : instruction.users()) {
      const BasicBlock *where = cast<Instruction>(user)->getParent();
      if (where != &block && !(isa<PHINode>(user) && where == block.getSingleSuccessor()))
        return false;
      count += std::max(copies.lookup(user), 1U);
    }
    copies[&instruction] = count;
    if (count > (isa<CallInst>(instruction) && !instruction.use_empty() &&
                         cast<CallInst>(instruction).arg_size() > 0
                     ? 1
                     : kMaxCopies))
      return false;
  }
  return true;
}

void hoist(BasicBlock &operand, Instruction &before) {
  for (Instruction &instruction : make_early_inc_range(operand)) {
    instruction.dropDbgRecords();
    if (instruction.isTerminator()) break;
    instruction.moveBefore(&before);
    setLazy(instruction);
  }
}

/// Clang takes `c ? a[i] : b[i]` as a choice of addresses, followed by one load.
void loadInArms(PHINode &address) {
  auto *load = address.hasOneUse() ? dyn_cast<LoadInst>(address.user_back()) : nullptr;
  if (!load || !load->isSimple() || load != address.getNextNode() || assignsVariable(*load) ||
      any_of(address.blocks(), [](BasicBlock *each) { return !each->getSingleSuccessor(); }))
    return;
  PHINode *value = PHINode::Create(load->getType(), 2, "cond", address.getIterator());
  for (auto [arm, place] : zip(address.blocks(), address.incoming_values())) {
    Instruction *copy = load->clone();
    copy->setOperand(0, place);
    copy->insertBefore(arm->getTerminator());
    value->addIncoming(copy, arm);
  }
  replace(*load, value);
  address.eraseFromParent();
}

/// `if (a) { if (b) goto X; } goto Y;` and its mirror images get one branch.
bool joinTests(BranchInst &first) {
  BasicBlock &head = *first.getParent();
  for (unsigned side : {0, 1}) {
    BasicBlock &inner = *first.getSuccessor(side), *shared = first.getSuccessor(1 - side);
    auto *second = dyn_cast<BranchInst>(inner.getTerminator());
    if (!second || !second->isConditional() || !is_contained(successors(second), shared) ||
        second->getSuccessor(0) == second->getSuccessor(1) || !isOperand(inner, head) ||
        second->getMetadata(LLVMContext::MD_loop) || any_of(shared->phis(), [&](PHINode &phi) {
          return phi.getIncomingValueForBlock(&head) != phi.getIncomingValueForBlock(&inner);
        }))
      continue;
    hoist(inner, first);
    Emitter emit(first);
    Value *other = second->getCondition();
    bool isAlike = second->getSuccessor(1 - side) == shared;
    if (!isAlike) {
      other = emit.Insert(BinaryOperator::CreateNot(other));
      setLazy(*cast<Instruction>(other));
    }
    first.setCondition(emit.Insert(SelectInst::Create(
        first.getCondition(), side ? emit.getTrue() : other, side ? other : emit.getFalse())));
    BasicBlock *target = second->getSuccessor(isAlike ? side : 1 - side);
    first.setSuccessor(side, target);
    target->replacePhiUsesWith(&inner, &head);
    for (PHINode &phi : shared->phis()) phi.removeIncomingValue(&inner, false);
    inner.eraseFromParent();
    return true;
  }
  return false;
}

/// A diamond or a triangle that only chooses one value becomes a select.
bool joinArms(BranchInst &branch) {
  BasicBlock &head = *branch.getParent();
  std::array<BasicBlock *, 2> arms{}, ends{};
  for (unsigned side : {0, 1}) {
    BasicBlock *next = branch.getSuccessor(side);
    bool isArm = next->getSingleSuccessor() && isOperand(*next, head);
    arms[side] = isArm ? next : &head;
    ends[side] = isArm ? next->getSingleSuccessor() : next;
  }
  BasicBlock *end = ends[0];
  if (end != ends[1] || arms[0] == arms[1] || !hasSingleElement(end->phis()) ||
      !end->hasNPredecessors(2))
    return false;
  PHINode &phi = *end->phis().begin();
  std::array<Value *, 2> values{};
  for (unsigned side : {0, 1}) {
    values[side] = phi.getIncomingValueForBlock(arms[side]);
    if (arms[side] != &head) hoist(*arms[side], branch);
  }
  Emitter emit(branch);
  Value *test = branch.getCondition();
  // A compare-and-swap leaves `found == expected ? expected : found`.
  using namespace PatternMatch;
  if (match(test, m_SpecificICmp(CmpInst::ICMP_EQ, m_Specific(values[1]), m_Specific(values[0]))) &&
      isa<CallInst>(values[1]))
    replace(phi, values[1]);
  else
    replace(phi, emit.Insert(SelectInst::Create(test, values[0], values[1])));
  emit.CreateBr(end);
  branch.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(test);
  for (BasicBlock *arm : arms)
    if (arm != &head) arm->eraseFromParent();
  mergeIntoPredecessor(*end);
  return true;
}

} // namespace

void restoreChoices(Function &function) {
  for (PHINode *phi : instructionsOf<PHINode>(function))
    if (phi->getName().starts_with("cond")) loadInArms(*phi);
  // Inner choices come first. A join erases only blocks that have been visited.
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    for (const WeakVH &handle : SmallVector<WeakVH>(post_order(&function)))
      while (auto *block = cast_or_null<BasicBlock>(handle)) {
        auto *branch = dyn_cast<BranchInst>(block->getTerminator());
        if (!branch || !branch->isConditional() || !(joinTests(*branch) || joinArms(*branch)))
          break;
        hasChanged = true;
      }
}

} // namespace cuport::keep
