#include "translator/lower/fusion/UnrollCarriers.h"

#include "translator/analyze/LoopCounts.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/lower/fusion/Sums.h"

#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace cuport::fusion {
namespace {

using LoopSet = SmallPtrSet<const Loop *, 8>;

/// Adds the loads and stores through `pointer`; false if it has another use.
bool collectAccesses(Value &pointer, SmallVectorImpl<Instruction *> &accesses) {
  return all_of(pointer.users(), [&](User *user) {
    if (isa<GetElementPtrInst>(user)) return collectAccesses(*user, accesses);
    if (getLoadStorePointerOperand(user) != &pointer) return isa<MemIntrinsic>(user);
    accesses.push_back(cast<Instruction>(user));
    return true;
  });
}

bool storesProduct(const Instruction *access) {
  return isa<StoreInst>(access) && isProduct(access->getOperand(0)) &&
         access->getOperand(0)->hasOneUse();
}

bool isAdded(const Value *value) { return any_of(value->users(), isSum); }

class Unroller : LoopCounts {
public:
  explicit Unroller(Function &function) : LoopCounts(function), function(function) {}

  bool run() {
    for (AllocaInst *array : instructionsOf<AllocaInst>(function)) considerArray(*array);
    for (const Loop *loop : loops.getLoopsInPreorder())
      if (carriesProduct(*loop) && mayUnroll(*loop, {loop})) chosen.insert(loop);
    if (chosen.empty()) return false;
    for (Loop *loop : to_vector(loops))
      simplifyLoop(loop, &dominators, &loops, &evolution, &assumptions, nullptr, false);
    for (Loop *loop : loops) formLCSSARecursively(*loop, dominators, &loops, &evolution);
    // Unrolling makes new loops, which may take the addresses of old ones.
    SmallVector<Loop *, 4> inOrder = loops.getLoopsInPreorder();
    erase_if(inOrder, [&](const Loop *loop) { return !chosen.contains(loop); });
    for (Loop *loop : reverse(inOrder)) unroll(*loop);
    return true;
  }

private:
  /// A product that a sum uses goes to the next round, or on past the last.
  static bool carriesProduct(const Loop &loop) {
    const BasicBlock *latch = loop.getLoopLatch();
    return latch && any_of(loop.getHeader()->phis(), [&](const PHINode &phi) {
             const Value *next = phi.getIncomingValueForBlock(latch);
             return isProduct(next) && loop.contains(cast<Instruction>(next)) &&
                    ((next->hasOneUse() && isAdded(&phi)) || isAdded(next));
           });
  }

  /// The instructions that `loop` has once it and those in `others` are unrolled.
  uint64_t unrolledSize(const Loop &loop, const LoopSet &others) {
    uint64_t size = 0;
    for (const BasicBlock *block : loop.blocks())
      if (loops.getLoopFor(block) == &loop) size += block->size();
    for (const Loop *inner : loop) size += unrolledSize(*inner, others);
    if (others.contains(&loop) || chosen.contains(&loop))
      size *= evolution.getSmallConstantTripCount(&loop);
    return std::min<uint64_t>(size, kMaxUnrolledSize + 1);
  }

  bool mayUnroll(const Loop &loop, const LoopSet &others) {
    return evolution.getSmallConstantTripCount(&loop) > 0 &&
           !(hasUnrollTransformation(&loop) & TM_Disable) &&
           unrolledSize(loop, others) <= kMaxUnrolledSize;
  }

  /// Adds the loops that the place of `access` depends on; false if it depends on anything else.
  bool collectLoops(Instruction &access, LoopSet &needed) {
    const SCEV *offset =
        evolution.removePointerBase(evolution.getSCEV(getLoadStorePointerOperand(&access)));
    return !SCEVExprContains(offset, [&](const SCEV *part) {
      if (const auto *walk = dyn_cast<SCEVAddRecExpr>(part)) needed.insert(walk->getLoop());
      return isa<SCEVUnknown>(part);
    });
  }

  void considerArray(AllocaInst &array) {
    SmallVector<Instruction *> accesses;
    LoopSet needed;
    if (!collectAccesses(array, accesses) || none_of(accesses, storesProduct) ||
        !all_of(accesses, [&](Instruction *each) { return collectLoops(*each, needed); }) ||
        !all_of(needed, [&](const Loop *loop) { return mayUnroll(*loop, needed); }))
      return;
    // nvcc fuses nothing across the edge of a loop that stays.
    auto levelOf = [&](const Instruction *access) {
      const Loop *loop = loops.getLoopFor(access->getParent());
      while (needed.contains(loop)) loop = loop->getParentLoop();
      return loop;
    };
    LoopSet levels;
    for (const Instruction *access : make_filter_range(accesses, storesProduct))
      levels.insert(levelOf(access));
    if (any_of(accesses, [&](const Instruction *each) {
          return isAdded(each) && levels.contains(levelOf(each));
        }))
      chosen.insert(needed.begin(), needed.end());
  }

  void unroll(Loop &loop) {
    if (!mayUnroll(loop, {&loop})) return;
    UnrollLoopOptions options{};
    options.Count = evolution.getSmallConstantTripCount(&loop);
    const TargetTransformInfo anyTarget(function.getDataLayout());
    OptimizationRemarkEmitter remarks(&function);
    chosen.erase(&loop);
    UnrollLoop(&loop, options, &loops, &evolution, &dominators, &assumptions, &anyTarget, &remarks,
               /*PreserveLCSSA=*/true);
  }

  Function &function;
  LoopSet chosen;
};

} // namespace

void unrollBetweenProductsAndSums(Function &function) {
  if (Unroller(function).run()) promoteLocalsIn(function);
}

} // namespace cuport::fusion
