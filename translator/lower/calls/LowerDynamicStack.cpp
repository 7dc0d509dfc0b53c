#include "translator/lower/calls/LowerDynamicStack.h"

#include "translator/lower/PromoteLocals.h"
#include "translator/lower/calls/StackSize.h"
#include "translator/lower/services/StatusRecords.h"
#include "translator/support/KeptSource.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

void allocateFrom(AllocaInst &stack, Value *used, AllocaInst &local) {
  Emitter emit(local);
  const uint64_t limit = stackBytesOf(emit.module());
  stack.setAlignment(std::max(stack.getAlign(), local.getAlign()));
  uint64_t unit = local.getDataLayout().getTypeAllocSize(local.getAllocatedType());
  uint64_t alignment = local.getAlign().value();
  Term start = (emit(used).load(emit.getInt64Ty()) + (alignment - 1)) & -alignment;
  Term end = start + emit(local.getArraySize()).resize(64).min(limit + 1) * unit;
  emit.ifThen(end > limit, [&] {
    emitFailure(emit, KernelError::IllegalAddress,
                "stack overflow: a thread has " + Twine(limit) + " bytes for alloca; " +
                    kHowToRaiseStack);
  });
  emit(used).store(end);
  replace(local, emit(&stack).offset(start));
}

void lowerIn(Function &kernel) {
  std::vector<AllocaInst *> locals = instructionsOf<AllocaInst>(kernel);
  erase_if(locals, [](AllocaInst *local) { return local->isStaticAlloca(); });
  std::vector<IntrinsicInst *> marks = instructionsOf<IntrinsicInst>(kernel);
  erase_if(marks, [](IntrinsicInst *call) {
    return !is_contained({Intrinsic::stacksave, Intrinsic::stackrestore}, call->getIntrinsicID());
  });
  if (locals.empty() && marks.empty()) return;

  Emitter start(kernel.front().front());
  AllocaInst *stack = start.CreateAlloca(
      ArrayType::get(start.getInt8Ty(), stackBytesOf(start.module())), nullptr, "stack");
  Term used = start.variable(start.getInt64Ty(), "stackUsed");
  start.moveTo(*kernel.front().getFirstNonPHIOrDbgOrAlloca());
  used.store(start.i64(0));
  for (AllocaInst *local : locals) allocateFrom(*stack, used, *local);
  for (IntrinsicInst *mark : marks) {
    Emitter emit(*mark);
    if (mark->getIntrinsicID() == Intrinsic::stacksave) {
      replace(*mark, emit(used).load(emit.getInt64Ty()).as(mark->getType()));
      continue;
    }
    emit(used).store(emit(mark->getArgOperand(0)).asInteger());
    replace(*mark);
  }
  promoteLocalsIn(kernel);
}

} // namespace

void lowerDynamicStack(Module &module, PassContext & /*context*/) {
  for (Function *kernel : bodiesOf(module)) lowerIn(*kernel);
}

} // namespace cuport
