#include "translator/frontend/FoldLongLogarithms.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>

#include <cfloat>
#include <cmath>
#include <cstring>

using namespace llvm;

namespace cuport {
namespace {

/// Null unless `call` is such a logarithm, of a number that sets no `errno`.
Constant *resultOf(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  if (!callee || callee->getName() != "logl" || call.arg_size() != 1) return nullptr;
  const auto *operand = dyn_cast<ConstantFP>(call.getArgOperand(0));
  if (!operand || operand->isNegative() || !operand->getValue().isNormal() ||
      operand->getType()->getFPMantissaWidth() != LDBL_MANT_DIG)
    return nullptr;
  const APInt bits = operand->getValue().bitcastToAPInt();
  long double number = 0;
  std::memcpy(&number, bits.getRawData(), bits.getBitWidth() / 8);
  number = std::log(number);
  std::array<uint64_t, 2> words{};
  std::memcpy(words.data(), &number, bits.getBitWidth() / 8);
  return ConstantFP::get(call.getType(), APFloat(operand->getValue().getSemantics(),
                                                 APInt(bits.getBitWidth(), words)));
}

struct Folder : PassInfoMixin<Folder> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    bool hasFolded = false;
    for (Instruction &each : make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<CallInst>(&each);
      if (Constant *result = call ? resultOf(*call) : nullptr) {
        call->replaceAllUsesWith(result);
        call->eraseFromParent();
        hasFolded = true;
      }
    }
    return hasFolded ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

} // namespace

void foldLongLogarithms(PassBuilder &passes) {
  passes.registerPeepholeEPCallback(
      [](FunctionPassManager &list, OptimizationLevel) { list.addPass(Folder()); });
}

} // namespace cuport
