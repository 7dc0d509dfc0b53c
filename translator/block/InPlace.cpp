#include "translator/block/InPlace.h"

#include "translator/analyze/PointerUses.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/Kernels.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// Whether `index` is computed by something that can keep neighbouring threads among themselves.
bool formsGroups(const Value &index, unsigned depth = 8) {
  if (depth == 0 || !isa<BinaryOperator, CastInst, GetElementPtrInst, SelectInst>(index))
    return false;
  const auto &operation = cast<Instruction>(index);
  if (operation.isBitwiseLogicOp() && !operation.getType()->isIntegerTy(1)) return true;
  const auto *divisor =
      operation.isIntDivRem() ? dyn_cast<ConstantInt>(operation.getOperand(1)) : nullptr;
  return (divisor && divisor->getValue().ule(kWarpSize)) ||
         any_of(operation.operand_values(),
                [&](const Value *each) { return formsGroups(*each, depth - 1); });
}

} // namespace

InPlace inPlaceWorkOf(Function &kernel) {
  DenseMap<const Value *, const Value *> written;
  for (const StoreInst *store : instructionsOf<StoreInst>(kernel))
    written[getUnderlyingObject(store->getPointerOperand(), 0)] = store->getPointerOperand();
  InPlace found = InPlace::None;
  for (const LoadInst *load : instructionsOf<LoadInst>(kernel)) {
    const Value *from = load->getPointerOperand(), *object = getUnderlyingObject(from, 0);
    const Value *to = isa<Argument>(object) ? written.lookup(object) : nullptr;
    if (!to || isSameComputation(*to, *from)) continue;
    if (formsGroups(*from) || formsGroups(*to)) return InPlace::WithinWarps;
    found = InPlace::Anywhere;
  }
  return found;
}

} // namespace cuport::block
