#include "translator/frontend/MeetAtOneBarrier.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport {
namespace {

/// What the macros of devicelib/kept.cl put at such a function's head.
constexpr StringLiteral kMark = "conditional-barriers";
constexpr unsigned kLocalAndGlobalFence = 3;

using Functions = SetVector<Function *>;

Functions callersOf(Function &barrier) {
  Functions callers;
  callers.insert(&barrier);
  for (size_t at = 0; at < callers.size(); ++at)
    for (User *call : callers[at]->users()) callers.insert(cast<Instruction>(call)->getFunction());
  return callers;
}

/// Inlines the calls of `callers`, and gives the barriers.
std::vector<CallBase *> exposeBarriers(Function &kernel, const Functions &callers) {
  std::vector<CallBase *> calls, barriers;
  for (Instruction &each : instructions(kernel))
    if (auto *call = dyn_cast<CallBase>(&each)) calls.push_back(call);
  for (size_t at = 0; at < calls.size(); ++at) {
    if (calls[at]->getCalledFunction() == callers.front()) {
      barriers.push_back(calls[at]);
    } else if (callers.contains(calls[at]->getCalledFunction())) {
      InlineFunctionInfo info;
      InlineFunction(*calls[at], info, false, nullptr, /*InsertLifetime=*/false);
      append_range(calls, info.InlinedCallSites);
    }
  }
  return barriers;
}

/// The blocks that start a phase. One starts each round of a loop with a barrier, since a jump into
/// a loop that can still go round by itself would crash PoCL.
SetVector<BasicBlock *> splitIntoPhases(Function &kernel, ArrayRef<CallBase *> barriers) {
  SetVector<BasicBlock *> starts;
  for (CallBase *barrier : barriers) {
    starts.insert(barrier->getParent()->splitBasicBlock(barrier));
    barrier->eraseFromParent();
  }
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  for (size_t at = 0; at < barriers.size(); ++at)
    for (Loop *loop = loops.getLoopFor(starts[at]); loop; loop = loop->getParentLoop())
      starts.insert(loop->getHeader());
  return starts;
}

void keepValuesInMemory(Function &kernel) {
  for (Instruction *each : to_vector(make_pointer_range(instructions(kernel))))
    if (!isa<AllocaInst>(each) && each->isUsedOutsideOfBlock(each->getParent()))
      DemoteRegToStack(*each);
  for (BasicBlock &block : kernel)
    while (auto *phi = dyn_cast<PHINode>(&block.front())) DemotePHIToStack(phi);
}

void rebuild(Function &kernel, const Functions &callers) {
  BasicBlock &entry = kernel.getEntryBlock();
  const std::vector<CallBase *> barriers = exposeBarriers(kernel, callers);
  BasicBlock *first = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  const SetVector<BasicBlock *> starts = splitIntoPhases(kernel, barriers);
  keepValuesInMemory(kernel);

  const auto newBlock = [&] { return BasicBlock::Create(kernel.getContext(), "", &kernel); };
  BasicBlock *meet = newBlock(), *dispatch = newBlock(), *end = newBlock();
  IRBuilder<> emit(entry.getTerminator());
  Value *phase = emit.CreateAlloca(emit.getInt32Ty(), nullptr, "phase");
  emit.CreateStore(emit.getInt32(0), phase, /*isVolatile=*/true);
  entry.getTerminator()->setSuccessor(0, dispatch);
  const auto leave = [&](BasicBlock &block, int next) {
    emit.SetInsertPoint(&block);
    emit.CreateStore(emit.getInt32(next), phase, /*isVolatile=*/true);
    emit.CreateBr(meet);
  };
  for (BasicBlock &block : kernel) {
    if (block.empty()) continue;
    block.back().setMetadata(LLVMContext::MD_loop, nullptr);
    if (!isa<ReturnInst>(block.back())) continue;
    block.back().eraseFromParent();
    leave(block, -1);
  }

  const auto current = [&] { return emit.CreateLoad(emit.getInt32Ty(), phase, true); };
  emit.SetInsertPoint(meet);
  emit.CreateCall(callers.front(), {emit.getInt32(kLocalAndGlobalFence)})
      ->setCallingConv(callers.front()->getCallingConv());
  emit.CreateCondBr(emit.CreateIsNeg(current()), end, dispatch);
  ReturnInst::Create(kernel.getContext(), end);
  emit.SetInsertPoint(dispatch);
  SwitchInst *jumps = emit.CreateSwitch(current(), first);
  for (auto [index, start] : enumerate(starts)) {
    jumps->addCase(emit.getInt32(index + 1), start->splitBasicBlock(start->begin()));
    start->back().eraseFromParent();
    leave(*start, static_cast<int>(index + 1));
  }
}

} // namespace

void meetAtOneBarrier(Module &module) {
  Function *barrier = module.getFunction("_Z7barrierj");
  const Functions callers = barrier ? callersOf(*barrier) : Functions();
  for (Function &function : module) {
    if (function.getSection() != kMark) continue;
    function.setSection("");
    if (function.getCallingConv() == CallingConv::SPIR_KERNEL && callers.contains(&function))
      rebuild(function, callers);
  }
}

} // namespace cuport
