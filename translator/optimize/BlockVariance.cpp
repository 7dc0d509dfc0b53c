#include "translator/optimize/BlockVariance.h"

#include "translator/analyze/FlowOrder.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/optimize/MemoryAccess.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport {
namespace {

bool isCollective(const Instruction &instruction) {
  GpuOperation operation = operationOf(instruction);
  return isBarrier(operation) || isWarpOperation(operation);
}

bool isMergeable(Instruction &instruction) {
  if (MemoryAccess access(instruction); access)
    return !instruction.isVolatile() &&
           (access.isIn(kGlobalSpace) || (access.object() && !access.isIn(kGenericSpace))) &&
           !(isa<StoreInst>(instruction) &&
             isPointerInto(*instruction.getOperand(0), kSharedSpace));
  GpuOperation operation = operationOf(instruction);
  if (operation == GpuOperation::ActiveMask || operation == GpuOperation::GridBarrier ||
      isa<AllocaInst, UnreachableInst>(instruction))
    return false;
  // A copy of a shared array has another address.
  if (isa<CastInst, CallInst>(instruction) &&
      any_of(instruction.operand_values(),
             [](const Value *each) { return isPointerInto(*each, kSharedSpace); }))
    return false;
  return isCollective(instruction) || !instruction.mayReadOrWriteMemory();
}

bool readsData(const Instruction &instruction) {
  const Value *address = getLoadStorePointerOperand(&instruction);
  return instruction.mayReadOrWriteMemory() && !(address && isPointerInto(*address, kPrivateSpace));
}

bool isRemainder(const Instruction &instruction) {
  return is_contained({Instruction::SRem, Instruction::URem}, instruction.getOpcode());
}

bool dependsOn(const Value &condition, function_ref<bool(const Instruction &)> matches) {
  SmallSetVector<const Value *, 16> inputs;
  inputs.insert(&condition);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto *input = dyn_cast<Instruction>(inputs[i]);
    if (!input) continue;
    if (matches(*input)) return true;
    inputs.insert(input->value_op_begin(), input->value_op_end());
  }
  return false;
}

Fork forkAt(BasicBlock &from, BasicBlock &meeting, const FlowOrder &flow) {
  Fork fork;
  fork.meeting = &meeting;
  for (size_t i = 0; i <= fork.blocks.size(); ++i)
    for (BasicBlock *next : successors(i == 0 ? &from : fork.blocks[i - 1]))
      if (next != &meeting) fork.blocks.insert(next);
  append_range(fork.results, make_pointer_range(meeting.phis()));
  for (BasicBlock *block : fork.blocks) {
    if (!flow.dominators.dominates(block, &meeting)) continue;
    const Loop *loop = flow.loops.getLoopFor(block);
    for (Instruction &instruction : *block)
      if (any_of(instruction.users(), [&](User *user) {
            return (loop && loop->contains(&meeting)) ||
                   !fork.blocks.contains(cast<Instruction>(user)->getParent());
          }))
        fork.results.push_back(&instruction);
  }
  fork.holdsLoop =
      any_of(fork.blocks, [&](BasicBlock *block) { return flow.loops.isLoopHeader(block); });
  const Value &condition = *from.getTerminator()->getOperand(0);
  fork.isGuard = !fork.blocks.contains(&from) && !dependsOn(condition, readsData);
  fork.testsEdgesInLoop = fork.isGuard && flow.loops.getLoopFor(&from) && !fork.holdsLoop &&
                          dependsOn(condition, isRemainder);
  return fork;
}

} // namespace

BlockVariance::BlockVariance(Function &kernel, Axes merged)
    : allowsMerging(all_of(instructions(kernel), isMergeable)), merged(merged) {
  FlowOrder flow(kernel);
  PostDominatorTree postDominators(kernel);
  do {
    hasChanged = false;
    for (BasicBlock *block : flow.blocks()) {
      if (!allowsMerging) return;
      for (Instruction &instruction : *block) visit(instruction);
      if (!axesOf(block->getTerminator())) continue;
      BasicBlock *meeting = postDominators[block]->getIDom()->getBlock();
      if (meeting && !forks.contains(block)) forks[block] = forkAt(*block, *meeting, flow);
      if (meeting) visit(forks[block], *block);
      allowsMerging &= meeting != nullptr;
    }
  } while (hasChanged);
}

bool BlockVariance::allowsStandIns(BasicBlock &from) const {
  const Fork &fork = forks.find(&from)->second;
  auto repeats = [&](Instruction &instruction) {
    return !instruction.isAtomic() && !MemoryAccess(instruction).isIn(kSharedSpace) &&
           !(operationOf(instruction) == GpuOperation::BlockIndex &&
             axesOf(&instruction) & axesOf(from.getTerminator()));
  };
  return fork.isGuard && fork.holdsLoop && isa<ReturnInst>(fork.meeting->front()) &&
         is_contained(successors(&from), fork.meeting) &&
         all_of(fork.blocks, [&](BasicBlock *block) {
           return !forks.contains(block) && all_of(*block, repeats);
         });
}

void BlockVariance::raise(const Value *value, Axes more) {
  Axes &known = axes[value];
  hasChanged |= (more & ~known) != 0;
  known |= more;
}

void BlockVariance::visit(Instruction &instruction) {
  Axes own = 0;
  for (const Value *operand : instruction.operand_values()) own |= axesOf(operand);
  if (operationOf(instruction) == GpuOperation::BlockIndex)
    own = merged & 1U << axisOf(instruction);
  if (instruction.isAtomic()) own = merged;
  raise(&instruction, own);
  MemoryAccess access(instruction);
  // Dynamic shared memory is a parameter, of which the runtime provides a copy for each block.
  if (access.isIn(kSharedSpace) && (access.writes || isa<Argument>(access.object())))
    raise(access.object(), isa<Argument>(access.object()) ? merged : own);
}

void BlockVariance::visit(Fork &fork, BasicBlock &from) {
  Axes own = axesOf(from.getTerminator());
  for (BasicBlock *block : fork.blocks)
    for (Instruction &instruction : *block) {
      own |= axesOf(&instruction);
      allowsMerging &= !isCollective(instruction);
    }
  for (Instruction *result : fork.results) own |= axesOf(result);
  fork.axes = own;
  for (Instruction *result : fork.results) raise(result, own);
  // Each pass through the fork must write an array of its own.
  for (BasicBlock *block : fork.blocks)
    for (Instruction &instruction : *block)
      if (MemoryAccess access(instruction); access.writes && access.isIn(kSharedSpace))
        raise(access.object(), own);
}

} // namespace cuport
