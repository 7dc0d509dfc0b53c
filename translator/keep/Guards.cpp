#include "translator/keep/Guards.h"

#include "translator/analyze/Convergence.h"
#include "translator/analyze/Divergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/LoopCounts.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/lower/pointers/AssignAddressSpaces.h"
#include "translator/support/Draft.h"
#include "translator/support/KeptCalls.h"
#include "translator/support/Kernels.h"
#include "translator/thread/HideFixedAddresses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport::keep {
namespace {

/// Bounds the time; a value with more sources is taken for data.
constexpr size_t kMaxSources = 200;

enum class Kind : uint8_t { Size, Index, Data };

Kind kindOf(const Value &value) {
  SmallSetVector<const Value *, 16> sources;
  sources.insert(&value);
  Kind kind = Kind::Size;
  for (size_t at = 0; at < sources.size(); ++at) {
    const auto *source = dyn_cast<Instruction>(sources[at]);
    if (!source) continue;
    if (const auto *load = dyn_cast<LoadInst>(source)) {
      const auto *home = dyn_cast<Argument>(getUnderlyingObject(load->getPointerOperand(), 0));
      if (!home || !home->hasByValAttr()) return Kind::Data;
    } else if (source->mayReadOrWriteMemory() || at > kMaxSources) {
      return Kind::Data;
    }
    if (is_contained({GpuOperation::ThreadIndex, GpuOperation::BlockIndex, GpuOperation::LaneIndex},
                     operationOf(*source)))
      kind = Kind::Index;
    sources.insert(source->value_op_begin(), source->value_op_end());
  }
  return kind;
}

bool isSafe(BinaryOperator &division, ScalarEvolution &evolution) {
  Value *divisor = division.getOperand(1);
  if (is_contained({GpuOperation::BlockSize, GpuOperation::GridSize}, operationOf(*divisor)))
    return true;
  const bool isSigned = is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
  return evolution.isKnownPredicateAt(isSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_NE,
                                      evolution.getSCEV(divisor),
                                      evolution.getZero(divisor->getType()), &division);
}

} // namespace

Guards::Place Guards::placeOf(const Instruction &instruction) {
  const DILocation *location = instruction.getDebugLoc();
  return location ? Place(location->getFile(), location->getLine(), location->getColumn())
                  : Place();
}

Guards::Guards(Module &lowered, bool trustsSizes) {
  for (Function *kernel : kernelsOf(lowered)) {
    Draft copy(*kernel);
    assignAddressSpacesIn(*copy);
    for (auto [address, depth] : findFixedAddresses(*copy))
      fixedAddresses[placeOf(*cast<Instruction>(address->getUser()))] = depth;
    LoopCounts counts(*kernel);
    for (BinaryOperator *each : instructionsOf<BinaryOperator>(*kernel)) {
      if (!each->isIntDivRem() || isa<Constant>(each->getOperand(1)) ||
          (trustsSizes && kindOf(*each->getOperand(1)) == Kind::Size &&
           kindOf(*each->getOperand(0)) != Kind::Data))
        continue;
      if (!isSafe(*each, counts.evolution)) guardedDivisions.insert(placeOf(*each));
    }
  }
}

void Guards::apply(Function &function) const {
  // The load and the store of `a[i] += x` go on sharing their address.
  DenseMap<std::pair<Value *, BasicBlock *>, Value *> hidden;
  for (Instruction *each : instructionsOf<Instruction>(function)) {
    if (each->isIntDivRem() && !guardedDivisions.contains(placeOf(*each)))
      each->setMetadata(kPlainDivision, MDNode::get(function.getContext(), {}));
    Value *address = getLoadStorePointerOperand(each);
    const unsigned depth = address ? fixedAddresses.lookup(placeOf(*each)) : 0;
    if (depth == 0 || isa<AllocaInst>(getUnderlyingObject(address, 0))) continue;
    Value *&moved = hidden[{address, each->getParent()}];
    Emitter emit(*each);
    if (!moved) {
      Value *zero = emit.helper("hidden_zero", emit.getInt64Ty(), {emit.i64(depth)});
      zero->setName("zero");
      moved = emit.CreateGEP(getLoadStoreType(each), address, {zero});
    }
    each->setOperand(isa<StoreInst>(each) ? 1 : 0, moved);
  }
}

bool mayBeWidenedWrongly(Function &kernel) {
  const auto choosesPrivate = [](const Instruction &each) {
    SmallVector<const Value *> objects;
    if (isa<PHINode, SelectInst>(each) && each.getType()->isPointerTy())
      getUnderlyingObjects(&each, objects, nullptr, 0);
    return objects.size() > 1 && any_of(objects, IsaPred<AllocaInst>);
  };
  if (any_of(instructions(kernel), choosesPrivate)) return true;
  Draft copy(kernel);
  normalizeFlow(*copy);
  const Divergence divergence(*copy, [](const Instruction &value, ShapeLookup) {
    return seedAcrossBlock(value, Races::AreAbsent);
  });
  return any_of(divergence.flow.loops.getLoopsInPreorder(), [&](const Loop *loop) {
    return divergence.isDivergent(loop) && !(loop->isInnermost() && loop->isOutermost());
  });
}

} // namespace cuport::keep
