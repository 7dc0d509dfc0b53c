#include "translator/lower/MatchNvidiaArithmetic.h"

#include "translator/analyze/LoopCounts.h"
#include "translator/lower/builder/Emitter.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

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
    for (BinaryOperator *shift : shiftsThatMayOverflow(function)) clampShift(*shift);
    for (TruncInst *test : instructionsOf<TruncInst>(function)) testWholeByte(*test);
    for (CastInst *cast : instructionsOf<CastInst>(function))
      if (isa<FPToSIInst, FPToUIInst>(cast) && cast->getType()->isIntegerTy()) saturateCast(*cast);
  }
}

} // namespace cuport
