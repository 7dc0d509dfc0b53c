#include "translator/lower/PromoteLocals.h"

#include "translator/lower/fusion/DeclarationOrder.h"
#include "translator/support/KeptSource.h"
#include "translator/support/StandardPasses.h"

#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport {
namespace {

/// What a hint, or a question to the optimiser, comes to. Null for anything else.
Value *valueOfHint(IntrinsicInst &call) {
  switch (call.getIntrinsicID()) {
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::annotation:
  case Intrinsic::ptr_annotation: return call.getOperand(0);
  case Intrinsic::is_constant:
    return ConstantInt::getBool(call.getType(), isa<ConstantData>(call.getOperand(0)));
  case Intrinsic::objectsize:
    return lowerObjectSizeCall(&call, call.getDataLayout(), nullptr, /*MustSucceed=*/true);
  default: return nullptr;
  }
}

/// Hints say nothing that printed C could keep, and lifetimes make values undefined.
void dropHints(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    Value *value = call ? valueOfHint(*call) : nullptr;
    if (isa<FreezeInst>(instruction)) value = instruction.getOperand(0);
    if (value) {
      instruction.replaceAllUsesWith(value);
      instruction.eraseFromParent();
    } else if (call && call->use_empty() && !isa<DbgInfoIntrinsic>(call) &&
               (call->isAssumeLikeIntrinsic() || call->getIntrinsicID() == Intrinsic::prefetch)) {
      call->eraseFromParent();
    }
  }
}

/// Removes what constants rule out, and leaves the other branches as they are.
void foldConstants(Function &function) {
  do runStandardPasses(function, "instsimplify");
  while (removeUnreachableBlocks(function));
  runStandardPasses(function, "adce");
}

} // namespace

void zeroUndefined(Function &function) {
  for (Instruction &instruction : instructions(function))
    for (Use &operand : instruction.operands())
      if (isa<UndefValue>(operand)) operand.set(Constant::getNullValue(operand->getType()));
}

void promoteLocalsIn(Function &function) {
  dropHints(function);
  const fusion::DeclarationOrder order(function);
  runStandardPasses(function, "sroa<modify-cfg>");
  order.restore();
  zeroUndefined(function);
  if (keepsShape(function))
    foldConstants(function);
  else
    runStandardPasses(function, "instsimplify,simplifycfg<no-speculate-blocks>,instsimplify,adce");
  dropHints(function);
  zeroUndefined(function);
}

void promoteLocals(Module &module, PassContext &) {
  for (Function &function : module)
    if (!function.isDeclaration()) promoteLocalsIn(function);
}

} // namespace cuport
