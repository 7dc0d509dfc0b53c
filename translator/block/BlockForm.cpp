#include "translator/block/BlockForm.h"

#include "translator/analyze/Convergence.h"
#include "translator/block/LowerWarps.h"
#include "translator/block/MarkStreams.h"
#include "translator/block/SimplifyThread.h"
#include "translator/block/WorkerKernel.h"
#include "translator/optimize/SeparateAllocations.h"
#include "translator/thread/LowerAtomics.h"

using namespace llvm;

namespace cuport {
namespace {

using block::Layout;

block::PreparedKernel prepare(Function &code, const KernelFacts &facts) {
  block::PreparedKernel kernel{&code, facts};
  relaxAtomics(code);
  block::simplifyThread(code, facts);
  block::markStreams(code);
  if (facts.hasWaitingLoops) block::insertYields(code);
  bool pauses = facts.hasBarriers || facts.hasWaitingLoops;
  kernel.runsInStep = !pauses || (!facts.hasWaitingLoops && !facts.hasGridBarriers &&
                                  reachesBarriersTogether(code, Races::MayHappen));
  block::lowerWarpOperations(code);
  kernel.memory = block::placeMemory(code, facts, pauses);
  kernel.regions = block::splitIntoRegions(code);
  return kernel;
}

/// Whether a loop writes memory, which keeps all its loads and stores from leaving it.
bool storesInLoop(Function &kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  return any_of(kernel, [&](const BasicBlock &block) {
    return loops.getLoopFor(&block) && any_of(block, IsaPred<StoreInst>);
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

  std::optional<block::PreparedKernel> fast;
  if (!facts.hasBarriers && storesInLoop(*separate) && assumeSeparateAllocations(*separate, facts))
    fast = prepare(*separate, facts);
  auto add = [&](Layout layout, bool isSeparate) {
    variant.label = std::string("block, ") + nameOf(layout) + (isSeparate ? ", separate allocations" : "");
    variant.needsSeparateAllocations = isSeparate;
    variant.blockShapes = blockShapesOf(layout, facts.seesWarps());
    emitWorkerKernel(isSeparate ? *fast : plain, {layout}, variant, sink);
  };
  // A launch that the first ones do not suit is rare, and may take a layout that is less sharp.
  add(Layout::WholeRows, fast.has_value());
  if (facts.readsThreadIndex[1]) add(Layout::Tiles, fast.has_value());
  add(Layout::Single, false);
  add(Layout::Rows, false);
  add(Layout::Flat, false);
}

} // namespace cuport
