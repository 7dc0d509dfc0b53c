#include "translator/analyze/Convergence.h"

#include "translator/analyze/Divergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/support/Draft.h"
#include "translator/support/Kernels.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport {
namespace {

using enum GpuOperation;

bool isNeverPartial(Function &kernel, bool (*isCollective)(GpuOperation), ShapeSeeds seeds) {
  Draft draft(kernel);
  normalizeFlow(*draft);
  Divergence divergence(*draft, seeds);
  return none_of(instructions(*draft), [&](const Instruction &each) {
    return isCollective(operationOf(each)) && divergence.isPartial(each.getParent());
  });
}

bool mayChange(const LoadInst &load) {
  const auto *parameter = dyn_cast<Argument>(getUnderlyingObject(load.getPointerOperand(), 0));
  return !parameter || !(parameter->hasByValAttr() || parameter->onlyReadsMemory());
}

/// A sum of products of index registers, which as an int is not negative.
bool isThreadNumber(const Value &value, unsigned depth = 4) {
  const auto *operation = dyn_cast<BinaryOperator>(&value);
  if (!operation) return isIndexRegister(operationOf(value));
  return depth > 0 && is_contained({Instruction::Add, Instruction::Mul}, operation->getOpcode()) &&
         isThreadNumber(*operation->getOperand(0), depth - 1) &&
         isThreadNumber(*operation->getOperand(1), depth - 1);
}

/// `threadIdx.x < 32`, and the like.
bool partsWholeWarps(const Instruction &test) {
  using namespace PatternMatch;
  CmpInst::Predicate predicate{};
  const Value *thread = nullptr;
  uint64_t limit = 0;
  if (!match(&test, m_ICmp(predicate, m_Value(thread), m_ConstantInt(limit))) ||
      ICmpInst::isEquality(predicate) || operationOf(*thread) != ThreadIndex ||
      axisOf(*thread) != 0)
    return false;
  return (limit + (ICmpInst::isLE(predicate) || ICmpInst::isGT(predicate) ? 1 : 0)) % kWarpSize ==
         0;
}

} // namespace

std::optional<Shape> seedAcrossBlock(const Instruction &value, Races races) {
  GpuOperation operation = operationOf(value);
  const auto *load = dyn_cast<LoadInst>(&value);
  bool differs = operation == ThreadIndex || isWarpOperation(operation) ||
                 (load && (isSignal(*load) || (races == Races::MayHappen && mayChange(*load))));
  return differs ? std::optional(Shape::varying()) : std::nullopt;
}

bool reachesBarriersTogether(Function &kernel, Races races) {
  return isNeverPartial(kernel, isBarrier, [&](const Instruction &value, ShapeLookup) {
    return seedAcrossBlock(value, races);
  });
}

std::optional<Shape> seedAcrossWarp(const Instruction &value, ShapeLookup shapeOf) {
  if (partsWholeWarps(value)) return Shape::uniform();
  if (value.getOpcode() == Instruction::SDiv && isThreadNumber(*value.getOperand(0)))
    return shapeOfDivision(value, shapeOf(*value.getOperand(0)));
  GpuOperation operation = operationOf(value);
  if (!isIndexRegister(operation) || axisOf(value) != 0) return std::nullopt;
  if (operation == ThreadIndex) return Shape{true, 1, kPartLanes, Log2_32(kWarpSize)};
  return Shape::uniform(operation == BlockSize ? Log2_32(kWarpSize) : 0);
}

bool reachesWarpOperationsTogether(Function &kernel) {
  return isNeverPartial(kernel, isWarpOperation, seedAcrossWarp);
}

} // namespace cuport
