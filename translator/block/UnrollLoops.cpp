#include "translator/block/UnrollLoops.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/analyze/LoopCounts.h"
#include "translator/block/GangCosts.h"
#include "translator/block/Plan.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/optimize/LoopHints.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// A larger loop is left as it is even if it holds a shuffle.
constexpr size_t kMaxUnrolledLoopSize = 100;
constexpr size_t kMaxRowLoopSize = 40;
/// What a kernel may grow by, in instructions that unrolling does not fold away.
constexpr uint64_t kMaxGrowth = 700;
constexpr unsigned kMaxRounds = 64;

using Loops = SmallSetVector<const Loop *, 8>;

uint64_t sizeOf(Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

/// The flow must be normal.
struct LoopFacts : LoopCounts {
  explicit LoopFacts(Function &kernel)
      : LoopCounts(kernel), divergence(shapesInWholeRows(kernel)) {}

  /// The loop in which `access` goes from one element to the next.
  const Loop *walkedLoopOf(Instruction &access) {
    const auto *walk =
        dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(getLoadStorePointerOperand(&access)));
    const auto *step = walk ? dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution)) : nullptr;
    return step && step->getAPInt().abs() == sizeOf(access) ? walk->getLoop() : nullptr;
  }

  bool hasOwnRow(const Instruction &access, int64_t leastBytes) const {
    Shape shape = divergence.shapeOf(*getLoadStorePointerOperand(&access));
    return !shape.isAffine || shape.stride >= leastBytes;
  }

  /// Zero unless the loop may be unrolled whole.
  unsigned roundsOf(const Loop &loop) {
    unsigned rounds = evolution.getSmallConstantTripCount(&loop);
    return rounds <= kMaxRounds && !hasBarrier(loop) ? rounds : 0;
  }

  /// Whether `value` is a constant, or a fixed place in an array, once the loops that this adds to
  /// `needed` are unrolled.
  bool folds(const Value &value, Loops &needed, unsigned depth = 12) {
    if (isa<Constant, AllocaInst>(value)) return true;
    const auto *instruction = dyn_cast<Instruction>(&value);
    if (!instruction || depth == 0 || isa<CallInst, LoadInst>(value)) return false;
    if (!isa<PHINode>(value))
      return all_of(instruction->operand_values(),
                    [&](const Value *each) { return folds(*each, needed, depth - 1); });
    const Loop *loop = loops.getLoopFor(instruction->getParent());
    if (!loops.isLoopHeader(instruction->getParent()) || !roundsOf(*loop)) return false;
    if (!open.insert(&value).second) return true;
    needed.insert(loop);
    bool all = all_of(instruction->operand_values(),
                      [&](const Value *each) { return folds(*each, needed, depth - 1); });
    open.erase(&value);
    return all;
  }

  uint64_t growthOf(const Loops &unrolled) {
    uint64_t growth = 0;
    for (const BasicBlock *block : divergence.flow.blocks()) {
      uint64_t copies = 1;
      for (const Loop *loop = loops.getLoopFor(block); loop; loop = loop->getParentLoop())
        if (unrolled.contains(loop)) copies = SaturatingMultiply<uint64_t>(copies, roundsOf(*loop));
      if (copies > kMaxGrowth) return copies;
      for (const Instruction &each : *block)
        if (const Value *address = getLoadStorePointerOperand(&each))
          growth += isa<AllocaInst>(getUnderlyingObject(address, 0)) ? 0 : 2 * (copies - 1);
        else if (!isa<PHINode, GetElementPtrInst, SExtInst, ZExtInst>(each) &&
                 !each.isTerminator() && divergence.shapeOf(each).needsVector())
          growth += (isa<CallInst>(each) && !isShortArithmetic(each) ? 10 : 1) * (copies - 1);
    }
    return growth;
  }

  Divergence divergence;
  DenseSet<const Value *> open;
};

} // namespace

bool unrollArrayLoops(Function &kernel) {
  normalizeFlow(kernel);
  LoopFacts facts(kernel);
  // What each array, and each row, needs; nothing if one of its accesses cannot be helped.
  MapVector<const Value *, std::optional<Loops>> needs;
  for (Instruction &access : instructions(kernel)) {
    const Value *address = getLoadStorePointerOperand(&access);
    if (!address) continue;
    if (const Value *array = getUnderlyingObject(address, 0); isa<AllocaInst>(array)) {
      std::optional<Loops> &needed = needs.insert({array, Loops()}).first->second;
      if (needed && !facts.folds(*address, *needed)) needed.reset();
    } else if (const Loop *loop = facts.walkedLoopOf(access);
               loop && loop->getNumBlocks() == 1 && facts.roundsOf(*loop) &&
               facts.roundsOf(*loop) <= kPartLanes &&
               facts.hasOwnRow(access, static_cast<int64_t>(2 * sizeOf(access)))) {
      needs[&access].emplace().insert(loop);
    }
  }
  Loops chosen;
  for (const std::optional<Loops> &needed : make_second_range(needs)) {
    Loops more = chosen;
    if (needed && more.set_union(*needed) && facts.growthOf(more) <= kMaxGrowth) chosen = more;
  }
  if (chosen.empty()) return false;
  for (Loop *loop : facts.loops.getLoopsInPreorder())
    setHint(*loop, chosen.contains(loop) ? kUnrollWhole : kDoNotUnroll);
  runStandardPasses(kernel, "loop(loop-unroll-full),instsimplify,simplifycfg,sroa<modify-cfg>");
  zeroUndefined(kernel);
  runStandardPasses(kernel, "instsimplify,early-cse,simplifycfg");
  return true;
}

void unrollRowLoops(Function &kernel) {
  normalizeFlow(kernel);
  LoopFacts facts(kernel);
  bool hasAny = false;
  for (Loop *loop : facts.loops.getLoopsInPreorder()) {
    BasicBlock &body = *loop->getHeader();
    uint64_t widest = 0;
    for (Instruction &instruction : body) {
      if (isa<LoadInst, StoreInst>(instruction) && facts.walkedLoopOf(instruction) == loop &&
          facts.hasOwnRow(instruction, kCacheLine))
        widest = std::max(widest, sizeOf(instruction));
    }
    bool isWorthIt =
        widest > 0 && loop->getNumBlocks() == 1 && body.size() <= kMaxRowLoopSize &&
        !facts.divergence.isDivergent(facts.divergence.flow.loops.getLoopFor(&body)) &&
        none_of(body, [](const Instruction &each) {
          return each.isVolatile() || (each.mayHaveSideEffects() && !isa<StoreInst>(each));
        });
    hasAny |= isWorthIt;
    if (isWorthIt)
      setHint(*loop, "llvm.loop.unroll.count", std::min<uint64_t>(kCacheLine / widest, kPartLanes));
    else
      setHint(*loop, kDoNotUnroll);
  }
  if (hasAny) runStandardPasses(kernel, "loop-unroll<runtime>,simplifycfg");
}

void unrollShuffleLoops(Function &kernel) {
  normalizeFlow(kernel);
  LoopFacts facts(kernel);
  for (Loop *loop : facts.loops.getLoopsInPreorder()) {
    size_t size = 0;
    // The distance may also be `1 << step`. The loop's last test counts as a round.
    unsigned rounds = facts.roundsOf(*loop);
    bool hasShuffle = false, halves = rounds > 0 && rounds <= Log2_32(kWarpSize) + 1;
    for (const BasicBlock *block : loop->blocks())
      for (const Instruction &instruction : *block) {
        ++size;
        hasShuffle |= isShuffle(operationOf(instruction));
      }
    // A counter that halves or doubles ends within 32 rounds.
    for (const PHINode &phi : loop->getHeader()->phis())
      halves |= any_of(phi.incoming_values(), [&](const Value *next) {
        const auto *step = dyn_cast<BinaryOperator>(next);
        return step && step->getOperand(0) == &phi &&
               (step->isShift() || step->isIntDivRem() || step->getOpcode() == Instruction::Mul);
      });
    bool isWorthIt = hasShuffle && halves && loop->isInnermost() && size <= kMaxUnrolledLoopSize;
    setHint(*loop, isWorthIt ? kUnrollWhole : kDoNotUnroll);
  }
  runStandardPasses(kernel, "loop(loop-unroll-full)");
}

} // namespace cuport::block
