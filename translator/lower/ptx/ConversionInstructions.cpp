// `mov` and `cvt`.
#include "translator/lower/pointers/SharedWindow.h"
#include "translator/lower/ptx/Operation.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace cuport::ptx {
namespace {

/// `mov.b64 {low, high}, whole` and its reverse.
void moveParts(Operation &op, ValueType type, unsigned vectorIndex) {
  const std::vector<Operand> &parts = op.operand(vectorIndex).elements;
  if (type.kind != ValueType::Kind::Bits || !is_contained({1U, 2U, 4U}, parts.size()) ||
      type.bits < 8 * parts.size())
    op.unsupported();
  ValueType partType = type.withBits(type.bits / parts.size());
  Term whole = vectorIndex == 0 ? op.read(1, type) : op.emit.i32(0).resize(type.bits);
  for (auto [index, part] : enumerate(parts)) {
    size_t shift = index * partType.bits;
    if (vectorIndex == 0)
      op.registers.write(part, (whole >> shift).resize(partType.bits));
    else
      whole = (op.registers.read(part, partType).resize(type.bits) << shift) | whole;
  }
  if (vectorIndex == 1) op.finish(whole);
}

void move(Operation &op) {
  ValueType type = op.takeType();
  if (StringRef vector = op.takeAny({"v2", "v4"}); !vector.empty()) {
    SmallVector<Term> values;
    for (const Operand &source : op.elementsOf(1, vector[1] - '0'))
      values.push_back(op.registers.read(source, type));
    for (auto [target, value] : zip(op.elementsOf(0, values.size()), values))
      op.registers.write(target, value);
    return;
  }
  for (unsigned index : {0, 1})
    if (op.operand(index).kind == Operand::Kind::Vector) return moveParts(op, type, index);
  if (op.operand(1).kind == Operand::Kind::Name && !type.isFloat())
    if (Term source = op.registers.readUntyped(op.operand(1)); isPointerInto(*source, kSharedSpace))
      return op.finish((sharedOffsetOf(op.emit, source) + op.operand(1).number).resize(type.bits));
  op.finish(op.read(1, type));
}

Term roundToWhole(Emitter &emit, Term value, Rounding rounding) {
  constexpr Intrinsic::ID kFunctions[] = {Intrinsic::rint, Intrinsic::trunc, Intrinsic::ceil,
                                          Intrinsic::floor};
  return emit.intrinsic(kFunctions[static_cast<unsigned>(rounding)], value.type(), {value});
}

Term widenToFloat(Emitter &emit, Term value) {
  return value.bits() < 32 ? emit(emit.CreateFPExt(value, emit.getFloatTy())) : value;
}

/// The nearest value is at most one step from the one that another mode asks for.
Term narrow(Emitter &emit, Term exact, Type *type, Rounding rounding) {
  Term nearest = emit(emit.CreateFPTrunc(exact, type));
  if (rounding == Rounding::Nearest) return nearest;
  auto magnitude = [&](Value *value) {
    return emit.intrinsic(Intrinsic::fabs, exact.type(), {value});
  };
  Term wanted = magnitude(exact);
  Term got = magnitude(emit.CreateFPExt(nearest, exact.type()));
  Term bits = nearest.asInteger();
  Term isAway = rounding == Rounding::Down ? bits.isNegative()
                : rounding == Rounding::Up ? ~bits.isNegative()
                                           : emit(emit.getFalse());
  Term larger = bits + got.compare(CmpInst::FCMP_OLT, wanted).resize(bits.bits());
  return isAway.choose(larger, bits - got.compare(CmpInst::FCMP_OGT, wanted).resize(bits.bits()))
      .as(type);
}

Term floatToFloat(Operation &op, Term value, Type *type, Rounding rounding) {
  if (std::optional<Rounding> whole = op.takeRounding("i"))
    value = roundToWhole(op.emit, value, *whole);
  if (value.type() == type) return value;
  value = widenToFloat(op.emit, value);
  if (value.bits() <= type->getScalarSizeInBits()) return op.emit(op.emit.CreateFPExt(value, type));
  return narrow(op.emit, value, type, rounding);
}

Term integerToFloat(Emitter &emit, Term value, bool isSigned, Type *type, Rounding rounding) {
  if (rounding == Rounding::Nearest)
    return emit(emit.CreateCast(isSigned ? Instruction::SIToFP : Instruction::UIToFP, value, type));
  // Two roundings in the same direction equal one.
  Term real = callRounded(emit, isSigned ? "from_signed" : "from_unsigned",
                          type->isDoubleTy() ? type : emit.getFloatTy(), rounding,
                          value.resize(64, isSigned));
  return real.type() == type ? real : narrow(emit, real, type, rounding);
}

Term floatToInteger(Operation &op, Term value, ValueType type) {
  std::optional<Rounding> rounding = op.takeRounding("i");
  if (!rounding) op.unsupported();
  op.take("sat");
  Term whole = roundToWhole(op.emit, widenToFloat(op.emit, value), *rounding);
  Term result = op.emit.intrinsic(type.isSigned() ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                  op.emit.getIntNTy(std::max(type.bits, 32U)), {whole});
  if (type.bits < 32)
    result = saturateInteger(result.resize(64, type.isSigned()), type.isSigned(), type);
  // Where either side has 64 bits, NaN gives the sign bit alone.
  if (value.bits() < 64 && type.bits < 64) return result;
  return whole.compare(CmpInst::FCMP_UNO, whole).choose(result.like(minIntN(type.bits)), result);
}

/// TensorFloat-32 is a float whose low 13 bits are unused.
void convertToTensorFloat(Operation &op) {
  StringRef mode = op.takeOneOf({"rna", "rn", "rz"});
  op.takeOneOf({"f32"});
  Term bits = op.read(1, kU32);
  Term rounded = bits;
  if (mode != "rz") rounded = mode == "rna" ? bits + 0x1000 : bits + 0xFFF + ((bits >> 13) & 1);
  Term isFinite = (bits & 0x7FFFFFFF) < 0x7F800000;
  op.finish(isFinite.choose(rounded, bits) & ~0x1FFF);
}

void convertAndPack(Operation &op) {
  op.takeOneOf({"sat"});
  ValueType type = op.takeInteger({8, 16});
  op.takeOneOf({"s32"});
  Term result = op.emit.i32(0);
  if (type.bits == 8) result = op.read(3, op.takeInteger(32));
  for (unsigned index : {1, 2}) {
    Term part = saturateInteger(op.read(index, kS32).resize(64, true), true, type).resize(32);
    result = (result << type.bits) | part;
  }
  op.finish(result);
}

void convert(Operation &op) {
  if (op.take("tf32")) return convertToTensorFloat(op);
  if (op.take("pack")) return convertAndPack(op);
  Emitter &emit = op.emit;
  ValueType to = op.takeType();
  ValueType from = op.takeType();
  if (from.lanes > 1 || from.bits == 1 || to.bits == 1 || (to.lanes > 1 && !to.isFloat()))
    op.unsupported();
  bool flushes = op.take("ftz");
  auto flushed = [&](Term value) {
    return flushes && value.type()->isFloatTy() ? flushDenormal(emit, value) : value;
  };
  if (!to.isFloat()) {
    Term value = flushed(op.read(1, from));
    if (from.isFloat())
      value = floatToInteger(op, value, to);
    else if (op.take("sat"))
      value = saturateInteger(value.resize(64, from.isSigned()), from.isSigned(), to);
    return op.finish(value.resize(to.bits, from.isSigned()), to.isSigned());
  }

  Rounding rounding = op.takeRounding().value_or(Rounding::Nearest);
  bool saturates = op.take("sat");
  bool rectifies = op.take("relu");
  Type *type = to.lane().in(emit.getContext());
  auto convertOne = [&](unsigned index) {
    Term value = flushed(op.read(index, from));
    value = flushed(from.isFloat() ? floatToFloat(op, value, type, rounding)
                                   : integerToFloat(emit, value, from.isSigned(), type, rounding));
    if (rectifies)
      value = value.compare(CmpInst::FCMP_OLE, value.like(0)).choose(value.like(0), value);
    return saturates ? saturateFloat(value) : value;
  };
  if (to.lanes == 1) return op.finish(convertOne(1));
  Term high = convertOne(1).asInteger().resize(32) << 16;
  op.finish(high | convertOne(2).asInteger().resize(32));
}

} // namespace

Handler conversionHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode).Case("mov", move).Case("cvt", convert).Default(nullptr);
}

} // namespace cuport::ptx
