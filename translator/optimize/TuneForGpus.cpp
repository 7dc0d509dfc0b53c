#include "translator/optimize/TuneForGpus.h"

#include "translator/analyze/FlowOrder.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/lower/pointers/AssignAddressSpaces.h"
#include "translator/optimize/BatchLoops.h"
#include "translator/optimize/LaunchShape.h"
#include "translator/optimize/LiftCommonCode.h"
#include "translator/optimize/LoadFirst.h"
#include "translator/optimize/MemoryAccess.h"
#include "translator/optimize/MergeBlocks.h"
#include "translator/optimize/PadSharedArrays.h"
#include "translator/optimize/Polynomial.h"
#include "translator/optimize/RemoveBarriers.h"
#include "translator/optimize/RowStage.h"
#include "translator/optimize/SeparateAllocations.h"
#include "translator/optimize/UnrollTileLoops.h"
#include "translator/optimize/WideAccesses.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/StandardPasses.h"

#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueHandle.h>

#include <cmath>

using namespace llvm;

namespace cuport {
namespace {

/// Larger kernels gain little, and would slow the compiler.
constexpr unsigned kMaxInstructions = 5000;
constexpr unsigned kMaxMergedInstructions = 1600, kMaxMergedLoads = 64;
/// Registers for a batch of loads, where many threads hide latency, and where few must.
constexpr unsigned kBatchRegisters = 16, kDeepBatchRegisters = 128, kFewItems = 512;
/// A warp with less weight than this ends before its loads can overlap with much else.
constexpr double kShortWeight = 400;
/// That of one field of a `float4`.
constexpr double kWidestStoreSpread = 4;

/// Threads that signal to one another, or read the clock, rely on more than CUDA's model promises.
bool isTunable(Function &kernel, const KernelFacts &facts) {
  return !facts.hasWaitingLoops && !facts.hasGridBarriers &&
         kernel.getInstructionCount() <= kMaxInstructions &&
         all_of(instructions(kernel), [](const Instruction &each) {
           if (isa<CallInst>(each))
             return !each.mayReadOrWriteMemory() || operationOf(each) != GpuOperation::None;
           return !each.isVolatile() &&
                  (!each.isAtomic() || isa<AtomicRMWInst, AtomicCmpXchgInst>(each));
         });
}

/// Whether a global load may come after a global store, which is all that `restrict` can change.
bool loadsAfterStoring(Function &kernel) {
  FlowOrder flow(kernel);
  bool hasStored = false;
  for (BasicBlock *block : flow.blocks())
    for (Instruction &instruction : *block) {
      MemoryAccess access(instruction);
      if (!access.isIn(kGlobalSpace)) continue;
      if (access.writes ? flow.loops.getLoopFor(block) != nullptr : hasStored) return true;
      hasStored |= access.writes;
    }
  return false;
}

void tidy(Function &kernel) {
  runStandardPasses(kernel, "mem2reg");
  zeroUndefined(kernel);
  runStandardPasses(kernel, "adce,instsimplify,simplifycfg,early-cse<memssa>,simplifycfg,adce");
  zeroUndefined(kernel);
  expandConstantExpressions(kernel);
}

void keepAccumulatorsInRegisters(Function &kernel, Notes &notes) {
  runStandardPasses(kernel, "early-cse,simplifycfg<bonus-inst-threshold=6>");
  rotateStraightLoops(kernel);
  std::vector<std::pair<WeakVH, Note>> stores;
  for (StoreInst *store : instructionsOf<StoreInst>(kernel))
    if (MemoryAccess access(*store); !access.isIn(kPrivateSpace))
      stores.emplace_back(store,
                          Note{"accumulators", positionOf(*store).line,
                               access.objectName() + " stays in a register until the loop ends"});
  runStandardPasses(kernel, "loop-mssa(licm)");
  for (auto &[store, note] : stores)
    if (!store && !is_contained(notes.all, note)) notes.all.push_back(note);
  zeroUndefined(kernel);
  tidy(kernel);
}

/// NVIDIA's driver joins accesses only if it knows that they are aligned. No array grows by this.
void alignSharedArrays(Function &kernel) {
  constexpr uint64_t kWidestAccess = 16;
  for (GlobalVariable *array : factsOf(kernel).sharedVariables)
    if (kernel.getDataLayout().getTypeAllocSize(array->getValueType()) % kWidestAccess == 0)
      array->setAlignment(std::max(Align(kWidestAccess), array->getAlign().valueOrOne()));
}

struct Merging {
  unsigned blocksX, blocksY, minItems, maxBlockThreads;
};

class Tuner {
public:
  Tuner(Function &original, const KernelFacts &facts, const image::Variant &general, TunedSink sink)
      : kernel(original), facts(facts), variant(general), sink(sink) {
    variant.tuning.isOptional = true;
    variant.allocationLimit = kAllocationLimit;
  }

  void run() {
    assignAddressSpacesIn(*kernel);
    expandConstantExpressions(*kernel);
    normalizeFlow(*kernel);
    if (loadsAfterStoring(*kernel) && assumeSeparateAllocations(*kernel, facts)) {
      variant.needsSeparateAllocations = true;
      notes.add("separate allocations", *kernel, "pointer arguments are taken not to overlap");
    }
    keepAccumulatorsInRegisters(*kernel, notes);
    liftCommonCode(*kernel, notes);
    removeNeedlessBarriers(*kernel, notes);
    launch.block = likelyBlockOf(*kernel);
    padSharedArrays(*kernel, launch, notes);
    variant.tuning.smallParameters = parametersWorthFixing(*kernel);
    variant.tuning.divisorParameters = divisorsWorthFixing(*kernel, launch, notes);

    bool worksAlone = !facts.hasBarriers && !facts.seesWarps() && facts.sharedVariables.empty() &&
                      none_of((*kernel).args(), [](const Argument &each) {
                        return isPointerInto(each, kSharedSpace);
                      });
    if (worksAlone && facts.readsThreadIndex[1]) swapAxesIfBetter();
    variant.tuning.alignableParameters = pointersWorthAligning(*kernel, notes);
    if (worksAlone && !facts.hasSignals) variant.tuning.ignoredAxes = unreadAxesOf(*kernel);
    // A loop that tests at its end has one branch for the blocks to agree on, and less to repeat.
    Draft rotated(*kernel);
    runStandardPasses(*rotated, "loop-mssa(loop-rotate,licm)");
    tidy(*rotated);
    for (const Merging &merging : chooseMergings(*rotated)) addMerged(*rotated, merging);

    if (worksAlone) addStaged();
    variant.tuning.allowsRegrouping = worksAlone && knowsOnlyGlobalIndices(*kernel);
    addDeeplyBatched();
    batchLoops(*kernel, kBatchRegisters, notes);
    finish(kernel, variant, notes, "");
  }

private:
  double weight(Function &code) const {
    return weightOf(code, estimateCosts(code, launch, Effort::Quick));
  }

  void swapAxesIfBetter() {
    constexpr double kWorthwhile = 0.6;
    Draft trial(*kernel);
    swapAxes(*trial);
    if (weight(*trial) > kWorthwhile * weight(*kernel)) return;
    swapAxes(*kernel);
    variant.tuning.swapsAxes = true;
    notes.add("axes swapped", *kernel, "warps run along y, where addresses are neighbours");
  }

  std::vector<Merging> chooseMergings(Function &code) const {
    Costs costs = estimateCosts(code, launch, Effort::Quick);
    double before = weightOf(code, costs);
    auto share = [&](unsigned blocksX, unsigned blocksY) {
      std::optional<MergeEstimate> merged = estimateMerging(code, costs, blocksX, blocksY);
      bool isSound = merged && merged->instructions <= kMaxMergedInstructions &&
                     merged->loads <= kMaxMergedLoads && !merged->loopsApart;
      return isSound ? merged->weight / before : HUGE_VAL;
    };
    auto reads = [&](unsigned axis) {
      return any_of(instructions(code), [&](const Instruction &each) {
        return operationOf(each) == GpuOperation::BlockIndex && axisOf(each) == axis;
      });
    };
    double alongX = reads(0) ? share(4, 1) : HUGE_VAL, alongY = reads(1) ? share(1, 4) : HUGE_VAL;
    double best = std::min(alongX, alongY);
    if (before > kShortWeight && std::max(alongX, alongY) < 1 && share(4, 4) < 0.75 * best)
      return {{4, 4, 400, 256}, {2, 2, 400, 1024}};
    // The fields of a large struct fill cache lines one by one, and more lines would not stay.
    if (before <= kShortWeight && any_of(instructionsOf<StoreInst>(code), [&](StoreInst *store) {
          Cost cost = costs.lookup(store);
          return MemoryAccess(*store).isIn(kGlobalSpace) &&
                 cost.transactions > kWidestStoreSpread * cost.leastTransactions;
        }))
      return {};
    if (before <= kShortWeight / 4 && alongX <= 1 && share(8, 1) <= 1)
      return {{8, 1, 8192, 1024}, {4, 1, 1536, 1024}};
    if (before <= kShortWeight && alongX <= 1) return {{4, 1, 1536, 1024}};
    if (best > 0.8) return {};
    return {alongY < alongX ? Merging{1, 4, 1024, 512} : Merging{4, 1, 1024, 512}};
  }

  void addMerged(Function &original, const Merging &merging) {
    Draft code(original);
    image::Variant merged = variant;
    merged.tuning.blocksX = merging.blocksX;
    merged.tuning.blocksY = merging.blocksY;
    merged.tuning.minItemsPerProcessor = merging.minItems;
    merged.tuning.maxBlockThreads = merging.maxBlockThreads;
    mergeBlocks(code, merged.tuning);
    tidy(*code);
    Notes done = notes;
    std::string shape = std::to_string(merging.blocksX) + "x" + std::to_string(merging.blocksY);
    done.add("blocks merged", *code,
             "a work-group runs " + shape + " blocks, and does what they share once");
    batchLoops(*code, kBatchRegisters, done);
    finish(code, merged, done, ", " + shape + " blocks");
  }

  void addStaged() {
    Draft code(*kernel);
    Notes done = notes;
    if (!stageRows(*code, estimateCosts(*code, launch, Effort::Quick), done)) return;
    image::Variant staged = variant;
    staged.features |= image::WarpOperations | image::NvidiaScheduling;
    staged.tuning.maxBlockThreads = RowStage::kMaxThreads;
    staged.tuning.minItemsPerProcessor = RowStage::kMaxThreads;
    finish(code, staged, done, ", staged rows");
  }

  void addDeeplyBatched() {
    Draft code(*kernel);
    Notes done = notes;
    if (!batchLoops(*code, kDeepBatchRegisters, done)) return;
    image::Variant deep = variant;
    deep.tuning.maxItemsPerProcessor = kFewItems;
    finish(code, deep, done, ", few threads");
  }

  void finish(Draft &code, image::Variant tuned, Notes done, const std::string &kind) {
    shareAddresses(*code);
    tidy(*code);
    widenAccesses(*code, done);
    unrollTileLoops(*code);
    loadFirst(*code, done);
    alignSharedArrays(*code);
    tuned.usesFixedBlockShape = !tuned.tuning.allowsRegrouping;
    if (tuned.usesFixedBlockShape) fixBlockShape(*code);
    tuned.tuning.staticSharedBytes = factsOf(*code).sharedBytes;
    tuned.label += (kind.empty() ? ", tuned" : kind) +
                   (tuned.tuning.swapsAxes ? ", axes swapped" : "") +
                   (tuned.needsSeparateAllocations ? ", separate allocations" : "");
    sink(code, tuned, done);
  }

  Draft kernel;
  const KernelFacts &facts;
  image::Variant variant;
  TunedSink sink;
  SampleLaunch launch;
  Notes notes;
};

} // namespace

void tuneForGpus(Function &kernel, const KernelFacts &facts, const image::Variant &general,
                 TunedSink sink) {
  if (isTunable(kernel, facts)) Tuner(kernel, facts, general, sink).run();
}

} // namespace cuport
