#include "translator/lower/fusion/Sums.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport::fusion {
namespace {

bool mayContract(const Value *value, unsigned opcode) {
  const auto *instruction = dyn_cast_or_null<Instruction>(value);
  return instruction && instruction->getOpcode() == opcode && instruction->hasAllowContract();
}

} // namespace

SignedValue withoutSign(Value *value) {
  SignedValue result{value};
  while (auto *negation = dyn_cast_or_null<UnaryOperator>(result.value))
    result = {negation->getOperand(0), !result.isNegated};
  return result;
}

bool isSum(const Value *value) {
  return mayContract(value, Instruction::FAdd) || mayContract(value, Instruction::FSub);
}

bool isProduct(const Value *value) { return mayContract(value, Instruction::FMul); }

std::array<SignedValue, 2> termsOf(const Instruction &sum) {
  std::array terms = {withoutSign(sum.getOperand(0)), withoutSign(sum.getOperand(1))};
  terms[1].isNegated ^= sum.getOpcode() == Instruction::FSub;
  return terms;
}

bool endsStretch(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return instruction.getOpcode() == Instruction::FDiv ||
         (call && call->getIntrinsicID() == Intrinsic::sqrt);
}

} // namespace cuport::fusion
