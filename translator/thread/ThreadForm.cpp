#include "translator/thread/ThreadForm.h"

#include "translator/analyze/Convergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/lower/pointers/AssignAddressSpaces.h"
#include "translator/optimize/SeparateAllocations.h"
#include "translator/optimize/TuneForGpus.h"
#include "translator/optimize/WideAccesses.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"
#include "translator/thread/CountLanesThatMet.h"
#include "translator/thread/HideFixedAddresses.h"
#include "translator/thread/KeepRetriesInStep.h"
#include "translator/thread/LowerAtomics.h"

using namespace llvm;

namespace cuport {
namespace {

using enum GpuOperation;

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

void callWarpHelpers(Function *&function) {
  for (CallInst *call : instructionsOf<CallInst>(*function)) {
    std::string name = helperOf(*call);
    SmallVector<Value *> arguments(call->args());
    if (operationOf(*call) == GridBarrier) {
      name = "sync_grid";
      arguments = {
          hiddenParameter(function, {image::HiddenParameter::Kind::Scratch, 0, "scratch"})};
    }
    if (name.empty()) continue;
    Emitter emit(*call);
    Value *result = callHelper(emit, name, call->getType(), arguments,
                               operationOf(*call) == LaneIndex ? Effects::None : Effects::Any);
    replace(*call, call->getType()->isVoidTy() ? nullptr : result);
  }
}

void finish(Draft &draft) {
  hideFixedAddresses(*draft);
  lowerThreadOperations(draft.function);
  runStandardPasses(*draft, "mem2reg,simplifycfg<no-speculate-blocks>,dce");
  zeroUndefined(*draft);
}

} // namespace

void lowerThreadOperations(Function *&function) {
  keepRetriesInStep(*function);
  countLanesThatMet(*function);
  relaxAtomics(*function);
  lowerAtomics(*function);
  callWarpHelpers(function);
}

void makeThreadForm(Function &kernel, Wanted wanted, VariantSink sink) {
  KernelFacts facts = factsOf(kernel);
  image::Variant variant;
  variant.label = "thread";
  if (facts.hasWarpOperations) variant.features |= image::WarpOperations;
  if (facts.hasVolatileStores || facts.hasWaitingLoops || facts.hasGridBarriers ||
      (facts.hasBarriers && !reachesBarriersTogether(kernel, Races::AreAbsent)))
    variant.features |= image::NvidiaScheduling;
  // Sub-groups stand in for warps only where all their lanes take part.
  bool suitsSubGroups = facts.hasWarpOperations && !(variant.features & image::NvidiaScheduling) &&
                        reachesWarpOperationsTogether(kernel);
  if (facts.hasWarpOperations) variant.features |= image::NvidiaScheduling;

  Draft general(kernel);
  dropUnsafeRestrict(*general, facts);
  if (wanted == Wanted::All)
    tuneForGpus(*general, facts, variant,
                [&](Draft &code, const image::Variant &tuned, const Notes &) {
                  finish(code);
                  sink(*code, tuned);
                });
  assignAddressSpacesIn(*general);
  if (Notes notes; wanted == Wanted::All) widenAccesses(*general, notes);
  finish(general);
  if (wanted == Wanted::All || !suitsSubGroups) sink(*general, variant);
  if (!suitsSubGroups) return;
  variant.label += ", whole warps";
  variant.features &= ~image::NvidiaScheduling;
  variant.blockShapes = {{.multipleOfX = kWarpSize}};
  sink(*general, variant);
}

} // namespace cuport
