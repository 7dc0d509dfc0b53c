#include "translator/lower/builder/Refusals.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {

void refuse(Instruction &instruction, const Twine &message, const Twine &wayForward) {
  Emitter emit(instruction);
  emit.service("refuse", emit.getVoidTy(),
               {emit.CreateGlobalString(message.str()), emit.CreateGlobalString(wayForward.str())});
  Type *type = instruction.getType();
  replace(instruction, type->isVoidTy() ? nullptr : Constant::getNullValue(type));
}

void reportRefusals(Module &module, PassContext &context) {
  for (Function *kernel : kernelsOf(module))
    for (CallInst *call : instructionsOf<CallInst>(*kernel)) {
      if (helperNameOf(*call) != "refuse") continue;
      StringRef message;
      StringRef wayForward;
      getConstantStringInfo(call->getArgOperand(0), message);
      getConstantStringInfo(call->getArgOperand(1), wayForward);
      context.diagnostics.error(*call, message, wayForward);
      call->eraseFromParent();
    }
}

} // namespace cuport
