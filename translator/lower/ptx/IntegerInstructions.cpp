// Integer arithmetic, with and without carries.
#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/ptx/Operation.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace cuport::ptx {
namespace {

/// Finishes `add`, `sub` and `mad` in all their forms. `addc` and the like also take the flag in.
void finishSum(Operation &op, ValueType type, Term left, Term right, bool isDifference) {
  if (op.take("sat")) {
    if (!type.isSigned() || type.bits != 32) op.unsupported();
    left = left.resize(64, true), right = right.resize(64, true);
    return op.finish(saturateInteger(isDifference ? left - right : left + right, true, type));
  }
  // The hardware subtracts by adding the complement, so its flag is the opposite of a borrow.
  // That shows where a chain mixes additions and subtractions.
  Term result = isDifference ? left - right : left + right;
  Term wraps = isDifference ? left < right : result < left;
  if (op.opcode().ends_with("c")) {
    Term flag = op.registers.carry().load(op.emit.getInt1Ty());
    Term incoming = (isDifference ? ~flag : flag).resize(left.bits());
    wraps = wraps | (isDifference ? result < incoming : result + incoming < incoming);
    result = isDifference ? result - incoming : result + incoming;
  }
  if (op.take("cc")) op.registers.carry().store(isDifference ? ~wraps : wraps);
  op.finish(result);
}

void addOrSubtract(Operation &op) {
  if (op.opcode() == "add" && op.peekType() && op.peekType()->lanes == 2)
    return op.finishEachLane(op.takeType(), 2, [](ArrayRef<Term> in) { return in[0] + in[1]; });
  ValueType type = op.takeInteger();
  Term left = op.read(1, type);
  finishSum(op, type, left, op.read(2, type), op.opcode().starts_with("sub"));
}

Term product(Operation &op, ValueType type) {
  StringRef part = op.takeOneOf({"lo", "hi", "wide"});
  Term left = op.read(1, type);
  Term right = op.read(2, type);
  bool isSigned = type.isSigned();
  if (op.opcode().ends_with("24")) {
    if (type.bits != 32 || part == "wide") op.unsupported();
    left = low24Bits(left, isSigned), right = low24Bits(right, isSigned);
    if (part == "lo") return left * right;
    return ((left.resize(64, isSigned) * right.resize(64, isSigned)) >> 16).resize(32);
  }
  if (part == "lo") return left * right;
  if (part == "hi") return multiplyHigh(op.emit, left, right, isSigned);
  if (type.bits == 64) op.unsupported();
  return left.resize(2 * type.bits, isSigned) * right.resize(2 * type.bits, isSigned);
}

void multiply(Operation &op) { op.finish(product(op, op.takeInteger())); }

void multiplyAdd(Operation &op) {
  ValueType type = op.takeInteger();
  Term left = product(op, type);
  type = type.withBits(left.bits());
  // Measured on sm_90, `mad.hi.sat` wraps, whatever PTX's manual says.
  if (op.opcode() == "mad") op.take("sat");
  finishSum(op, type, left, op.read(3, type), false);
}

void sumOfDifference(Operation &op) {
  ValueType type = op.takeInteger();
  op.finishEachLane(type, 3, [&](ArrayRef<Term> in) {
    return absoluteDifference(in[0], in[1], type.isSigned()) + in[2];
  });
}

void divide(Operation &op) {
  ValueType type = op.takeInteger();
  Instruction::BinaryOps opcode = type.isSigned() ? Instruction::SRem : Instruction::URem;
  if (op.opcode() == "div") opcode = type.isSigned() ? Instruction::SDiv : Instruction::UDiv;
  op.finishEachLane(type, 2, [&](ArrayRef<Term> in) { return in[0].apply(opcode, in[1]); });
}

void negate(Operation &op) {
  Term value = op.read(1, op.takeInteger());
  Term negated = value.like(0) - value;
  op.finish(op.opcode() == "abs" ? value.max(negated, true) : negated);
}

void minOrMax(Operation &op) {
  ValueType type = op.takeType();
  bool isRectified = op.take("relu");
  op.finishEachLane(type, 2, [&](ArrayRef<Term> in) {
    Term result = op.opcode() == "min" ? in[0].min(in[1], type.isSigned())
                                       : in[0].max(in[1], type.isSigned());
    return isRectified ? result.max(0, true) : result;
  });
}

void dotProduct(Operation &op) {
  ValueType leftType = op.takeInteger(32);
  ValueType rightType = op.takeInteger(32);
  Term left = op.read(1, leftType);
  Term right = op.read(2, rightType);
  Term sum = op.read(3, kU32);
  unsigned width = op.opcode() == "dp4a" ? 8 : 16;
  if (width == 8 && leftType.isSigned() == rightType.isSigned())
    return op.finish(op.emit.helper(leftType.isSigned() ? "dot_signed_bytes" : "dot_bytes",
                                    sum.type(), {left, right, sum}));
  if (width == 16 && op.takeOneOf({"lo", "hi"}) == "hi") right = right >> 16;
  for (unsigned index = 0; index * width < 32; ++index) {
    Term factor = (left >> (index * width)).resize(width).resize(32, leftType.isSigned());
    sum = sum + factor * (right >> (index * 8)).resize(8).resize(32, rightType.isSigned());
  }
  op.finish(sum);
}

} // namespace

Term saturateInteger(Term value, bool isSigned, ValueType to) {
  uint64_t largest = to.isSigned() ? maxIntN(to.bits) : maxUIntN(to.bits);
  if (isSigned) value = value.max(to.isSigned() ? minIntN(to.bits) : 0, true);
  return value.min(largest, isSigned && to.isSigned()).resize(to.bits);
}

Handler integerHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Cases("add", "addc", "sub", "subc", addOrSubtract)
      .Cases("mul", "mul24", multiply)
      .Cases("mad", "madc", "mad24", multiplyAdd)
      .Case("sad", sumOfDifference)
      .Cases("div", "rem", divide)
      .Cases("abs", "neg", negate)
      .Cases("min", "max", minOrMax)
      .Cases("dp4a", "dp2a", dotProduct)
      .Default(nullptr);
}

} // namespace cuport::ptx
