#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/types/Expansions.h"
#include "translator/lower/types/ValueSplitter.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport {
namespace {

Term overflows(Emitter &emit, const BinaryOpIntrinsic &call, Term result) {
  Term left = emit(call.getLHS()), right = emit(call.getRHS());
  if (call.getBinaryOp() == Instruction::Mul) {
    Term expected = call.isSigned() ? result.signedShiftRight(result.bits() - 1) : result.like(0);
    return multiplyHigh(emit, left, right, call.isSigned()) != expected;
  }
  bool isSum = call.getBinaryOp() == Instruction::Add;
  if (!call.isSigned()) return isSum ? result < left : left < right;
  return ((left ^ result) & (isSum ? right ^ result : left ^ right)).isNegative();
}

Value *expandChecked(Emitter &emit, BinaryOpIntrinsic &call) {
  Term result = emit(call.getLHS()).apply(call.getBinaryOp(), call.getRHS());
  Term isWrong = overflows(emit, call, result);
  if (isa<WithOverflowInst>(call))
    return emit.CreateInsertValue(
        emit.CreateInsertValue(Constant::getNullValue(call.getType()), result, 0), isWrong, 1);
  if (!call.isSigned())
    return isWrong.choose(result.like(call.getBinaryOp() == Instruction::Add ? -1 : 0), result);
  Term bound =
      result.signedShiftRight(result.bits() - 1) ^ emit.getInt(APInt::getSignMask(result.bits()));
  return isWrong.choose(bound, result);
}

Term swapBytes(Term value) {
  Term swapped = value.like(0);
  for (unsigned shift = 0; shift < value.bits(); shift += 8)
    swapped = (swapped << 8) | ((value >> shift) & 0xFF);
  return swapped;
}

Term funnelShift(Term high, Term low, Term count, bool isLeft) {
  unsigned bits = high.bits();
  count =
      isPowerOf2_32(bits) ? count & (bits - 1) : count.apply(Instruction::URem, count.like(bits));
  Term rest = count.like(bits - 1) - count;
  return isLeft ? (high << count) | (low >> 1 >> rest) : (high << 1 << rest) | (low >> count);
}

Term magnitudeOf(Term value) { return value.isNegative().choose(value.like(0) - value, value); }

/// Long division, one bit a step, from the divisor's highest bit down.
Term divideWide(Emitter &emit, BinaryOperator &division) {
  Instruction::BinaryOps opcode = division.getOpcode();
  bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Term left = emit(division.getOperand(0)), right = emit(division.getOperand(1));
  Term dividend = isSigned ? magnitudeOf(left) : left,
       divisor = isSigned ? magnitudeOf(right) : right;
  auto zerosOf = [&](Term value) {
    return value.apply(Intrinsic::ctlz, emit.getFalse()).resize(32);
  };
  Term steps = (zerosOf(divisor) - zerosOf(dividend) + 1).max(0, true);
  Type *type = left.type();
  Term rest = emit.variable(type, "remainder"), quotient = emit.variable(type, "quotient");
  Term subtrahend = emit.variable(type, "subtrahend");
  rest.store(dividend);
  quotient.store(left.like(0));
  subtrahend.store(divisor << (steps.max(1) - 1).resize(left.bits()));
  emit.loop(
      steps, [](Term remaining) { return remaining != 0; },
      [&](Term remaining) {
        Term before = rest.load(type), term = subtrahend.load(type), fits = before >= term;
        rest.store(fits.choose(before - term, before));
        quotient.store((quotient.load(type) << 1) | fits.resize(left.bits()));
        subtrahend.store(term >> 1);
        return remaining - 1;
      });
  bool isQuotient = opcode == Instruction::UDiv || opcode == Instruction::SDiv;
  Term result = (isQuotient ? quotient : rest).load(type);
  if (isSigned)
    result = (isQuotient ? left ^ right : left).isNegative().choose(left.like(0) - result, result);
  return (right == 0).choose(left.like(-1), result);
}

Value *expandOddIntrinsic(Emitter &emit, IntrinsicInst &call) {
  auto argument = [&](unsigned index) { return emit(call.getArgOperand(index)); };
  if (auto *extreme = dyn_cast<MinMaxIntrinsic>(&call))
    return argument(0)
        .compare(extreme->getPredicate(), argument(1))
        .choose(argument(0), argument(1));
  switch (call.getIntrinsicID()) {
  case Intrinsic::abs: return magnitudeOf(argument(0));
  case Intrinsic::bswap: return swapBytes(argument(0));
  case Intrinsic::fshl: return funnelShift(argument(0), argument(1), argument(2), true);
  case Intrinsic::fshr: return funnelShift(argument(0), argument(1), argument(2), false);
  default: return nullptr;
  }
}

} // namespace

Value *expandIntegerOperation(Emitter &emit, Instruction &instruction) {
  Type *type = instruction.getType();
  if (instruction.isIntDivRem() && type->getIntegerBitWidth() > 64)
    return divideWide(emit, cast<BinaryOperator>(instruction));
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call) return nullptr;
  if (auto *checked = dyn_cast<BinaryOpIntrinsic>(call)) return expandChecked(emit, *checked);
  if (call->getIntrinsicID() == Intrinsic::bitreverse)
    return reverseBits(emit, emit(call->getArgOperand(0)));
  return isOddInteger(type) ? expandOddIntrinsic(emit, *call) : nullptr;
}

} // namespace cuport
