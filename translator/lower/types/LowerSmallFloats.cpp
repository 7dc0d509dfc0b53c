#include "translator/lower/types/ValueSplitter.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport {
namespace {

/// `float` has more than twice the precision of both types, so rounding a sum, product, quotient or
/// root to it first changes nothing. Everything else is first rounded to odd: an inexact value gets
/// its last bit set, and so is never taken for a tie.
class SmallFloatLowerer : public ValueSplitter {
public:
  using ValueSplitter::ValueSplitter;

private:
  SmallVector<Type *> partTypesOf(Type *type) override {
    return SmallVector<Type *>(type->is16bitFPTy() ? 1 : 0, emit.getInt16Ty());
  }

  Parts splitConstant(Constant &constant) override { return {emit(&constant).asInteger()}; }

  Term bitsOf(Value *value) { return partsOf(value).front(); }

  Term widened(Value *value) {
    if (value->getType()->isHalfTy()) {
      if (isa<ConstantFP>(value)) return emit(emit.CreateFPExt(value, emit.getFloatTy()));
      return emit.helper("f16_to_f32", emit.getFloatTy(), {bitsOf(value)});
    }
    if (value->getType()->isBFloatTy())
      return (bitsOf(value).resize(32) << 16).as(emit.getFloatTy());
    return emit(value);
  }

  Term narrowed(Term value, Type *type) {
    return emit.helper(type->isHalfTy() ? "f32_to_f16" : "f32_to_bf16", emit.getInt16Ty(), {value});
  }

  Term fromDouble(Term value) {
    Term nearest = emit(emit.CreateFPTrunc(value, emit.getFloatTy()));
    Term error = value.apply(Instruction::FSub, emit.CreateFPExt(nearest, value.type()));
    Term bits = nearest.asInteger();
    Term isSmaller = error.asInteger().isNegative() ^ bits.isNegative();
    Term odd = (bits - isSmaller.resize(32)) | 1;
    return error.compare(CmpInst::FCMP_ONE, error.like(0)).choose(odd, bits).as(emit.getFloatTy());
  }

  Term fromInteger(Term value, bool isSigned) {
    if (value.bits() > 24) {
      Term magnitude = isSigned ? value.max(value.like(0) - value, true) : value;
      Term zeros = emit.intrinsic(Intrinsic::ctlz, value.type(), {magnitude, emit.getFalse()});
      Term lost = (value.like(1) << (value.like(value.bits() - 24) - zeros).max(0, true)) - 1;
      value = (value | ((value & lost) + lost)) & ~lost;
    }
    return emit(isSigned ? emit.CreateSIToFP(value, emit.getFloatTy())
                         : emit.CreateUIToFP(value, emit.getFloatTy()));
  }

  /// The result as a float, unless it has another type.
  Term computeWide(Instruction &instruction) {
    Type *type = instruction.getType()->is16bitFPTy() ? emit.getFloatTy() : instruction.getType();
    Term first = widened(instruction.getOperand(0));
    if (isa<FPExtInst>(instruction)) return emit(emit.CreateFPExt(first, type));
    if (isa<FPTruncInst>(instruction)) return first.bits() == 64 ? fromDouble(first) : first;
    if (isa<SIToFPInst, UIToFPInst>(instruction))
      return fromInteger(first, isa<SIToFPInst>(instruction));
    if (auto *cast = dyn_cast<CastInst>(&instruction))
      return emit(emit.CreateCast(cast->getOpcode(), first, type));
    if (auto *comparison = dyn_cast<FCmpInst>(&instruction))
      return first.compare(comparison->getPredicate(), widened(instruction.getOperand(1)));
    if (auto *binary = dyn_cast<BinaryOperator>(&instruction))
      return first.apply(binary->getOpcode(), widened(instruction.getOperand(1)));
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call) unexpected(instruction);
    SmallVector<Value *> arguments{first};
    for (Value *argument : drop_begin(call->args())) arguments.push_back(widened(argument));
    if (call->getIntrinsicID() == Intrinsic::fma)
      return emit.helper("sticky_fma_f32", type, arguments);
    return emit.intrinsic(call->getIntrinsicID(), type, arguments);
  }

  Parts split(Instruction &instruction) override {
    Value *first = instruction.getOperand(0);
    if (isa<LoadInst, StoreInst>(instruction)) {
      Instruction *copy = instruction.clone();
      copy->setOperand(0, bitsOf(first));
      if (isa<LoadInst>(copy)) copy->mutateType(emit.getInt16Ty());
      emit.Insert(copy);
      return isa<LoadInst>(copy) ? Parts{emit(copy)} : Parts{};
    }
    if (isa<BitCastInst>(instruction)) return {bitsOf(first)};
    if (instruction.getOpcode() == Instruction::FNeg) return {bitsOf(first) ^ 0x8000};
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
        call && call->getIntrinsicID() == Intrinsic::fabs)
      return {bitsOf(first) & 0x7FFF};
    Term result = computeWide(instruction);
    return {instruction.getType()->is16bitFPTy() ? narrowed(result, instruction.getType())
                                                 : result};
  }
};

} // namespace

void lowerSmallFloats(Function &function) { SmallFloatLowerer(function).run(); }

} // namespace cuport
