#include "translator/block/CombineLanes.h"

#include "translator/thread/LowerAtomics.h"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace cuport::block {
namespace {

Term activeLanesOf(GangValues &values, Combination operation, Value &value, Value *mask,
                   unsigned part) {
  Term lanes = values.vector(value, part);
  if (GangValues::isFull(mask)) return lanes;
  return values.maskVector(mask, part).choose(lanes, identityOf(operation, *lanes.type()));
}

} // namespace

bool canCombine(Combination operation) {
  using enum AtomicRMWInst::BinOp;
  return is_contained({Add, Sub, And, Or, Xor, Max, Min, UMax, UMin}, operation);
}

Value *identityOf(Combination operation, Type &type) {
  unsigned bits = type.getScalarSizeInBits();
  switch (operation) {
  case AtomicRMWInst::And:
  case AtomicRMWInst::UMin: return Constant::getAllOnesValue(&type);
  case AtomicRMWInst::Min: return ConstantInt::get(&type, APInt::getSignedMaxValue(bits));
  case AtomicRMWInst::Max: return ConstantInt::get(&type, APInt::getSignedMinValue(bits));
  default: return Constant::getNullValue(&type);
  }
}

Term combined(Emitter &emit, Combination operation, Term first, Term second) {
  if (operation == AtomicRMWInst::Sub) return first + second;
  return emit(updatedValue(emit, operation, first, second, true));
}

Term combineLanes(GangValues &values, Combination operation, Value &value, Value *mask) {
  Emitter &emit = values.emit;
  if (operation == AtomicRMWInst::Add && values.shapeOf(value).isUniform())
    return values.base(value) * emit.intrinsic(Intrinsic::ctpop, mask->getType(), {mask})
                                    .resize(value.getType()->getIntegerBitWidth());
  Term low = activeLanesOf(values, operation, value, mask, 0);
  Term all = combined(emit, operation, low, activeLanesOf(values, operation, value, mask, 1));
  for (unsigned half = kPartLanes / 2; half > 0; half /= 2) {
    auto piece = [&](unsigned first) {
      return emit(half == 1 ? emit.CreateExtractElement(all, first)
                            : emit.CreateShuffleVector(all, createSequentialMask(first, half, 0)));
    };
    low = piece(0);
    all = combined(emit, operation, low, piece(half));
  }
  return all;
}

std::array<Value *, kParts> combineLowerLanes(GangValues &values, Combination operation,
                                              Value &value, Value *mask) {
  Emitter &emit = values.emit;
  Value *below = identityOf(operation, *values.vectorTypeOf(value.getType()));
  auto raised = [&](Value *lanes, unsigned distance) {
    return emit(
        emit.CreateShuffleVector(identityOf(operation, *lanes->getType()), lanes,
                                 createSequentialMask(kPartLanes - distance, kPartLanes, 0)));
  };
  std::array<Value *, kParts> lower{};
  for (unsigned part = 0; part < kParts; ++part) {
    Term upTo = activeLanesOf(values, operation, value, mask, part);
    for (unsigned distance = 1; distance < kPartLanes; distance *= 2)
      upTo = combined(emit, operation, upTo, raised(upTo, distance));
    lower[part] = combined(emit, operation, raised(upTo, 1), emit(below));
    below = values.splat(emit.CreateExtractElement(upTo, kPartLanes - 1));
  }
  return lower;
}

} // namespace cuport::block
