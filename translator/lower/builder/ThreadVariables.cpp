#include "translator/lower/builder/ThreadVariables.h"

#include "translator/lower/PromoteLocals.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr StringLiteral kMark = "cuport-thread-variable";

} // namespace

Constant *createThreadVariable(Module &module, Type *type, const Twine &name) {
  auto *variable = new GlobalVariable(module, type, false, GlobalValue::InternalLinkage,
                                      UndefValue::get(type), name);
  variable->addAttribute(kMark);
  return variable;
}

void localizeThreadVariables(Module &module) {
  SetVector<Function *> changed;
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    if (!variable.hasAttribute(kMark)) continue;
    convertUsersOfConstantsToInstructions({&variable});
    DenseMap<Function *, Value *> locals;
    for (Use &use : make_early_inc_range(variable.uses())) {
      Function *function = cast<Instruction>(use.getUser())->getFunction();
      Value *&local = locals[function];
      if (!local)
        local = new AllocaInst(variable.getValueType(), 0, nullptr,
                               variable.getPointerAlignment(module.getDataLayout()),
                               variable.getName().split('.').first, function->front().begin());
      use.set(local);
      changed.insert(function);
    }
    variable.eraseFromParent();
  }
  for (Function *function : changed) promoteLocalsIn(*function);
}

} // namespace cuport
