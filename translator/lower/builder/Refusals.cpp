#include "translator/lower/builder/Refusals.h"

#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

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

Term refuseIfUsed(Emitter &emit, StringRef message, StringRef wayForward) {
  return emit.helper("refuse_if_used", emit.getInt64Ty(),
                     {emit.CreateGlobalString(message), emit.CreateGlobalString(wayForward)});
}

void reportRefusals(Module &module, PassContext &context) {
  // What is left of a use may be an assertion about the value that always holds.
  for (Function *kernel : kernelsOf(module))
    if (any_of(instructionsOf<CallInst>(*kernel),
               [](CallInst *call) { return helperNameOf(*call) == "refuse_if_used"; })) {
      runStandardPasses(*kernel, "correlated-propagation");
      promoteLocalsIn(*kernel);
    }
  for (Function *kernel : kernelsOf(module))
    for (CallInst *call : instructionsOf<CallInst>(*kernel)) {
      if (!helperNameOf(*call).starts_with("refuse")) continue;
      StringRef message;
      StringRef wayForward;
      getConstantStringInfo(call->getArgOperand(0), message);
      getConstantStringInfo(call->getArgOperand(1), wayForward);
      context.diagnostics.error(*call, message, wayForward);
      replace(*call, call->use_empty() ? nullptr : Constant::getNullValue(call->getType()));
    }
}

} // namespace cuport
