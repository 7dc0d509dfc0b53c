#include "translator/block/GangValues.h"

#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport::block {
namespace {

unsigned baseCountOf(const Shape &shape) {
  return !shape.isAffine ? 0 : shape.partStride ? 1 : kParts;
}

} // namespace

Type *GangValues::scalarTypeOf(Type *type) {
  // Only the old value of a compare-and-swap is used.
  if (type->isStructTy()) type = type->getStructElementType(0);
  return type->isPointerTy() ? emit.getPtrTy(kGlobalSpace) : type;
}

Type *GangValues::vectorTypeOf(Type *type) {
  type = scalarTypeOf(type);
  return FixedVectorType::get(type->isPointerTy() ? emit.getInt64Ty() : type, kPartLanes);
}

Term GangValues::splat(Value *scalar) {
  if (scalar->getType()->isPointerTy()) scalar = emit(scalar).asInteger();
  if (auto *fixed = dyn_cast<Constant>(scalar))
    return emit(ConstantVector::getSplat(ElementCount::getFixed(kPartLanes), fixed));
  return emit(callHelper(emit, kVectorLiteral, vectorTypeOf(scalar->getType()), {scalar}));
}

Constant *GangValues::steps(Type *element, int64_t stride) {
  SmallVector<Constant *, kPartLanes> lanes;
  for (int64_t lane = 0; lane < kPartLanes; ++lane)
    lanes.push_back(
        ConstantInt::get(element, APInt(64, lane * stride).trunc(element->getIntegerBitWidth())));
  return ConstantVector::get(lanes);
}

void GangValues::set(const Value &value, Lanes lanes) {
  if (std::optional<int64_t> distance = lanes.shape.partStride; lanes.shape.isAffine && distance) {
    Term first = emit(lanes.bases[0]);
    lanes.bases[1] = *distance == 0                ? first
                     : first.type()->isPointerTy() ? first.offset(*distance)
                                                   : first + *distance;
  }
  for (Value *part : concat<Value *>(lanes.bases, lanes.vectors))
    if (isa_and_nonnull<Instruction>(part) && !part->hasName()) part->setName(value.getName());
  known[&value] = lanes;
}

void GangValues::setVectors(const Value &value, function_ref<Value *(unsigned)> make) {
  Lanes lanes;
  for (unsigned part = 0; part < kParts; ++part) lanes.vectors[part] = make(part);
  set(value, lanes);
}

Term GangValues::base(Value &value, unsigned part) {
  auto *fixed = dyn_cast<Constant>(&value);
  if (!fixed) return emit(known.at(&value).bases[part]);
  if (!value.getType()->isPointerTy()) return emit(fixed);
  auto *number = dyn_cast<ConstantExpr>(fixed->stripPointerCasts());
  Value *address = number ? base(*number->getOperand(0)) : emit.i64(0);
  if (auto *element = dyn_cast_or_null<GEPOperator>(number)) {
    APInt offset(64, 0);
    element->accumulateConstantOffset(emit.module().getDataLayout(), offset);
    return emit(address).offset(offset.getSExtValue());
  }
  return emit(address).as(scalarTypeOf(value.getType()));
}

Term GangValues::vector(Value &value, unsigned part) {
  if (isa<Constant>(value)) return splat(base(value));
  const Lanes &lanes = known.at(&value);
  if (lanes.vectors[part]) return emit(lanes.vectors[part]);
  int64_t stride = lanes.shape.stride;
  Term first = splat(lanes.bases[part]);
  return stride == 0 ? first : first + steps(first.type()->getScalarType(), stride);
}

bool GangValues::isRamp(const Value &value) const {
  Shape shape = shapeOf(value);
  return !shape.needsVector() && shape.stride == 1 && shape.partStride == kPartLanes &&
         value.getType()->isIntegerTy();
}

bool GangValues::comparesRamp(const Value &condition) const {
  const auto *compare = dyn_cast<ICmpInst>(&condition);
  return compare &&
         any_of(compare->operand_values(), [&](const Value *each) { return isRamp(*each); }) &&
         any_of(compare->operand_values(),
                [&](const Value *each) { return shapeOf(*each).isUniform(); });
}

bool GangValues::hasScalarPart(const Value &condition, unsigned depth) const {
  using namespace PatternMatch;
  const Value *left = nullptr, *right = nullptr;
  return shapeOf(condition).isAffine || comparesRamp(condition) ||
         (depth > 0 && match(&condition, m_LogicalOp(m_Value(left), m_Value(right))) &&
          any_of(std::array{left, right}, [&](const Value *side) {
            return (shapeOf(*side).isAffine || side->hasOneUse() || isa<ICmpInst>(side)) &&
                   hasScalarPart(*side, depth - 1);
          }));
}

/// Compares a count that goes up by one for each lane with a uniform bound, with no vectors.
Term GangValues::bitsOfRamp(ICmpInst &compare) {
  Value *ramp = compare.getOperand(0), *bound = compare.getOperand(1);
  CmpInst::Predicate predicate = compare.getPredicate();
  if (!isRamp(*ramp)) {
    std::swap(ramp, bound);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  auto bitAt = [&](Term lane) { return emit.i64(1) << lane.min(kWarpSize).resize(64); };
  Term first = base(*ramp), atLimit = base(*bound) - first;
  if (compare.isEquality()) {
    Term equal = bitAt(atLimit).resize(32);
    return predicate == CmpInst::ICMP_EQ ? equal : ~equal;
  }
  bool isAbove = ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate);
  bool holdsLimit = CmpInst::isStrictPredicate(predicate) == isAbove;
  // The lanes below the limit run from where the count wraps, and may go round the end.
  Term atWrap = first.like(compare.isSigned() ? minIntN(first.bits()) : 0) - first;
  Term beforeLimit = ((bitAt(atLimit) << holdsLimit) - 1).resize(32);
  Term lanes = beforeLimit ^ (bitAt(atWrap) - 1).resize(32) ^ (atWrap > atLimit).resize(32, true);
  // An aligned count cannot wrap inside the gang.
  if (shapeOf(*ramp).zeroBits >= Log2_32(kWarpSize))
    lanes = beforeLimit &
            first.compare(compare.isSigned() ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, base(*bound))
                .resize(32, true);
  return isAbove ? ~lanes : lanes;
}

Term GangValues::bitsOf(Value &condition, unsigned depth) {
  using namespace PatternMatch;
  Shape shape = shapeOf(condition);
  if (shape.isUniform()) return base(condition).resize(32, true);
  if (shape.isUniformInPart())
    return (base(condition, 0).resize(32, true) & 0xFFFF) |
           (base(condition, 1).resize(32, true) << kPartLanes);
  if (comparesRamp(condition)) return bitsOfRamp(cast<ICmpInst>(condition));
  // A side that needs no vector is better combined as bits. A shared one would be expanded twice.
  Value *left = nullptr, *right = nullptr;
  if (depth > 0 && hasScalarPart(condition, depth) &&
      match(&condition, m_LogicalOp(m_Value(left), m_Value(right)))) {
    auto of = [&](Value *side) { return bitsOf(*side, side->hasOneUse() ? depth - 1 : 0); };
    Term first = of(left);
    return match(&condition, m_LogicalAnd()) ? first & of(right) : first | of(right);
  }
  auto ofPart = [&](unsigned part) {
    return emit(callHelper(emit, "lane_bits", emit.getInt32Ty(), {vector(condition, part)}));
  };
  Term low = ofPart(0);
  return low | (ofPart(1) << kPartLanes);
}

SmallVector<Value *, 4> GangValues::componentsOf(Value &value, const Shape &shape) {
  SmallVector<Value *, 4> components;
  for (unsigned part = 0; shape.needsVector() && part < kParts; ++part)
    components.push_back(vector(value, part));
  for (unsigned part = 0; part < baseCountOf(shape); ++part)
    components.push_back(base(value, part));
  return components;
}

SmallVector<Type *, 4> GangValues::componentTypesOf(Type *type, const Shape &shape) {
  SmallVector<Type *, 4> types(shape.needsVector() ? kParts : 0, vectorTypeOf(type));
  types.append(baseCountOf(shape), scalarTypeOf(type));
  return types;
}

void GangValues::setComponents(const Value &value, ArrayRef<Value *> components) {
  Lanes lanes{shapeOf(value)};
  size_t vectors = lanes.shape.needsVector() ? kParts : 0;
  copy(components.take_front(vectors), lanes.vectors.begin());
  copy(components.drop_front(vectors), lanes.bases.begin());
  set(value, lanes);
}

Term GangValues::partOf(Value *mask, unsigned part) {
  return part == 0 ? emit(mask) & 0xFFFF : emit(mask) >> kPartLanes;
}

Term GangValues::maskVector(Value *mask, unsigned part) {
  SmallVector<uint32_t, kPartLanes> shifts;
  for (unsigned lane = 0; lane < kPartLanes; ++lane)
    shifts.push_back(kWarpSize - 1 - (part * kPartLanes + lane));
  return (splat(mask) << ConstantDataVector::get(emit.getContext(), shifts)).isNegative();
}

Term GangValues::fromActivePart(Value *mask, unsigned part,
                                function_ref<Value *(unsigned)> choose) {
  Value *own = choose(part), *other = choose(1 - part);
  return own == other ? emit(own) : (partOf(mask, part) != 0).choose(own, other);
}

bool GangValues::isFull(const Value *mask) {
  const auto *fixed = dyn_cast<ConstantInt>(mask);
  return fixed && fixed->isMinusOne();
}

} // namespace cuport::block
