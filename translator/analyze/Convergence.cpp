#include "translator/analyze/Convergence.h"

#include "translator/analyze/Divergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/support/Draft.h"
#include "translator/support/Kernels.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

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

bool reachesWarpOperationsTogether(Function &kernel) {
  return isNeverPartial(kernel, isWarpOperation,
                        [](const Instruction &value, ShapeLookup) -> std::optional<Shape> {
                          GpuOperation operation = operationOf(value);
                          if (!isIndexRegister(operation) || axisOf(value) != 0)
                            return std::nullopt;
                          if (operation == ThreadIndex)
                            return Shape{true, 1, kPartLanes, Log2_32(kWarpSize)};
                          return Shape::uniform(operation == BlockSize ? Log2_32(kWarpSize) : 0);
                        });
}

} // namespace cuport
