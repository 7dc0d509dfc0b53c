#include "translator/lower/types/Expansions.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace cuport {
namespace {

/// Replaces the `type` at `pointer` with what `update` makes of it, and returns the old value.
Term updateInWord(Emitter &emit, Term pointer, Type *type, AtomicOrdering order,
                  SyncScope::ID scope, function_ref<Term(Term)> update) {
  unsigned bits = type->getScalarSizeInBits(), wordBits = std::max(bits, 32U);
  Term misalignment = bits < 32 ? pointer.asInteger() & 3 : emit.i64(0);
  Term word = pointer.offset(emit.i64(0) - misalignment);
  Term shift = misalignment.resize(wordBits) * 8;
  auto valueIn = [&](Term whole) { return (whole >> shift).resize(bits).as(type); };

  Term seen = emit.variable(shift.type(), "seen");
  seen.store(emit.CreateLoad(shift.type(), word, /*isVolatile=*/true));
  emit.loop(
      emit.getFalse(), [](Term isDone) { return ~isDone; },
      [&](Term) {
        Term expected = seen.load(shift.type());
        Term others = expected & ~(shift.like(maxUIntN(bits)) << shift);
        Term wanted = others | (update(valueIn(expected)).asInteger().resize(wordBits) << shift);
        Value *pair =
            emit.CreateAtomicCmpXchg(word, expected, wanted, {}, order,
                                     AtomicCmpXchgInst::getStrongestFailureOrdering(order), scope);
        Term found = emit(emit.CreateExtractValue(pair, 0));
        seen.store(found);
        return found == expected;
      });
  return valueIn(seen.load(shift.type()));
}

} // namespace

Value *expandAtomic(Emitter &emit, Instruction &instruction) {
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    AtomicRMWInst::BinOp operation = update->getOperation();
    bool isRare = is_contained(
        {AtomicRMWInst::Nand, AtomicRMWInst::FSub, AtomicRMWInst::FMin, AtomicRMWInst::FMax},
        operation);
    if (update->getType()->isPointerTy() ||
        (!isRare && update->getType()->getScalarSizeInBits() >= 32))
      return nullptr;
    return updateInWord(emit, emit(update->getPointerOperand()), update->getType(),
                        update->getOrdering(), update->getSyncScopeID(), [&](Term old) {
                          return emit(
                              buildAtomicRMWValue(operation, emit, old, update->getValOperand()));
                        });
  }
  auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  if (!swap) return nullptr;
  Term expected = emit(swap->getCompareOperand());
  if (!expected.type()->isIntegerTy() || expected.bits() >= 32) return nullptr;
  Term old = updateInWord(emit, emit(swap->getPointerOperand()), expected.type(),
                          swap->getMergedOrdering(), swap->getSyncScopeID(), [&](Term value) {
                            return (value == expected).choose(swap->getNewValOperand(), value);
                          });
  return emit.CreateInsertValue(
      emit.CreateInsertValue(Constant::getNullValue(swap->getType()), old, 0), old == expected, 1);
}

} // namespace cuport
