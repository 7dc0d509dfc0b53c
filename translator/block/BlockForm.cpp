#include "translator/block/BlockForm.h"

#include "translator/analyze/Convergence.h"
#include "translator/block/LowerWarps.h"
#include "translator/block/MarkStreams.h"
#include "translator/block/MeetAcrossBranches.h"
#include "translator/block/SimplifyThread.h"
#include "translator/block/TidyVectorCode.h"
#include "translator/block/WorkerKernel.h"
#include "translator/optimize/SeparateAllocations.h"
#include "translator/support/AddressSpaces.h"
#include "translator/thread/LowerAtomics.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace cuport {
namespace {

using block::Layout;

/// PoCL takes about five seconds to build this much.
constexpr size_t kMaxBuildEffort = 15000;

block::PreparedKernel prepare(Function &code, const KernelFacts &facts, bool isVector = true) {
  block::PreparedKernel kernel{&code, facts};
  relaxAtomics(code);
  block::simplifyThread(code, facts);
  block::markStreams(code);
  bool yields =
      (facts.hasWarpOperations && block::meetAcrossBranches(code)) || facts.hasWaitingLoops;
  if (facts.hasWaitingLoops) block::insertYields(code);
  bool pauses = facts.hasBarriers || yields;
  kernel.runsInStep = !pauses || (!yields && !facts.hasGridBarriers &&
                                  reachesBarriersTogether(code, Races::MayHappen));
  block::lowerWarpOperations(code);
  kernel.memory = block::placeMemory(code, pauses, isVector);
  kernel.regions = block::splitIntoRegions(code);
  return kernel;
}

/// Whether a loop with no barrier writes through a parameter, which keeps its other loads and
/// stores from leaving it.
bool storesInLoop(Function &kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  return any_of(instructionsOf<StoreInst>(kernel), [&](const StoreInst *store) {
    const Loop *loop = loops.getLoopFor(store->getParent());
    const Value *object = getUnderlyingObject(store->getPointerOperand(), 0);
    return loop && !isa<AllocaInst>(object) && !isPointerInto(*object, kSharedSpace) &&
           !hasBarrier(*loop);
  });
}

} // namespace

void makeBlockForm(Function &kernel, Wanted wanted, VariantSink sink) {
  KernelFacts facts = factsOf(kernel);
  Draft general(kernel);
  dropUnsafeRestrict(*general, facts);
  Draft separate(*general);
  block::PreparedKernel plain = prepare(*general, facts);
  image::Variant variant;
  variant.label = "block";
  if (wanted == Wanted::MostGeneral)
    return emitWorkerKernel(plain, {Layout::WholeRows, Layout::Flat}, variant, sink);

  plain.setsBlocksAside = facts.hasWaitingLoops && !facts.hasGridBarriers;
  std::optional<block::PreparedKernel> fast;
  if (plain.runsInStep && storesInLoop(*separate) && assumeSeparateAllocations(*separate, facts))
    fast = prepare(*separate, facts);
  // Threads that share memory with no barrier count on their warp.
  bool needsLockstep =
      facts.seesWarps() || facts.sharedBytes > 0 ||
      any_of(kernel.args(), [](const Argument &each) { return isPointerInto(each, kSharedSpace); });
  bool mayRunAlone = plain.regions.all.size() == 1 && !needsLockstep;
  bool isTooLarge = false;
  auto add = [&](Layout layout, bool isSeparate) {
    variant.label =
        std::string("block, ") + nameOf(layout) + (isSeparate ? ", separate allocations" : "");
    variant.needsSeparateAllocations = isSeparate;
    variant.blockShapes =
        blockShapesOf(layout, layout == Layout::Single ? needsLockstep : facts.seesWarps());
    emitWorkerKernel(
        isSeparate ? *fast : plain, {layout}, variant, [&](Function &code, image::Variant made) {
          isTooLarge = layout == Layout::WholeRows && (!plain.isCompact || mayRunAlone) &&
                       block::buildEffortOf(code) > kMaxBuildEffort;
          if (!isTooLarge) sink(code, std::move(made));
        });
  };
  add(Layout::WholeRows, fast.has_value());
  if (isTooLarge) {
    plain.isCompact = true;
    fast.reset();
    add(Layout::WholeRows, false);
  }
  if (isTooLarge) {
    Draft alone(kernel);
    dropUnsafeRestrict(*alone, facts);
    variant = {.label = "block, one thread at a time"};
    return emitWorkerKernel(prepare(*alone, facts, false), {Layout::Single}, variant, sink);
  }
  // A launch that the first ones do not suit is rare, and may take a layout that is less sharp.
  if (facts.readsThreadIndex[1]) add(Layout::Tiles, fast.has_value());
  add(Layout::Single, false);
  if (!plain.isCompact) add(Layout::Rows, false);
  add(Layout::Flat, false);
}

} // namespace cuport
