#include "translator/thread/ThreadForm.h"

#include "translator/analyze/Divergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/lower/pointers/AssignAddressSpaces.h"
#include "translator/optimize/SeparateAllocations.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"
#include "translator/thread/LowerAtomics.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cuport {
namespace {

using enum GpuOperation;

/// Whether all threads of a block, or all lanes of a warp, are sure to reach each such operation.
/// For warps, that holds for blocks whose rows are whole warps.
bool isConverged(Function &kernel, bool (*isCollective)(GpuOperation), bool isForWarp) {
  Draft draft(kernel);
  normalizeFlow(*draft);
  Divergence divergence(*draft, [&](const Instruction &value, ShapeLookup) -> std::optional<Shape> {
    GpuOperation operation = operationOf(value);
    if (!isForWarp && (operation == ThreadIndex || isWarpOperation(operation))) return Shape::varying();
    if (!isForWarp || !isIndexRegister(operation) || axisOf(value) != 0) return std::nullopt;
    if (operation == ThreadIndex) return Shape{true, 1, kPartLanes, Log2_32(kWarpSize)};
    return Shape::uniform(operation == BlockSize ? Log2_32(kWarpSize) : 0);
  });
  return none_of(instructions(*draft), [&](const Instruction &each) {
    return isCollective(operationOf(each)) && divergence.isPartial(each.getParent());
  });
}

std::string helperOf(const CallInst &call) {
  switch (operationOf(call)) {
  case LaneIndex: return "lane_index";
  case WarpBarrier: return "sync_warp";
  case ShuffleIndex: return "shuffle";
  case ShuffleUp: return "shuffle_up";
  case ShuffleDown: return "shuffle_down";
  case ShuffleXor: return "shuffle_xor";
  case Ballot: return "ballot";
  case ActiveMask: return "active_mask";
  case Match: return "match_any";
  case Reduce: return std::string("reduce_") + reductionOf(call);
  default: return {};
  }
}

void callWarpHelpers(Draft &draft) {
  for (CallInst *call : instructionsOf<CallInst>(*draft)) {
    std::string name = helperOf(*call);
    SmallVector<Value *> arguments(call->args());
    if (operationOf(*call) == GridBarrier) {
      name = "sync_grid";
      arguments = {hiddenParameter(draft.function, {image::HiddenParameter::Kind::Scratch, 0, "scratch"})};
    }
    if (name.empty()) continue;
    Emitter emit(*call);
    Value *result = callHelper(emit, name, call->getType(), arguments,
                               operationOf(*call) == LaneIndex ? Effects::None : Effects::Any);
    replace(*call, call->getType()->isVoidTy() ? nullptr : result);
  }
}

void finish(Draft &draft) {
  assignAddressSpacesIn(*draft);
  relaxAtomics(*draft);
  lowerAtomics(*draft);
  callWarpHelpers(draft);
  runStandardPasses(*draft, "mem2reg,simplifycfg<no-speculate-blocks>,dce");
  zeroUndefined(*draft);
}

} // namespace

void makeThreadForm(Function &kernel, Wanted wanted, VariantSink sink) {
  KernelFacts facts = factsOf(kernel);
  image::Variant variant;
  variant.label = "thread";
  if (facts.hasWarpOperations) variant.features |= image::WarpOperations;
  if (facts.hasVolatileStores || facts.hasWaitingLoops || facts.hasGridBarriers ||
      (facts.hasBarriers && !isConverged(kernel, isBarrier, false)))
    variant.features |= image::NvidiaScheduling;
  // Sub-groups stand in for warps only where all their lanes take part.
  bool suitsSubGroups = facts.hasWarpOperations && !(variant.features & image::NvidiaScheduling) &&
                        isConverged(kernel, isWarpOperation, true);
  if (facts.hasWarpOperations) variant.features |= image::NvidiaScheduling;

  Draft general(kernel);
  dropUnsafeRestrict(*general, facts);
  if (wanted == Wanted::All) {
    Draft separate(*general);
    if (assumeSeparateAllocations(*separate, facts)) {
      image::Variant fast = variant;
      fast.label += ", separate allocations";
      fast.needsSeparateAllocations = true;
      finish(separate);
      sink(*separate, fast);
    }
  }
  finish(general);
  if (wanted == Wanted::All || !suitsSubGroups) sink(*general, variant);
  if (!suitsSubGroups) return;
  variant.label += ", whole warps";
  variant.features &= ~image::NvidiaScheduling;
  variant.blockShapes = {{.multipleOfX = kWarpSize}};
  sink(*general, variant);
}

} // namespace cuport
