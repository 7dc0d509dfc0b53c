#include "translator/analyze/KernelFacts.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/support/HelperCalls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport {
namespace {

/// A compare-and-swap that expects what the word last held: it fails only if others get ahead.
bool isRetry(const AtomicCmpXchgInst &swap) {
  SmallSetVector<const Value *, 8> sources;
  sources.insert(swap.getCompareOperand());
  for (size_t i = 0; i < sources.size(); ++i) {
    const Value *source = sources[i];
    if (isa<PHINode, BitCastInst, ExtractValueInst>(source))
      sources.insert(cast<User>(source)->value_op_begin(), cast<User>(source)->value_op_end());
    else if (source != &swap && !isa<LoadInst>(source))
      return false;
  }
  return sources.contains(&swap);
}

/// Whether repeating `instruction` may give the same result until another thread acts.
bool mayPoll(const Instruction &instruction, bool isFenced) {
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) return !isRetry(*swap);
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    const auto *step = dyn_cast<ConstantInt>(update->getValOperand());
    return update->getOperation() != AtomicRMWInst::Add || !step || step->isZero() || isFenced;
  }
  return isa<LoadInst>(instruction) && (isSignal(instruction) || isFenced);
}

bool isWaiting(const Loop &loop, const LoopInfo &loops) {
  SmallSetVector<const Value *, 16> inputs;
  bool isFenced = false;
  for (const BasicBlock *block : loop.blocks()) {
    if (loop.isLoopExiting(block)) inputs.insert(block->getTerminator());
    for (const Instruction &instruction : *block) isFenced |= isa<FenceInst>(instruction);
  }
  bool dependsOnFlow = false;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto *input = dyn_cast<Instruction>(inputs[i]);
    if (!input || !loop.contains(input)) continue;
    if (mayPoll(*input, isFenced)) return true;
    inputs.insert(input->value_op_begin(), input->value_op_end());
    // A flag that a branch sets, or an exit under a branch, may depend on any test in the loop.
    bool isChosen = isa<PHINode>(input)
                        ? input->getParent() != loop.getHeader() || input->getNumOperands() > 2
                        : input->isTerminator() && input->getParent() != loop.getHeader();
    if (!isChosen || std::exchange(dependsOnFlow, true)) continue;
    for (const BasicBlock *block : loop.blocks())
      if (loops.getLoopFor(block) == &loop) inputs.insert(block->getTerminator());
  }
  return false;
}

bool isStoredPointerUse(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return store->getValueOperand()->getType()->isPointerTy();
  return instruction.getType()->isPointerTy() &&
         isa<LoadInst, IntToPtrInst, AtomicRMWInst, ExtractValueInst>(instruction);
}

void addInstruction(KernelFacts &facts, const Instruction &instruction) {
  GpuOperation operation = operationOf(instruction);
  facts.hasBarriers |= isBarrier(operation);
  facts.hasGridBarriers |= operation == GpuOperation::GridBarrier;
  facts.hasWarpOperations |= isWarpOperation(operation);
  facts.readsLane |= operation == GpuOperation::LaneIndex;
  if (operation == GpuOperation::ThreadIndex) facts.readsThreadIndex[axisOf(instruction)] = true;
  facts.hasSignals |= isSignal(instruction);
  facts.hasVolatileStores |=
      isa<StoreInst>(instruction) && instruction.isVolatile() && isSignal(instruction);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    facts.hasWideAtomics |=
        instruction.getDataLayout().getTypeStoreSize(instruction.getOperand(1)->getType()) == 8;
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  facts.dividesFloats |=
      instruction.getType()->isFloatTy() && (instruction.getOpcode() == Instruction::FDiv ||
                                             (call && call->getIntrinsicID() == Intrinsic::sqrt));
  facts.usesStoredPointers |= isStoredPointerUse(instruction);
}

} // namespace

bool hasBarrier(const Loop &loop) {
  return any_of(loop.blocks(), [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &each) { return isBarrier(operationOf(each)); });
  });
}

std::vector<Loop *> waitingLoopsOf(const LoopInfo &loops) {
  std::vector<Loop *> waiting;
  for (Loop *loop : loops.getLoopsInPreorder())
    if (isWaiting(*loop, loops)) waiting.push_back(loop);
  return waiting;
}

KernelFacts factsOf(Function &kernel) {
  KernelFacts facts;
  SetVector<GlobalVariable *> shared;
  for (Instruction &instruction : instructions(kernel)) {
    addInstruction(facts, instruction);
    SmallVector<Value *> operands(instruction.operand_values());
    while (!operands.empty()) {
      Value *operand = operands.pop_back_val();
      if (auto *variable = dyn_cast<GlobalVariable>(operand)) shared.insert(variable);
      if (auto *expression = dyn_cast<ConstantExpr>(operand))
        append_range(operands, expression->operand_values());
    }
  }
  const DataLayout &layout = kernel.getDataLayout();
  for (GlobalVariable *variable : shared) {
    facts.sharedVariables.push_back(variable);
    facts.sharedBytes = alignTo(facts.sharedBytes, layout.getPreferredAlign(variable)) +
                        layout.getTypeAllocSize(variable->getValueType());
  }
  if (facts.hasSignals) {
    DominatorTree dominators(kernel);
    LoopInfo loops(dominators);
    facts.hasWaitingLoops = !waitingLoopsOf(loops).empty();
  }
  return facts;
}

} // namespace cuport
