#include "translator/block/BlockForm.h"
#include "translator/analyze/PointerUses.h"
#include "translator/block/AddForgottenBarriers.h"

#include "translator/analyze/Convergence.h"
#include "translator/block/GangCosts.h"
#include "translator/block/InPlace.h"
#include "translator/block/KeepInMemory.h"
#include "translator/block/LowerWarps.h"
#include "translator/block/MarkStreams.h"
#include "translator/block/MeetAcrossBranches.h"
#include "translator/block/PartedWarps.h"
#include "translator/block/RejoinFailures.h"
#include "translator/block/SimplifyThread.h"
#include "translator/block/SplitByQuotients.h"
#include "translator/block/TidyVectorCode.h"
#include "translator/block/WorkerKernel.h"
#include "translator/optimize/SeparateAllocations.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"
#include "translator/support/SingleAxes.h"
#include "translator/thread/LowerAtomics.h"

#include <llvm/Analysis/ValueTracking.h>

#include <cmath>

using namespace llvm;

namespace cuport {
namespace {

using block::Layout;
using block::PreparedKernel;

/// PoCL takes about five seconds to build this much.
constexpr size_t kMaxBuildEffort = 15000;

enum class Purpose : uint8_t { AnyLaunch, MostLaunches, FewLaunches, OneThreadAtATime };

/// Whether a write through a parameter keeps other accesses from leaving a loop with no barrier, or
/// from moving together.
bool gainsFromSeparateAllocations(Function &kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  auto isGlobal = [](const Instruction &access) {
    const Value *object = getUnderlyingObject(getLoadStorePointerOperand(&access), 0);
    return !isa<AllocaInst>(object) && !isPointerInto(*object, kSharedSpace);
  };
  return any_of(instructionsOf<StoreInst>(kernel), [&](StoreInst *store) {
    const Loop *loop = loops.getLoopFor(store->getParent());
    return isGlobal(*store) && ((loop && !hasBarrier(*loop)) ||
                                any_of(make_range(store->getIterator(), store->getParent()->end()),
                                       [&](const Instruction &later) {
                                         return isa<LoadInst>(later) && isGlobal(later);
                                       }));
  });
}

/// A narrow tile leaves lanes idle, where the flat layout has none idle but must gather.
uint32_t narrowestTileOf(const block::Regions &regions) {
  auto costIn = [&](Layout layout) {
    double cost = 1;
    for (const auto &shapes : block::Plan(regions, layout, false).divergence)
      cost += block::gangCostOf(shapes->flow.blocks(), *shapes);
    return cost;
  };
  return std::clamp<uint32_t>(
      std::lround(kPartLanes * costIn(Layout::Tiles) / costIn(Layout::Flat)), 3, kPartLanes);
}

PreparedKernel prepare(Function &code, const KernelFacts &facts, Purpose purpose) {
  PreparedKernel kernel{&code, facts};
  bool isSharp = purpose == Purpose::FewLaunches;
  kernel.needsSeparateAllocations = isSharp && !facts.hasWaitingLoops && !facts.hasGridBarriers &&
                                    gainsFromSeparateAllocations(code) &&
                                    assumeSeparateAllocations(code, facts);
  relaxAtomics(code);
  // A lane that stops with another might hold a lock.
  if (!facts.hasWaitingLoops) block::rejoinFailures(code);
  if (facts.hasBarriers) block::addForgottenBarriers(code);
  block::simplifyThread(code, facts);
  if (isSharp)
    kernel.atomicTables =
        block::deferAtomics(block::deferrableAtomicsOf(code, facts), kernel.memory.bytes);
  kernel.needsSeparateAllocations |= !kernel.atomicTables.empty();
  block::markStreams(code);
  if (isSharp && !facts.hasSignals && !facts.hasGridBarriers) block::markOutputs(code);
  bool yields = facts.hasWaitingLoops;
  if (yields) block::insertYields(code);
  if (facts.hasWarpOperations) {
    std::vector<CallInst *> calls = block::operationsOfPartedWarps(code, Layout::Flat);
    if (const size_t most = calls.size(); most && purpose != Purpose::AnyLaunch) {
      calls = block::operationsOfPartedWarps(code, Layout::WholeRows);
      kernel.needsWholeRows = calls.size() < most;
    }
    block::meetAcrossBranches(code, calls);
    yields |= !calls.empty();
  }
  bool pauses = facts.hasBarriers || yields;
  kernel.runsInStep = !pauses || (!yields && !facts.hasGridBarriers &&
                                  reachesBarriersTogether(code, Races::MayHappen));
  block::lowerWarpOperations(code);
  if (isSharp && facts.hasBarriers && !yields) block::keepInMemory(code);
  block::placeMemory(code, pauses, purpose != Purpose::OneThreadAtATime, kernel.memory);
  kernel.regions = block::splitIntoRegions(code, kernel.runsInStep);
  return kernel;
}

/// Hands out a kernel's variants, the sharpest first.
class VariantMaker {
public:
  VariantMaker(Function &kernel, Purpose purpose, VariantSink sink)
      : facts(factsOf(kernel)), original(kernel), general(kernel), sink(sink) {
    dropUnsafeRestrict(*original, facts);
    dropUnsafeRestrict(*general, facts);
    plain = prepare(*general, facts, purpose);
    // Threads that share memory with no barrier count on their warp.
    needsLockstep = facts.seesWarps() || facts.sharedBytes > 0 ||
                    any_of(kernel.args(),
                           [](const Argument &each) { return isPointerInto(each, kSharedSpace); });
    const block::InPlace inPlace = block::inPlaceWorkOf(kernel);
    isInPlace = inPlace != block::InPlace::None;
    keepsWarps = inPlace == block::InPlace::WithinWarps;
    mayRunAlone = plain.regions.all.size() == 1 && !needsLockstep;
  }

  void addMostGeneral() {
    emitWorkerKernel(plain, {Layout::WholeRows, Layout::Flat}, {.label = "block"}, sink);
  }

  void addAll() {
    plain.setsBlocksAside = facts.hasWaitingLoops && !facts.hasGridBarriers;
    // Vectors take several times the effort of a thread's own code, so the attempt can be spared.
    const bool isHuge = (*original).getInstructionCount() > kMaxBuildEffort * 2 / 3;
    if (isHuge || !addSharpest()) {
      plain.isCompact = true;
      if ((isHuge && mayRunAlone) ||
          !add(plain, Layout::WholeRows, mayRunAlone ? kMaxBuildEffort : SIZE_MAX)) {
        if (!isHuge) addForLargeGrids();
        return emitWorkerKernel(prepare(*original, facts, Purpose::OneThreadAtATime),
                                {Layout::Single}, {.label = "block, one thread at a time"}, sink);
      }
      if (facts.readsThreadIndex[1]) add(plain, Layout::Tiles);
    }
    // A launch that the first ones do not suit is rare, and may take a layout that is less sharp.
    // Blocks that are not whole warps are rarer still for a large kernel with warp operations.
    if (!facts.hasWarpOperations)
      add(plain, Layout::Single);
    else
      plain.isCompact |= firstEffort > kMaxBuildEffort / 4;
    if (!plain.isCompact) add(plain, Layout::Rows);
    if (plain.needsWholeRows) {
      PreparedKernel flat = prepare(*original, facts, Purpose::AnyLaunch);
      flat.setsBlocksAside = plain.setsBlocksAside;
      flat.isCompact = true;
      plain = std::move(flat);
    }
    add(plain, Layout::Flat);
  }

private:
  /// With so many threads, vectors repay a long build.
  void addForLargeGrids() {
    constexpr uint64_t kLeastThreads = 1 << 16;
    image::Bound threads{{}, kLeastThreads};
    for (uint32_t axis = 0; axis < 3; ++axis)
      for (auto kind : {image::Bound::Factor::Kind::GridDim, image::Bound::Factor::Kind::BlockDim})
        threads.factors.push_back({kind, axis});
    plain.bounds.push_back(threads);
    if (add(plain, Layout::WholeRows, 4 * kMaxBuildEffort) && facts.readsThreadIndex[1])
      add(plain, Layout::Tiles);
  }

  /// Returns false, with nothing added, if the code takes more than `mostEffort` to build.
  bool add(const PreparedKernel &kernel, Layout layout, size_t mostEffort = SIZE_MAX) {
    if (kernel.needsWholeRows && (layout == Layout::Rows || layout == Layout::Tiles)) return true;
    // No launch in the file has rows to pair.
    if (layout == Layout::Tiles && !kernel.regrouping &&
        (*original).getFnAttribute(kSingleAxes).getValueAsString().contains('y'))
      return true;
    image::Variant variant;
    variant.label = std::string("block, ") + (kernel.regrouping ? "regrouped" : nameOf(layout));
    // With no barrier, nothing but lockstep orders the rows of a warp that works in place.
    const bool needsWarps = facts.seesWarps() || keepsWarps || (isInPlace && !facts.hasBarriers);
    if (!kernel.regrouping)
      variant.blockShapes =
          blockShapesOf(layout, layout == Layout::Single ? needsLockstep || isInPlace : needsWarps);
    else if (unsigned axis = kernel.regrouping->laneAxis)
      variant.label += std::string(" along ") + "xyz"[axis];
    if (layout == Layout::Tiles && !kernel.regrouping && !needsWarps)
      variant.blockShapes.front().minX = narrowestTileOf(kernel.regions);
    if (kernel.splitsByQuotients) variant.label += ", split by quotients";
    if (kernel.needsSeparateAllocations) variant.label += ", separate allocations";
    bool fits = true;
    emitWorkerKernel(kernel, {layout}, variant, [&](Function &code, image::Variant made) {
      // These take a warp's lanes apart, and a lone warp may count on loading before it stores.
      if (isInPlace && (kernel.regrouping || kernel.splitsByQuotients)) {
        constexpr auto kAxis = image::Bound::Factor::Kind::BlockDim;
        made.bounds.push_back({{{kAxis, 0}, {kAxis, 1}, {kAxis, 2}}, kWarpSize + 1});
        // So may a row that lies in one warp.
        if (kernel.regrouping && kernel.regrouping->laneAxis != 0)
          made.bounds.push_back(
              {{{image::Bound::Factor::Kind::GridDim, 0}, {kAxis, 0}}, kWarpSize + 1});
      }
      if (!firstEffort) firstEffort = block::buildEffortOf(code);
      fits = block::buildEffortOf(code) <= mostEffort;
      if (fits) sink(code, std::move(made));
    });
    return fits;
  }

  /// Prepares `code`, a copy of the original, with what only some launches allow.
  PreparedKernel prepareSharp(Function &code) {
    PreparedKernel kernel = prepare(code, facts, Purpose::FewLaunches);
    kernel.setsBlocksAside = plain.setsBlocksAside;
    return kernel;
  }

  void split(PreparedKernel &kernel) const {
    if (!kernel.runsInStep || keepsWarps) return;
    for (block::Region &region : kernel.regions.all)
      kernel.splitsByQuotients |= block::splitByQuotients(**region.code, kernel.bounds);
  }

  bool addRegrouped(unsigned axis, bool isFirst) {
    Draft code(*original);
    block::Regrouping regrouping = block::regroup(*code, axis);
    PreparedKernel kernel = prepareSharp(*code);
    kernel.bounds = regrouping.bounds;
    kernel.regrouping = regrouping;
    if (regrouping.layout == Layout::WholeRows) split(kernel);
    return add(kernel, regrouping.layout, isFirst ? kMaxBuildEffort : SIZE_MAX);
  }

  bool addSharpest() {
    if (auto axes = mayRunAlone && !keepsWarps ? block::laneAxesOf(*original, facts)
                                               : SmallVector<unsigned, 2>();
        !axes.empty()) {
      if (!all_of(axes, [&](unsigned axis) { return addRegrouped(axis, axis == axes.front()); }))
        return false;
      if (isInPlace && facts.readsThreadIndex[1]) add(plain, Layout::Tiles);
      return true;
    }
    Draft code(*original);
    PreparedKernel kernel = prepareSharp(*code);
    if (!facts.readsThreadIndex[1]) split(kernel);
    if (!add(kernel, Layout::WholeRows, kMaxBuildEffort)) return false;
    if (facts.readsThreadIndex[1]) add(kernel, Layout::Tiles);
    return true;
  }

  KernelFacts facts;
  Draft original;
  Draft general;
  VariantSink sink;
  PreparedKernel plain;
  size_t firstEffort = 0;
  bool needsLockstep = false;
  bool isInPlace = false;
  bool keepsWarps = false;
  bool mayRunAlone = false;
};

} // namespace

void makeBlockForm(Function &kernel, Wanted wanted, VariantSink sink) {
  if (wanted == Wanted::MostGeneral)
    return VariantMaker(kernel, Purpose::AnyLaunch, sink).addMostGeneral();
  VariantMaker(kernel, Purpose::MostLaunches, sink).addAll();
}

} // namespace cuport
