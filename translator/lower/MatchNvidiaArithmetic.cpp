#include "translator/lower/MatchNvidiaArithmetic.h"

#include "translator/analyze/LoopCounts.h"
#include "translator/lower/builder/Emitter.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport {
namespace {

std::vector<BinaryOperator *> shiftsThatMayOverflow(Function &function) {
  std::vector<BinaryOperator *> shifts = instructionsOf<BinaryOperator>(function);
  std::erase_if(shifts, [](BinaryOperator *each) {
    const auto *count = dyn_cast<ConstantInt>(each->getOperand(1));
    return !each->isShift() || !each->getType()->isIntegerTy() ||
           (count && count->getValue().ult(count->getBitWidth()));
  });
  if (shifts.empty()) return shifts;
  LoopCounts counts(function);
  ScalarEvolution &evolution = counts.evolution;
  std::erase_if(shifts, [&](BinaryOperator *shift) {
    const SCEV *width = evolution.getConstant(shift->getType(), //
                                              shift->getType()->getIntegerBitWidth());
    return evolution.isKnownPredicateAt(CmpInst::ICMP_ULT, evolution.getSCEV(shift->getOperand(1)),
                                        width, shift);
  });
  return shifts;
}

/// A macro's argument is computed, and so loaded, once for each use.
bool isSameValue(const Value *one, const Value *other, unsigned depth = 6) {
  const auto *left = dyn_cast<Instruction>(one), *right = dyn_cast<Instruction>(other);
  if (one == other || !left || !right) return one == other;
  if (depth == 0 || isa<PHINode, AllocaInst>(left) || left->mayHaveSideEffects() ||
      left->getParent() != right->getParent() || !left->isSameOperationAs(right))
    return false;
  if (right->comesBefore(left)) std::swap(left, right);
  return none_of(make_range(left->getIterator(), right->getIterator()),
                 std::mem_fn(&Instruction::mayWriteToMemory)) &&
         equal(left->operand_values(), right->operand_values(),
               [&](const Value *first, const Value *second) {
                 return isSameValue(first, second, depth - 1);
               });
}

const Value *withoutResizing(const Value *value) {
  while (isa<ZExtInst, SExtInst, TruncInst>(value) && value->getType()->getIntegerBitWidth() >= 32)
    value = cast<User>(value)->getOperand(0);
  return value;
}

/// Whether `count` is `32 - other`, or `-other & 31`.
bool isRestOfWord(const Value *count, const Value *other) {
  using namespace PatternMatch;
  const Value *taken = nullptr;
  return match(withoutResizing(count),
               m_CombineOr(m_Sub(m_SpecificInt(32), m_Value(taken)),
                           m_And(m_Neg(m_Value(taken)), m_SpecificInt(31)))) &&
         isSameValue(withoutResizing(taken), withoutResizing(other));
}

/// nvcc makes a rotation of `x << n | x >> (32 - n)`, so that n wraps where a shift's would clamp.
void findRotation(BinaryOperator &join) {
  using namespace PatternMatch;
  Value *value = nullptr, *again = nullptr, *up = nullptr, *down = nullptr;
  if (!join.getType()->isIntegerTy(32) ||
      !is_contained({Instruction::Or, Instruction::Add}, join.getOpcode()) ||
      !match(&join, m_c_BinOp(m_Shl(m_Value(value), m_Value(up)),
                              m_LShr(m_Value(again), m_Value(down)))) ||
      !isSameValue(value, again))
    return;
  const bool turnsLeft = isRestOfWord(down, up);
  // With a mask, a count of zero adds the value to itself.
  if ((!turnsLeft && !isRestOfWord(up, down)) ||
      (join.getOpcode() == Instruction::Add &&
       match(withoutResizing(turnsLeft ? down : up), m_And(m_Value(), m_Value()))))
    return;
  Emitter emit(join);
  join.replaceAllUsesWith(emit.intrinsic(turnsLeft ? Intrinsic::fshl : Intrinsic::fshr,
                                         join.getType(), {value, value, turnsLeft ? up : down}));
}

void makeRotations(Function &function) {
  SmallVector<WeakTrackingVH> spent;
  for (BinaryOperator *join : instructionsOf<BinaryOperator>(function)) {
    if (join->use_empty()) continue;
    findRotation(*join);
    if (join->use_empty()) spent.emplace_back(join);
  }
  RecursivelyDeleteTriviallyDeadInstructions(spent);
}

void clampShift(BinaryOperator &shift) {
  Emitter emit(shift);
  Term value = emit(shift.getOperand(0)), count = emit(shift.getOperand(1));
  if (shift.getOpcode() == Instruction::AShr)
    return shift.setOperand(1, count.min(value.bits() - 1));
  replace(shift,
          (count < value.bits()).choose(value.apply(shift.getOpcode(), count), value.like(0)));
}

/// Types narrower than int take the low bits of the saturated int.
void saturateCast(CastInst &cast) {
  Emitter emit(cast);
  unsigned bits = cast.getType()->getIntegerBitWidth();
  Intrinsic::ID id = isa<FPToSIInst>(cast) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
  Term wide = emit.intrinsic(id, emit.getIntNTy(std::max(bits, 32U)), {cast.getOperand(0)});
  replace(cast, wide.resize(bits));
}

/// Whether `byte` may come from memory, where a bool need not be 0 or 1.
bool mayBeStored(Value *byte) {
  SmallSetVector<Value *, 8> sources;
  sources.insert(byte);
  for (size_t i = 0; i < sources.size(); ++i)
    if (isa<PHINode, SelectInst>(sources[i]))
      for (Value *each :
           drop_begin(cast<User>(sources[i])->operand_values(), isa<SelectInst>(sources[i])))
        sources.insert(each);
    else if (!isa<Constant, ZExtInst, Argument>(sources[i]))
      return true;
  return false;
}

/// Clang tests a bool's lowest bit, and nvcc its whole byte.
void testWholeByte(TruncInst &test) {
  if (!test.getName().starts_with("loadedv") || !mayBeStored(test.getOperand(0))) return;
  Emitter emit(test);
  replace(test, emit.CreateIsNotNull(test.getOperand(0), "tobool"));
}

} // namespace

void matchNvidiaArithmetic(Module &module, PassContext &) {
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    makeRotations(function);
    for (BinaryOperator *shift : shiftsThatMayOverflow(function)) clampShift(*shift);
    for (TruncInst *test : instructionsOf<TruncInst>(function)) testWholeByte(*test);
    for (CastInst *cast : instructionsOf<CastInst>(function))
      if (isa<FPToSIInst, FPToUIInst>(cast) && cast->getType()->isIntegerTy()) saturateCast(*cast);
  }
}

} // namespace cuport
