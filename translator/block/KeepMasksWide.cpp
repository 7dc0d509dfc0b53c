#include "translator/block/KeepMasksWide.h"

#include "translator/analyze/Shape.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuport::block {
namespace {

bool isLanes(const Value &value) {
  const auto *type = dyn_cast<FixedVectorType>(value.getType());
  return type && type->getNumElements() == kPartLanes;
}

/// The bits from which GangValues::maskVector has made `condition`, or null.
Value *bitsBehind(IRBuilderBase &emit, Value &condition) {
  ICmpInst::Predicate predicate{};
  Value *splat = nullptr;
  Constant *shifts = nullptr;
  if (!match(&condition, m_ICmp(predicate, m_Shl(m_Value(splat), m_Constant(shifts)), m_Zero())) ||
      predicate != CmpInst::ICMP_SLT || helperNameOf(*splat) != kVectorLiteral ||
      cast<CallInst>(splat)->arg_size() != 1 || !splat->getType()->isIntOrIntVectorTy(32))
    return nullptr;
  uint64_t first = cast<ConstantInt>(shifts->getAggregateElement(0U))->getZExtValue();
  for (unsigned lane = 1; lane < kPartLanes; ++lane)
    if (!match(shifts->getAggregateElement(lane), m_SpecificInt(first - lane))) return nullptr;
  return emit.CreateLShr(cast<CallInst>(splat)->getArgOperand(0), 31 - first);
}

/// Whether the comparison goes straight to where it is used, and so stays as wide as it is.
bool isDirect(const CmpInst &compare) {
  return all_of(compare.users(), [&](const User *user) {
    return cast<Instruction>(user)->getParent() == compare.getParent() &&
           !user->getType()->isIntOrIntVectorTy(1);
  });
}

} // namespace

void keepMasksWide(Function &kernel) {
  for (SelectInst *select : instructionsOf<SelectInst>(kernel)) {
    Value &condition = *select->getCondition();
    if (!isLanes(condition) || select->getType()->getScalarSizeInBits() < 32) continue;
    Emitter emit(*select);
    Value *bits = bitsBehind(emit, condition);
    if (auto *compare = dyn_cast<CmpInst>(&condition); !bits && compare && isDirect(*compare))
      continue;
    replace(*select,
            callHelper(emit, bits ? "choose_by_bits" : "choose_lanes", select->getType(),
                       {bits ? bits : &condition, select->getTrueValue(), select->getFalseValue()},
                       Effects::None,
                       {kPartLanes, elementNameOf(*select->getType()->getScalarType()), ""}));
  }
  for (CmpInst *compare : instructionsOf<CmpInst>(kernel)) {
    if (!isLanes(*compare) || isDirect(*compare)) continue;
    Emitter emit(*compare->getNextNode());
    Value *hidden = emit.helper("wide_mask", compare->getType(), {compare});
    compare->replaceUsesWithIf(hidden, [&](Use &use) { return use.getUser() != hidden; });
  }
}

} // namespace cuport::block
