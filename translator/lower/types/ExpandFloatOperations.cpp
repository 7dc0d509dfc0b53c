#include "translator/devicelib/DeviceLibrary.h"
#include "translator/lower/types/Expansions.h"
#include "translator/lower/types/ValueSplitter.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport {
namespace {

/// The device library's function of that name in C, if it has one.
Value *callLibrary(Emitter &emit, StringRef name, Type *result, ArrayRef<Value *> arguments) {
  Type *real = arguments.front()->getType();
  if (!real->isFloatTy() && !real->isDoubleTy()) return nullptr;
  std::string helper = name.str() + (real->isFloatTy() ? "_f32" : "_f64");
  return isHelper(helper) ? static_cast<Value *>(emit.helper(helper, result, arguments)) : nullptr;
}

Term isInClasses(Emitter &emit, Term value, FPClassTest classes) {
  const fltSemantics &format = value.type()->getFltSemantics();
  auto bitsOf = [](const APFloat &number) { return number.bitcastToAPInt().getZExtValue(); };
  uint64_t normal = bitsOf(APFloat::getSmallestNormalized(format));
  uint64_t infinity = bitsOf(APFloat::getInf(format)), quiet = bitsOf(APFloat::getQNaN(format));
  // Each class is a range of magnitudes.
  const std::tuple<FPClassTest, uint64_t, uint64_t> ranges[] = {
      {fcZero, 0, 1},
      {fcSubnormal, 1, normal},
      {fcNormal, normal, infinity},
      {fcInf, infinity, infinity + 1},
      {fcSNan, infinity + 1, quiet},
      {fcQNan, quiet, uint64_t{1} << (value.bits() - 1)}};
  Term bits = value.asInteger(), magnitude = bits & maxIntN(value.bits());
  Term result = emit(emit.getFalse());
  for (auto [both, first, end] : ranges) {
    FPClassTest wanted = classes & both;
    if (!wanted) continue;
    Term isInside = magnitude - first < end - first;
    if (wanted != both)
      isInside = isInside & (wanted & fcNegative ? bits.isNegative() : ~bits.isNegative());
    result = isInside | result;
  }
  return result;
}

Term extremeOrNan(Term left, Term right, bool isMin) {
  Term first = left.asInteger(), second = right.asInteger();
  Term result = left.compare(CmpInst::FCMP_OEQ, right)
                    .choose((isMin ? first | second : first & second).as(left.type()),
                            left.apply(isMin ? Intrinsic::minnum : Intrinsic::maxnum, right));
  return left.compare(CmpInst::FCMP_UNO, right)
      .choose(left.apply(Instruction::FAdd, right), result);
}

Value *splitExponent(Emitter &emit, Term value, Type *pair) {
  Term exponent = emit(callLibrary(emit, "ilogb", emit.getInt32Ty(), {value})) + 1;
  exponent = isInClasses(emit, value, fcNormal | fcSubnormal).choose(exponent, emit.i32(0));
  Value *fraction = callLibrary(emit, "ldexp", value.type(), {value, emit.i32(0) - exponent});
  return emit.CreateInsertValue(emit.CreateInsertValue(Constant::getNullValue(pair), fraction, 0),
                                exponent, 1);
}

Value *expandIntrinsic(Emitter &emit, IntrinsicInst &call) {
  Type *type = call.getType();
  SmallVector<Value *> arguments(call.args());
  Term first = emit(arguments.front());
  auto unary = [&](Intrinsic::ID id) { return emit.intrinsic(id, first.type(), {first}); };
  switch (call.getIntrinsicID()) {
  case Intrinsic::fmuladd: return emit.intrinsic(Intrinsic::fma, type, arguments);
  case Intrinsic::canonicalize:
  case Intrinsic::arithmetic_fence: return first;
  case Intrinsic::nearbyint:
  case Intrinsic::roundeven: return unary(Intrinsic::rint);
  case Intrinsic::lrint:
  case Intrinsic::llrint: return emit.CreateFPToSI(unary(Intrinsic::rint), type);
  case Intrinsic::lround:
  case Intrinsic::llround: return emit.CreateFPToSI(unary(Intrinsic::round), type);
  case Intrinsic::minimum: return extremeOrNan(first, emit(arguments[1]), true);
  case Intrinsic::maximum: return extremeOrNan(first, emit(arguments[1]), false);
  case Intrinsic::is_fpclass:
    return isInClasses(emit, first,
                       static_cast<FPClassTest>(cast<ConstantInt>(arguments[1])->getZExtValue()));
  case Intrinsic::powi:
    return callLibrary(emit, "pow", type, {first, emit.CreateSIToFP(arguments[1], type)});
  case Intrinsic::frexp: return first.bits() < 32 ? nullptr : splitExponent(emit, first, type);
  default:
    // `llvm.sin` is C's `sin`, and so on.
    if (isCanonical(call.getIntrinsicID())) return nullptr;
    return callLibrary(emit, Intrinsic::getBaseName(call.getIntrinsicID()).split('.').second, type,
                       arguments);
  }
}

/// The highest 64 bits decide, with the lowest of them set if any further one is.
Term fromOddInteger(Emitter &emit, Term value, bool isSigned, Type *type) {
  if (value.bits() < 64) {
    value = value.resize(64, isSigned);
    return emit(isSigned ? emit.CreateSIToFP(value, type) : emit.CreateUIToFP(value, type));
  }
  Term isNegative = isSigned ? value.isNegative() : emit(emit.getFalse());
  Term magnitude = isNegative.choose(value.like(0) - value, value);
  Term zeros = magnitude.apply(Intrinsic::ctlz, emit.getFalse()).resize(32);
  Term dropped = (emit.i32(value.bits() - 64) - zeros).max(0, true);
  Term kept = magnitude >> dropped.resize(value.bits());
  Term isInexact = (kept << dropped.resize(value.bits())) != magnitude;
  Term real = emit(emit.CreateUIToFP(kept.resize(64) | isInexact.resize(64), type));
  real = emit(callLibrary(emit, "ldexp", type, {real, dropped}));
  return isNegative.choose(emit.CreateFNeg(real), real);
}

/// Saturates, as the casts to the narrower types do.
Term toOddInteger(Emitter &emit, Term real, bool isSigned, Type *type) {
  unsigned bits = type->getIntegerBitWidth();
  if (bits < 64)
    return emit(isSigned ? emit.CreateFPToSI(real, emit.getInt64Ty())
                         : emit.CreateFPToUI(real, emit.getInt64Ty()))
        .resize(bits);
  Term magnitude = emit.intrinsic(Intrinsic::fabs, real.type(), {real});
  Term exponent = emit(callLibrary(emit, "ilogb", emit.getInt32Ty(), {magnitude})).max(63, true);
  Term scaled = emit(callLibrary(emit, "ldexp", real.type(), {magnitude, emit.i32(63) - exponent}));
  Term whole = emit(emit.CreateFPToUI(scaled, emit.getInt64Ty())).resize(bits)
               << (exponent - 63).resize(bits);
  Term isNegative = real.compare(CmpInst::FCMP_OLT, real.like(0));
  Term largest =
      emit(emit.getInt(isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)));
  Term fits = exponent < bits - isSigned;
  Term negative = isSigned ? fits.choose(whole.like(0) - whole, ~largest) : whole.like(0);
  return isNegative.choose(negative, fits.choose(whole, largest));
}

} // namespace

Value *expandFloatOperation(Emitter &emit, Instruction &instruction) {
  if (instruction.getNumOperands() == 0) return nullptr;
  Type *type = instruction.getType();
  Term first = emit(instruction.getOperand(0));
  if (isa<SIToFPInst, UIToFPInst>(instruction) && isOddInteger(first.type()) &&
      !type->is16bitFPTy())
    return fromOddInteger(emit, first, isa<SIToFPInst>(instruction), type);
  if (!first.type()->isFloatingPointTy()) return nullptr;
  if (isa<FPToSIInst, FPToUIInst>(instruction) && isOddInteger(type) && first.bits() >= 32)
    return toOddInteger(emit, first, isa<FPToSIInst>(instruction), type);
  if (instruction.getOpcode() == Instruction::FRem)
    return callLibrary(emit, "fmod", type, {first, instruction.getOperand(1)});
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call ? expandIntrinsic(emit, *call) : nullptr;
}

} // namespace cuport
