#include "translator/frontend/FloatCasts.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

/// What stands for `cast`; null if it stays.
Value *settled(IntrinsicInst &cast, bool isDevice) {
  IRBuilder<> emit(&cast);
  Value *real = cast.getArgOperand(0);
  Type *type = cast.getType();
  const bool isOrdinary = (real->getType()->isFloatTy() || real->getType()->isDoubleTy()) &&
                          is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
  // GCC saturates only what it folds.
  if (isDevice ? !isOrdinary : !isa<Constant>(real))
    return cast.getIntrinsicID() == Intrinsic::fptosi_sat ? emit.CreateFPToSI(real, type)
                                                          : emit.CreateFPToUI(real, type);
  if (!isDevice || type->getIntegerBitWidth() >= 32) return nullptr;
  // A GPU saturates to an int, and takes its low bits.
  return emit.CreateTrunc(emit.CreateIntrinsic(emit.getInt32Ty(), cast.getIntrinsicID(), {real}),
                          type);
}

} // namespace

void settleFloatCasts(Module &module, bool isDevice) {
  for (Function &function : module) {
    if (!is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, function.getIntrinsicID()))
      continue;
    for (User *user : make_early_inc_range(function.users())) {
      auto *call = cast<IntrinsicInst>(user);
      if (Value *replacement = settled(*call, isDevice)) {
        call->replaceAllUsesWith(replacement);
        if (isa<Instruction>(replacement)) replacement->takeName(call);
        call->eraseFromParent();
      }
    }
  }
}

} // namespace cuport
