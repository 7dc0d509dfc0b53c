#include "translator/block/WidenAtomics.h"

#include "translator/block/CombineLanes.h"
#include "translator/block/DeferAtomics.h"
#include "translator/block/GangCosts.h"
#include "translator/block/Markers.h"
#include "translator/block/ScalarCopy.h"
#include "translator/support/HelperCalls.h"
#include "translator/thread/LowerAtomics.h"

using namespace llvm;

namespace cuport::block {
namespace {

/// All lanes update one integer, so one update serves them all.
void combineIntegers(GangValues &values, AtomicRMWInst &update, Value *mask) {
  Value &operand = *update.getValOperand();
  Term total = combineLanes(values, update.getOperation(), operand, mask);
  Value *old = emitScalarCopy(
      values, update, [&](Value &each) { return &each == &operand ? total : values.base(each); });
  if (update.use_empty()) return;
  auto lower = combineLowerLanes(values, update.getOperation(), operand, mask);
  values.setVectors(update, [&](unsigned part) {
    return updatedValue(values.emit, update.getOperation(), values.splat(old), lower[part], false);
  });
}

/// The same for any other operation, with one compare-and-swap.
void updateInTurn(GangValues &values, LaneArrays &arrays, AtomicRMWInst &update, Value *mask) {
  Emitter &emit = values.emit;
  Value &operand = *update.getValOperand();
  LaneLoop loop(values, arrays);
  loop.prepare(operand);
  updateAtomically(emit, values.base(*update.getPointerOperand()), update.getType(),
                   [&](Term current) {
                     loop.run(mask, [&](Term lane) {
                       Term old = current.load(update.getType());
                       current.store(updatedValue(emit, update.getOperation(), old,
                                                  loop.at(operand, lane), true));
                       if (!update.use_empty()) loop.keep(update, lane, old);
                     });
                   });
  if (!update.use_empty()) loop.collect(update);
}

/// Adds to neighbouring elements several at a time. Returns the lanes that remain.
Term addToRuns(GangValues &values, MemoryWidener &memory, AtomicRMWInst &update, Value *mask) {
  Emitter &emit = values.emit;
  Term rest = emit.i32(0);
  for (unsigned part = 0; part < kParts; ++part) {
    Term start = memory.startOfRun(update, mask, part);
    Value *left =
        callHelper(emit, isWorkerLocal(update) ? "add_to_own_run" : "add_to_run", emit.getInt32Ty(),
                   {start, values.vector(*update.getValOperand(), part), values.partOf(mask, part)},
                   Effects::Any, {kPartLanes, elementNameOf(*update.getType()), ""});
    rest = (emit(left) << part * kPartLanes) | rest;
  }
  return rest;
}

} // namespace

void widenAtomic(GangValues &values, LaneArrays &arrays, MemoryWidener &memory, Instruction &access,
                 Value *mask) {
  auto runEach = [&](Value *lanes) { LaneLoop(values, arrays).runEach(access, lanes); };
  auto *update = dyn_cast<AtomicRMWInst>(&access);
  if (!update || update->getType()->isPointerTy()) return runEach(mask);
  Value &address = *update->getPointerOperand();
  Shape shape = values.shapeOf(address);
  if (shape.isUniform() && canCombine(update->getOperation()))
    return combineIntegers(values, *update, mask);
  if (shape.isUniform() && !isWorkerLocal(access) && !tableOf(access))
    return updateInTurn(values, arrays, *update, mask);
  bool mayBeRun = !shape.isAffine || shape.stride * 8 == update->getType()->getScalarSizeInBits();
  // Integers whose places come from data are nearly always a histogram's.
  bool isSum = update->getOperation() == AtomicRMWInst::FAdd ||
               (update->getOperation() == AtomicRMWInst::Add && !tableOf(access) &&
                !isIrregular(address, values.divergence));
  if (!isSum || !update->use_empty() || !mayBeRun || update->getType()->getScalarSizeInBits() < 32)
    return runEach(mask);
  Term rest = addToRuns(values, memory, *update, mask);
  values.emit.ifThen(rest != 0, [&] { runEach(rest); });
}

} // namespace cuport::block
