// Floating-point arithmetic, exact and approximate.
#include "translator/lower/ptx/Operation.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport::ptx {
namespace {

Term magnitudeOf(Emitter &emit, Term value) {
  return emit.intrinsic(Intrinsic::fabs, value.type(), {value});
}

Term isBelowNormal(Emitter &emit, Term value) {
  return magnitudeOf(emit, value)
      .compare(CmpInst::FCMP_OLT,
               ConstantFP::get(value.type(),
                               APFloat::getSmallestNormalized(value.type()->getFltSemantics())));
}

/// Handles what all these instructions share: packed types, `.ftz`, `.sat` and `.relu`.
void finishFloat(Operation &op, unsigned count, function_ref<Term(ArrayRef<Term>)> compute) {
  bool flushes = op.take("ftz");
  bool saturates = op.take("sat");
  bool rectifies = op.take("relu");
  op.finishEachLane(op.takeType(), count, [&](ArrayRef<Term> operands) {
    SmallVector<Term> inputs(operands);
    if (flushes)
      for (Term &input : inputs) input = flushDenormal(op.emit, input);
    Term result = compute(inputs);
    if (flushes) result = flushDenormal(op.emit, result);
    if (rectifies)
      result = result.compare(CmpInst::FCMP_OLE, result.like(0)).choose(result.like(0), result);
    return saturates ? saturateFloat(result) : result;
  });
}

/// Without a rounding modifier, ptxas may fuse an operation with its neighbours.
void arithmetic(Operation &op) {
  std::optional<Rounding> rounding = op.takeRounding();
  StringRef name = op.opcode();
  finishFloat(op, 2, [&](ArrayRef<Term> in) {
    if (rounding.value_or(Rounding::Nearest) != Rounding::Nearest)
      return callRounded(op.emit, name == "mul" ? "multiply" : "add", in[0].type(), *rounding,
                         {in[0], name == "sub" ? op.emit(op.emit.CreateFNeg(in[1])) : in[1]});
    Term result = in[0].apply(name == "add"   ? Instruction::FAdd
                              : name == "sub" ? Instruction::FSub
                                              : Instruction::FMul,
                              in[1]);
    if (auto *instruction = dyn_cast<Instruction>(static_cast<Value *>(result)))
      instruction->setHasAllowContract(!rounding);
    return result;
  });
}

void fusedMultiplyAdd(Operation &op) {
  Rounding rounding = op.takeRounding().value_or(Rounding::Nearest);
  finishFloat(op, 3, [&](ArrayRef<Term> in) {
    if (rounding != Rounding::Nearest)
      return callRounded(op.emit, "multiply_add", in[0].type(), rounding, in);
    return op.emit.intrinsic(Intrinsic::fma, in[0].type(), {in[0], in[1], in[2]});
  });
}

void divideOrRoot(Operation &op) {
  StringRef accuracy = op.takeAny({"approx", "full"});
  Rounding rounding = op.takeRounding().value_or(Rounding::Nearest);
  finishFloat(op, op.opcode() == "div" ? 2 : 1, [&](ArrayRef<Term> in) {
    Type *type = in[0].type();
    if (!accuracy.empty() && type->isFloatTy()) {
      StringRef name = op.opcode() == "sqrt" ? "sqrt" : in.size() == 1 ? "reciprocal" : "divide";
      if (accuracy == "full" && name != "divide") op.unsupported();
      return op.emit.helper(((accuracy == "full" ? "full_" : "fast_") + name + "_f32").str(), type,
                            SmallVector<Value *>(in));
    }
    if (op.opcode() == "sqrt")
      return rounding == Rounding::Nearest
                 ? op.emit.intrinsic(Intrinsic::sqrt, type, {in[0]})
                 : callRounded(op.emit, "square_root", type, rounding, in);
    Term dividend = in.size() == 2 ? in[0] : in[0].like(1);
    if (rounding == Rounding::Nearest) return dividend.apply(Instruction::FDiv, in.back());
    return callRounded(op.emit, "divide", type, rounding, {dividend, in.back()});
  });
}

void approximate(Operation &op) {
  op.takeOneOf({"approx"});
  std::string name = StringSwitch<std::string>(op.opcode())
                         .Case("rsqrt", "rsqrt")
                         .Case("ex2", "fast_exp2")
                         .Case("lg2", "fast_log2")
                         .Default("fast_" + op.opcode().str());
  finishFloat(op, 1, [&](ArrayRef<Term> in) {
    Emitter &emit = op.emit;
    if (in[0].bits() == 64) {
      if (name != "rsqrt") op.unsupported();
      return emit.helper("rsqrt_f64", in[0].type(), {in[0]});
    }
    Term result =
        emit.helper(name + "_f32", emit.getFloatTy(), {emit.CreateFPExt(in[0], emit.getFloatTy())});
    return emit(emit.CreateFPCast(result, in[0].type()));
  });
}

void changeSign(Operation &op) {
  finishFloat(op, op.opcode() == "copysign" ? 2 : 1, [&](ArrayRef<Term> in) {
    if (op.opcode() == "copysign") return in[1].apply(Intrinsic::copysign, in[0]);
    return op.opcode() == "abs" ? magnitudeOf(op.emit, in[0]) : op.emit(op.emit.CreateFNeg(in[0]));
  });
}

void minOrMax(Operation &op) {
  bool keepsNan = op.take("NaN");
  bool isMin = op.opcode() == "min";
  finishFloat(op, 2, [&](ArrayRef<Term> in) {
    // PTX orders -0 before +0, which OpenCL leaves open.
    Term left = in[0].asInteger(), right = in[1].asInteger();
    Term ifEqual = (isMin ? left | right : left & right).as(in[0].type());
    Term result = in[0].apply(isMin ? Intrinsic::minnum : Intrinsic::maxnum, in[1]);
    result = in[0].compare(CmpInst::FCMP_OEQ, in[1]).choose(ifEqual, result);
    if (!keepsNan) return result;
    return in[0]
        .compare(CmpInst::FCMP_UNO, in[1])
        .choose(left.like(maxIntN(left.bits())).as(in[0].type()), result);
  });
}

void testClass(Operation &op) {
  StringRef asked =
      op.takeOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  ValueType type = op.takeType();
  if (type.bits < 32) op.unsupported();
  // PTX counts the zeros as normal.
  FPClassTest classes = StringSwitch<FPClassTest>(asked)
                            .Case("finite", fcFinite)
                            .Case("infinite", fcInf)
                            .Case("number", ~fcNan)
                            .Case("notanumber", fcNan)
                            .Case("normal", fcNormal | fcZero)
                            .Default(fcSubnormal);
  op.finish(op.emit(op.emit.createIsFPClass(op.read(1, type), classes)));
}

} // namespace

Term flushDenormal(Emitter &emit, Term value) {
  Term zero = value.like(0).apply(Intrinsic::copysign, value);
  return isBelowNormal(emit, value).choose(zero, value);
}

Term saturateFloat(Term value) {
  Term bounded = value.compare(CmpInst::FCMP_OLT, value.like(1)).choose(value, value.like(1));
  return value.compare(CmpInst::FCMP_OGT, value.like(0)).choose(bounded, value.like(0));
}

Term callRounded(Emitter &emit, StringRef name, Type *result, Rounding rounding,
                 ArrayRef<Term> arguments) {
  if (result->getScalarSizeInBits() < 32) throw Error("16-bit arithmetic only rounds to nearest");
  SmallVector<Value *> values{emit.i32(static_cast<uint32_t>(rounding))};
  append_range(values, arguments);
  return emit.service(("ptx_" + name + "_f" + Twine(result->getScalarSizeInBits())).str(), result,
                      values);
}

Handler floatHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Cases("add", "sub", "mul", arithmetic)
      .Cases("fma", "mad", fusedMultiplyAdd)
      .Cases("div", "rcp", "sqrt", divideOrRoot)
      .Cases("rsqrt", "sin", "cos", "lg2", "ex2", "tanh", approximate)
      .Cases("abs", "neg", "copysign", changeSign)
      .Cases("min", "max", minOrMax)
      .Case("testp", testClass)
      .Default(nullptr);
}

} // namespace cuport::ptx
