#include "translator/lower/PromoteLocals.h"

#include "translator/support/StandardPasses.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

/// Hints say nothing that printed C could keep, and lifetimes make values undefined.
void dropHints(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (isa<FreezeInst>(instruction) ||
        (call && (call->getIntrinsicID() == Intrinsic::expect ||
                  call->getIntrinsicID() == Intrinsic::expect_with_probability))) {
      instruction.replaceAllUsesWith(instruction.getOperand(0));
      instruction.eraseFromParent();
    } else if (call && call->isAssumeLikeIntrinsic() && call->use_empty() &&
               !isa<DbgInfoIntrinsic>(call)) {
      call->eraseFromParent();
    }
  }
}

} // namespace

void zeroUndefined(Function &function) {
  for (Instruction &instruction : instructions(function))
    for (Use &operand : instruction.operands())
      if (isa<UndefValue>(operand)) operand.set(Constant::getNullValue(operand->getType()));
}

void promoteLocalsIn(Function &function) {
  dropHints(function);
  runStandardPasses(function, "sroa<modify-cfg>");
  zeroUndefined(function);
  runStandardPasses(function, "instsimplify,simplifycfg<no-speculate-blocks>,instsimplify,adce");
  dropHints(function);
  zeroUndefined(function);
}

void promoteLocals(Module &module, PassContext &) {
  for (Function &function : module)
    if (!function.isDeclaration()) promoteLocalsIn(function);
}

} // namespace cuport
