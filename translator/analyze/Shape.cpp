#include "translator/analyze/Shape.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport {
namespace {

/// Larger strides are of no use, and could overflow.
constexpr int64_t kMaxStride = int64_t{1} << 24;

unsigned zeroBitsOf(int64_t number) { return countr_zero(static_cast<uint64_t>(number)); }

Shape bounded(Shape shape) {
  if (std::abs(shape.stride) > kMaxStride || (shape.stride == 0 && !shape.isExact)) return {};
  if (shape.partStride && std::abs(*shape.partStride) > kMaxStride)
    shape = {true, shape.stride, std::nullopt, shape.partZeroBits(), shape.isExact};
  shape.zeroBits = std::min(shape.zeroBits, 64U);
  return shape;
}

Shape sum(const Shape &left, const Shape &right) {
  if (!left.isAffine || !right.isAffine) return {};
  Shape shape{true, left.stride + right.stride, std::nullopt,
              std::min(left.partZeroBits(), right.partZeroBits()), left.isExact && right.isExact};
  if (left.partStride && right.partStride) {
    shape.partStride = *left.partStride + *right.partStride;
    shape.zeroBits = std::min(left.zeroBits, right.zeroBits);
  }
  return bounded(shape);
}

Shape scaled(Shape shape, int64_t factor) {
  if (!shape.isAffine) return shape;
  if (factor > kMaxStride || factor < -kMaxStride)
    return shape.isUniform() ? Shape::uniform() : shape.stride == 0 ? Shape{true} : Shape{};
  shape.stride *= factor;
  if (shape.partStride) *shape.partStride *= factor;
  shape.zeroBits += zeroBitsOf(factor);
  return bounded(shape);
}

/// How many low bits hold all that differs among a part's lanes, and among a gang's.
struct Spread {
  unsigned part = 65;
  unsigned gang = 65;
};

Spread spreadOf(const Shape &shape) {
  Spread spread;
  if (shape.needsVector() || shape.stride < 0) return spread;
  auto lanes = static_cast<uint64_t>(shape.stride) * (kPartLanes - 1);
  if (unsigned bits = bit_width(lanes); bits <= shape.partZeroBits()) spread.part = bits;
  if (!shape.partStride || *shape.partStride < 0) return spread;
  if (unsigned bits = bit_width(lanes + *shape.partStride); bits <= shape.zeroBits)
    spread.gang = bits;
  return spread;
}

/// The shape of the bits from `low` up, taken alone.
Shape highBits(const Shape &shape, unsigned low) {
  Spread spread = spreadOf(shape);
  return spread.gang <= low ? Shape::uniform() : spread.part <= low ? Shape{true} : Shape{};
}

/// The shape of the bits below `count`, taken alone.
Shape lowBits(const Shape &shape, unsigned count) {
  Spread spread = spreadOf(shape);
  if (spread.gang <= count) return shape;
  if (spread.part > count) return {};
  bool partsAgree = shape.partStride && zeroBitsOf(*shape.partStride) >= count;
  return {true, shape.stride, partsAgree ? std::optional<int64_t>(0) : std::nullopt,
          shape.partZeroBits()};
}

Shape extended(const Shape &shape, unsigned bits, bool isSigned) {
  // The sign must not be among the bits that differ.
  Shape kept = lowBits(shape, isSigned ? bits - 1 : bits);
  if (kept.isAffine && kept.partStride == shape.partStride) return kept;
  if (kept.isAffine) return {true, kept.stride, std::nullopt, shape.partZeroBits()};
  if (!shape.isAffine || bits != 32 || std::abs(shape.stride) > 1024) return {};
  return bounded({true, shape.stride, std::nullopt, 0, false});
}

/// Whether `address` has a number taken off that may be large enough to bring the lanes beyond an
/// index's wrap within reach, as in `(chunk - start)[index]`.
bool mayBeMovedFarBack(const Value &address) {
  using namespace PatternMatch;
  const auto *element = dyn_cast<GetElementPtrInst>(&address);
  return element && (mayBeMovedFarBack(*element->getPointerOperand()) ||
                     any_of(element->indices(), [](const Value *index) {
                       const Value *distance = nullptr;
                       return match(index, m_Neg(m_Value(distance))) && !isa<SExtInst>(distance);
                     }));
}

Shape shapeOfAddress(const GetElementPtrInst &element, ShapeLookup shapeOf) {
  Shape shape = shapeOf(*element.getPointerOperand());
  for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step) {
    if (step.isStruct()) continue;
    Shape index = shapeOf(*step.getOperand());
    if (!step.getOperand()->getType()->isIntegerTy(64) && index.stride != 0) return {};
    if (!step.getOperand()->getType()->isIntegerTy(64) && index.isAffine && !index.isUniform())
      index = {true};
    shape = sum(shape, scaled(index, step.getSequentialElementStride(element.getDataLayout())));
  }
  shape.zeroBits = 0;
  return shape.isExact || !mayBeMovedFarBack(element) ? shape : Shape{};
}

/// Varying wherever the result is not known to be affine.
Shape shapeOfArithmetic(const BinaryOperator &operation, ShapeLookup shapeOf) {
  Value *first = operation.getOperand(0), *second = operation.getOperand(1);
  if (operation.isCommutative() && isa<ConstantInt>(first)) std::swap(first, second);
  Shape left = shapeOf(*first), right = shapeOf(*second);
  const auto *fixed = dyn_cast<ConstantInt>(second);
  unsigned bits = operation.getType()->getIntegerBitWidth();
  bool isCount = fixed && fixed->getValue().ult(bits - 1);
  switch (operation.getOpcode()) {
  case Instruction::Add: return sum(left, right);
  case Instruction::Sub:
    // Taking off a large number would bring the lanes beyond a wrap within reach.
    if ((!left.isExact || !right.isExact) && !fixed) return {};
    return sum(left, scaled(right, -1));
  case Instruction::Mul:
    if (fixed) return scaled(left, fixed->getSExtValue());
    if (!left.isUniformInPart() || !right.isUniformInPart()) return {};
    return bounded({true, 0, left.isUniform() && right.isUniform() ? left.partStride : std::nullopt,
                    left.partZeroBits() + right.partZeroBits()});
  case Instruction::Shl:
    return isCount ? scaled(left, int64_t{1} << fixed->getZExtValue()) : Shape{};
  case Instruction::LShr:
  case Instruction::AShr: return isCount ? highBits(left, fixed->getZExtValue()) : Shape{};
  case Instruction::UDiv:
  case Instruction::URem: return shapeOfDivision(operation, left);
  case Instruction::And: {
    if (!fixed) return {};
    const APInt &mask = fixed->getValue();
    if (mask.isMask()) return lowBits(left, mask.countr_one());
    Shape high = highBits(left, mask.countr_zero());
    if (high.isAffine) high.zeroBits = mask.countr_zero();
    return high;
  }
  default: return {};
  }
}

Shape shapeOfCast(const CastInst &cast, const Shape &source) {
  unsigned from = cast.getSrcTy()->isPointerTy() ? 64 : cast.getSrcTy()->getScalarSizeInBits();
  unsigned to = cast.getType()->isPointerTy() ? 64 : cast.getType()->getScalarSizeInBits();
  if (isa<SExtInst, ZExtInst>(cast) && from > 1) return extended(source, from, isa<SExtInst>(cast));
  if (isa<AddrSpaceCastInst, PtrToIntInst, IntToPtrInst>(cast) && from == to) return source;
  // The low half of a widened index is that index again.
  if (isa<TruncInst>(cast) && to == 32 && source.isAffine)
    return {true, source.stride, source.partStride, source.zeroBits};
  return {};
}

} // namespace

unsigned Shape::partZeroBits() const {
  return partStride ? std::min(zeroBits, zeroBitsOf(*partStride)) : zeroBits;
}

Shape either(const Shape &left, const Shape &right) {
  if (!left.isAffine || !right.isAffine || left.stride != right.stride) return {};
  bool isExact = left.isExact && right.isExact;
  if (left.partStride == right.partStride)
    return {true, left.stride, left.partStride, std::min(left.zeroBits, right.zeroBits), isExact};
  return {true, left.stride, std::nullopt, std::min(left.partZeroBits(), right.partZeroBits()),
          isExact};
}

Shape shapeOfDivision(const Instruction &division, const Shape &dividend) {
  const auto *divisor = dyn_cast<ConstantInt>(division.getOperand(1));
  if (!divisor || !divisor->getValue().isStrictlyPositive()) return {};
  unsigned bits = divisor->getValue().countr_zero();
  if (division.getOpcode() == Instruction::UDiv || division.getOpcode() == Instruction::SDiv)
    return highBits(dividend, bits);
  return divisor->getValue().isPowerOf2() ? lowBits(dividend, bits) : Shape{};
}

Shape shapeOfOperation(const Instruction &instruction, ShapeLookup shapeOf) {
  Shape shape;
  const auto *operation = dyn_cast<BinaryOperator>(&instruction);
  if (const auto *element = dyn_cast<GetElementPtrInst>(&instruction))
    shape = shapeOfAddress(*element, shapeOf);
  else if (operation && operation->getType()->isIntegerTy() &&
           !operation->getType()->isIntegerTy(1))
    shape = shapeOfArithmetic(*operation, shapeOf);
  else if (const auto *cast = dyn_cast<CastInst>(&instruction))
    shape = shapeOfCast(*cast, shapeOf(*cast->getOperand(0)));
  else if (isa<SelectInst>(instruction) && shapeOf(*instruction.getOperand(0)).isUniform())
    shape = either(shapeOf(*instruction.getOperand(1)), shapeOf(*instruction.getOperand(2)));
  else if (isa<FreezeInst, ExtractValueInst>(instruction))
    shape = shapeOf(*instruction.getOperand(0));

  auto all = [&](bool (Shape::*has)() const) {
    return all_of(instruction.operand_values(),
                  [&](const Value *each) { return (shapeOf(*each).*has)(); });
  };
  if (!shape.isUniform() && all(&Shape::isUniform)) return Shape::uniform();
  if (!shape.isAffine && all(&Shape::isUniformInPart)) return {true};
  return shape;
}

} // namespace cuport
