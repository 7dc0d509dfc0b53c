// Logic, shifts and bit fields.
#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/ptx/Operation.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace cuport::ptx {
namespace {

/// PTX clamps a count at the width.
Term shiftLeft(Term value, Term count) {
  return (count < value.bits()).choose(value << count.resize(value.bits()), value.like(0));
}

Term shiftRight(Term value, Term count, bool isSigned) {
  if (isSigned) return value.signedShiftRight(count.min(value.bits() - 1).resize(value.bits()));
  return (count < value.bits()).choose(value >> count.resize(value.bits()), value.like(0));
}

Term lowBits(Term like, Term count) { return ~shiftLeft(like.like(-1), count); }

Term countLeadingZeros(Emitter &emit, Term value) {
  return emit.intrinsic(Intrinsic::ctlz, value.type(), {value, emit.getFalse()}).resize(32);
}

void logic(Operation &op) {
  ValueType type = op.takeInteger({1, 16, 32, 64});
  Term left = op.read(1, type);
  if (op.opcode() == "not") return op.finish(~left);
  if (op.opcode() == "cnot") return op.finish((left == 0).resize(type.bits));
  Term right = op.read(2, type);
  op.finish(op.opcode() == "and"  ? left & right
            : op.opcode() == "or" ? left | right
                                  : left ^ right);
}

/// The function of `inputs` whose truth table is `table`; the first input picks its half.
Term lookUp(Emitter &emit, uint64_t table, ArrayRef<Term> inputs) {
  if (inputs.empty()) return emit.i32(table & 1 ? ~0U : 0);
  unsigned half = 1U << (inputs.size() - 1);
  uint64_t all = maxUIntN(half), clear = table & all, set = (table >> half) & all;
  Term first = inputs.front();
  auto rest = [&](uint64_t part) { return lookUp(emit, part, inputs.drop_front()); };
  if (clear == set) return rest(clear);
  if (clear == 0) return first & rest(set);
  if (set == all) return first | rest(clear);
  return rest(clear) ^ (first & rest(clear ^ set));
}

void logicOfThree(Operation &op) {
  ValueType type = op.takeInteger(32);
  op.finishEachLane(type, 3,
                    [&](ArrayRef<Term> in) { return lookUp(op.emit, op.constant(4), in); });
}

void shift(Operation &op) {
  ValueType type = op.takeInteger();
  Term value = op.read(1, type);
  Term count = op.read(2, kU32);
  op.finish(op.opcode() == "shl" ? shiftLeft(value, count)
                                 : shiftRight(value, count, type.isSigned()));
}

void funnelShift(Operation &op) {
  ValueType type = op.takeInteger(32);
  bool isLeft = op.takeOneOf({"l", "r"}) == "l";
  bool isClamped = op.takeOneOf({"clamp", "wrap"}) == "clamp";
  op.finishEachLane(type, 3, [&](ArrayRef<Term> in) {
    Term shifted = op.emit.intrinsic(isLeft ? Intrinsic::fshl : Intrinsic::fshr, in[0].type(),
                                     {in[1], in[0], in[2]});
    return isClamped ? (in[2] < 32).choose(shifted, in[isLeft ? 0 : 1]) : shifted;
  });
}

void countBits(Operation &op) {
  Term value = op.read(1, op.takeInteger({32, 64}));
  if (op.opcode() == "clz") return op.finish(countLeadingZeros(op.emit, value));
  op.finish(op.emit.intrinsic(Intrinsic::ctpop, value.type(), {value}).resize(32));
}

void findHighestBit(Operation &op) {
  ValueType type = op.takeInteger({32, 64});
  Term value = op.read(1, type);
  if (type.isSigned()) value = value ^ value.signedShiftRight(type.bits - 1);
  Term zeros = countLeadingZeros(op.emit, value);
  op.finish(op.take("shiftamt") ? (value == 0).choose(op.emit.i32(~0U), zeros)
                                : op.emit.i32(type.bits - 1) - zeros);
}

void reverse(Operation &op) {
  op.finish(reverseBits(op.emit, op.read(1, op.takeInteger({32, 64}))));
}

/// The field's highest bit is copied upwards if `isSigned`.
Term extendField(Term field, Term length, bool isSigned) {
  Term mask = lowBits(field, length);
  if (!isSigned) return field & mask;
  Term sign = mask ^ (mask >> 1);
  return ((field & mask) ^ sign) - sign;
}

/// Measured on sm_90, only the 32-bit instructions ignore all but the low byte.
Term fieldBound(Operation &op, unsigned index, ValueType type) {
  return type.bits == 32 ? op.read(index, kU32) & 0xFF : op.read(index, kU32);
}

void extractField(Operation &op) {
  ValueType type = op.takeInteger({32, 64});
  Term value = op.read(1, type);
  Term field = shiftRight(value, fieldBound(op, 2, type), type.isSigned());
  op.finish(extendField(field, fieldBound(op, 3, type), type.isSigned()));
}

void insertField(Operation &op) {
  ValueType type = op.takeInteger({32, 64});
  Term field = op.read(1, type);
  Term base = op.read(2, type);
  Term position = fieldBound(op, 3, type);
  Term mask = shiftLeft(lowBits(field, fieldBound(op, 4, type)), position);
  Term kept = base & ~mask;
  op.finish(kept | (shiftLeft(field, position) & mask));
}

void maskOrExtend(Operation &op) {
  ValueType type = op.takeInteger(32);
  uint32_t kept = op.takeOneOf({"clamp", "wrap"}) == "wrap" ? 31 : ~0U;
  Term first = op.read(1, type);
  Term length = op.read(2, kU32) & kept;
  if (op.opcode() == "szext") return op.finish(extendField(first, length, type.isSigned()));
  Term ones = lowBits(first, length);
  op.finish(shiftLeft(ones, first & kept));
}

void permute(Operation &op) {
  // For each mode, the selectors that the values 0 to 3 stand for.
  constexpr std::pair<StringLiteral, uint64_t> kModes[] = {
      {"f4e", 0x6543'5432'4321'3210}, {"b4e", 0x0123'7012'6701'5670},
      {"rc8", 0x3333'2222'1111'0000}, {"ecl", 0x3333'3222'3211'3210},
      {"ecr", 0x3210'2210'1110'0000}, {"rc16", 0x3232'1010'3232'1010}};
  op.finishEachLane(op.takeInteger(32), 3, [&](ArrayRef<Term> in) {
    Term selector = in[2];
    for (auto [name, selectors] : kModes)
      if (op.take(name))
        selector = (op.emit.i64(selectors) >> ((in[2] & 3) * 16).resize(64)).resize(32);
    return permuteBytes(op.emit, in[0], in[1], selector);
  });
}

void findNth(Operation &op) {
  op.finishEachLane(op.takeInteger(32), 3,
                    [&](ArrayRef<Term> in) { return findNthSetBit(op.emit, in[0], in[1], in[2]); });
}

} // namespace

Handler bitHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Cases("and", "or", "xor", "not", "cnot", logic)
      .Case("lop3", logicOfThree)
      .Cases("shl", "shr", shift)
      .Case("shf", funnelShift)
      .Cases("popc", "clz", countBits)
      .Case("bfind", findHighestBit)
      .Case("brev", reverse)
      .Case("bfe", extractField)
      .Case("bfi", insertField)
      .Cases("bmsk", "szext", maskOrExtend)
      .Case("prmt", permute)
      .Case("fns", findNth)
      .Default(nullptr);
}

} // namespace cuport::ptx
