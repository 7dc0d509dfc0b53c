#include "translator/block/AddForgottenBarriers.h"

#include "translator/analyze/Convergence.h"
#include "translator/analyze/Divergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/analyze/PointerUses.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuport::block {
namespace {

/// How far after an access a race is looked for. Further on, a GPU's warps have drifted apart too.
constexpr size_t kMaxDistance = 2000;

const Value &addressOf(const Instruction &access) {
  return *access.getOperand(isa<StoreInst>(access) ? 1 : 0);
}

/// What an access reaches; `offset` is known if it is constant.
struct Place {
  explicit Place(const Instruction &access) : object(getUnderlyingObject(&addressOf(access), 0)) {
    if (int64_t bytes = 0; GetPointerBaseWithConstantOffset(&addressOf(access), bytes,
                                                            access.getDataLayout()) == object)
      offset = bytes;
  }

  const Value *object;
  std::optional<int64_t> offset;
};

/// Whether `access` reads one fixed place, or an array with at most an element for each warp.
bool isBroadcast(const Instruction &access) {
  if (!isa<LoadInst>(access)) return false;
  const DataLayout &layout = access.getDataLayout();
  const Place place(access);
  const auto *array = dyn_cast<GlobalVariable>(place.object);
  if (const auto *given = dyn_cast<Argument>(place.object); given && place.offset)
    return !given->hasByValAttr();
  return isPointerInto(*place.object, kSharedSpace) &&
         (place.offset ||
          (array && layout.getTypeAllocSize(array->getValueType()) <=
                        kMaxBlockThreads / kWarpSize * layout.getTypeAllocSize(access.getType())));
}

bool isInitialization(const Instruction &access) {
  return isa<StoreInst>(access) && isa<Constant>(access.getOperand(0)) &&
         isPointerInto(*Place(access).object, kSharedSpace);
}

/// Whether all threads must be past `first`, a broadcast or an initialization, before one runs
/// `second`.
bool mustFollow(const Instruction &first, const Instruction &second) {
  if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(second) &&
      !(isa<LoadInst>(first) && isa<StoreInst>(second)))
    return false;
  const Place one(first), other(second);
  if (one.object != other.object) return false;
  if (one.offset) return !other.offset || other.offset == one.offset;
  return !isSameComputation(addressOf(first), addressOf(second));
}

using Places = SmallSetVector<Instruction *, 16>;

/// Adds the instructions that a thread can reach from those in `reached` before a barrier.
Places spread(Places reached, size_t limit) {
  for (size_t i = 0; i < std::min(reached.size(), limit); ++i) {
    Instruction *current = reached[i];
    if (isBarrier(operationOf(*current))) continue;
    if (!current->isTerminator())
      reached.insert(current->getNextNode());
    else
      for (BasicBlock *next : successors(current)) reached.insert(&next->front());
  }
  return reached;
}

Places reachedFrom(Instruction &access) {
  Places next;
  next.insert(access.getNextNode());
  return spread(std::move(next), kMaxDistance);
}

/// Where a new barrier could hold a thread that another is still waiting for.
Places placesAfterWaiting(const LoopInfo &loops) {
  Places waiting;
  for (const Loop *loop : waitingLoopsOf(loops))
    for (BasicBlock *block : loop->blocks())
      for (Instruction &each : *block) waiting.insert(&each);
  return spread(std::move(waiting), SIZE_MAX);
}

bool startsRace(Instruction &access) {
  return (isBroadcast(access) || isInitialization(access)) &&
         any_of(reachedFrom(access),
                [&](const Instruction *each) { return mustFollow(access, *each); });
}

bool countsThreads(const Value &index) {
  const Value *left = nullptr, *right = nullptr;
  if (match(&index, m_Add(m_Value(left), m_Value(right))))
    return countsThreads(*left) || countsThreads(*right);
  return operationOf(index) == GpuOperation::ThreadIndex && axisOf(index) == 0;
}

/// Whether `store` writes the thread's own element, just after it has read a lower thread's.
bool isScanStep(const StoreInst &store) {
  const Value *array = nullptr, *own = nullptr;
  auto split = [](const Instruction &access, const Value *&base, const Value *&index) {
    const auto *element = dyn_cast<GetElementPtrInst>(&addressOf(access));
    if (!element || access.isVolatile()) return false;
    base = element->getPointerOperand();
    return match(element->getOperand(element->getNumIndices()), m_ZExtOrSExt(m_Value(index)));
  };
  if (!split(store, array, own) || !countsThreads(*own)) return false;
  for (const Instruction *earlier = store.getPrevNode(); earlier && !earlier->mayHaveSideEffects();
       earlier = earlier->getPrevNode()) {
    const Value *base = nullptr, *index = nullptr, *from = nullptr;
    if (isa<LoadInst>(earlier) && split(*earlier, base, index) &&
        isSameComputation(*base, *array) && match(index, m_Sub(m_Value(from), m_Value())) &&
        isSameComputation(*from, *own))
      return true;
  }
  return false;
}

void addBarrierBefore(Instruction &place) {
  Emitter emit(place);
  emit.intrinsic(Intrinsic::nvvm_barrier0, emit.getVoidTy());
}

/// The last place before `access` that all threads pass, outside the loops that have no barrier
/// yet.
Instruction *lastCommonPlace(Instruction &access, const Divergence &divergence) {
  const FlowOrder &flow = divergence.flow;
  auto isUnsuited = [&](const BasicBlock *block) {
    const Loop *loop = flow.loops.getLoopFor(block);
    return divergence.isPartial(block) || (loop && !hasBarrier(*loop));
  };
  Instruction *place = &access;
  while (isUnsuited(place->getParent()))
    place = flow.dominators.getNode(place->getParent())->getIDom()->getBlock()->getTerminator();
  return place;
}

/// `racy` allows for any race, and `calm` for none, which holds of a flag once it has its barrier.
void separateFromFollowers(Instruction &first, const Divergence &racy, const Divergence &calm,
                           const Places &barred) {
  auto reached = reachedFrom(first);
  for (Instruction *second : to_vector(reached)) {
    if (!reached.contains(second) || !mustFollow(first, *second)) continue;
    Instruction *place = lastCommonPlace(*second, racy);
    if (!reached.contains(place)) place = lastCommonPlace(*second, calm);
    if (!reached.contains(place) || barred.contains(place)) continue;
    addBarrierBefore(*place);
    reached = reachedFrom(first);
  }
}

bool changesWithRounds(const Value &value, const Loop &loop, unsigned depth = 8) {
  const auto *step = dyn_cast<Instruction>(&value);
  if (!step || !loop.contains(step)) return false;
  if (isa<PHINode>(step)) return step->getParent() == loop.getHeader();
  return depth == 0 || any_of(step->operand_values(), [&](const Value *each) {
           return changesWithRounds(*each, loop, depth - 1);
         });
}

/// Whether a round of `loop` fills a shared tile that other threads may still read in the last.
bool refillsTile(const Loop &loop) {
  if (!loop.getLoopLatch() || !hasBarrier(loop)) return false;
  SmallVector<const Instruction *> fills;
  Places start;
  start.insert(&loop.getHeader()->front());
  for (const Instruction *each : spread(std::move(start), kMaxDistance))
    if (isa<StoreInst>(each) && loop.contains(each) &&
        isPointerInto(*Place(*each).object, kSharedSpace) &&
        !changesWithRounds(addressOf(*each), loop))
      fills.push_back(each);
  for (BasicBlock *block : loop.blocks())
    for (Instruction &load : *block) {
      const auto overwrites = [&](const Instruction *fill) {
        return Place(*fill).object == Place(load).object &&
               !isSameComputation(addressOf(*fill), addressOf(load));
      };
      if (isa<LoadInst>(load) && any_of(fills, overwrites) &&
          reachedFrom(load).contains(loop.getLoopLatch()->getTerminator()))
        return true;
    }
  return false;
}

bool refillsAnyTile(Function &kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  return any_of(loops.getLoopsInPreorder(), [](const Loop *loop) { return refillsTile(*loop); });
}

/// The branch of the `if` whose whole body is `block`, if it has no `else`.
BranchInst *guardOf(BasicBlock &block) {
  BasicBlock *head = block.getSinglePredecessor();
  auto *branch = head ? dyn_cast<BranchInst>(head->getTerminator()) : nullptr;
  return branch && is_contained(branch->successors(), block.getSingleSuccessor()) ? branch
                                                                                  : nullptr;
}

/// Makes two of the `if` around `store`, with a barrier between them.
void splitGuardAt(StoreInst &store) {
  BasicBlock *first = store.getParent(), *end = first->getSingleSuccessor();
  BranchInst *guard = guardOf(*first);
  BasicBlock *second = first->splitBasicBlock(&store);
  BasicBlock *middle = first->splitBasicBlock(first->getTerminator());
  Instruction *again = guard->clone();
  again->replaceSuccessorWith(first, second);
  again->insertBefore(middle->getTerminator());
  middle->back().eraseFromParent();
  guard->replaceSuccessorWith(end, middle);
  end->replacePhiUsesWith(guard->getParent(), middle);
  addBarrierBefore(*again);
  for (Instruction *each : to_vector(make_pointer_range(*first)))
    if (each->isUsedOutsideOfBlock(first)) DemoteRegToStack(*each);
}

} // namespace

void addForgottenBarriers(Function &kernel) {
  std::vector<Instruction *> firsts = instructionsOf<Instruction>(kernel);
  std::erase_if(firsts, [](Instruction *each) { return !startsRace(*each); });
  std::vector<StoreInst *> steps = instructionsOf<StoreInst>(kernel);
  std::erase_if(steps, [](const StoreInst *store) { return !isScanStep(*store); });
  // Where threads pass different barriers, another would change which of them meet.
  if ((firsts.empty() && steps.empty() && !refillsAnyTile(kernel)) ||
      !reachesBarriersTogether(kernel, Races::AreAbsent))
    return;

  normalizeFlow(kernel);
  const Divergence divergence(kernel, [](const Instruction &value, ShapeLookup) {
    return seedAcrossBlock(value, Races::MayHappen);
  });
  const Divergence calm(kernel, [](const Instruction &value, ShapeLookup) {
    return seedAcrossBlock(value, Races::AreAbsent);
  });
  const Places barred = placesAfterWaiting(divergence.flow.loops);
  for (Instruction *first : instructionsOf<Instruction>(kernel))
    if (isBroadcast(*first) || isInitialization(*first))
      separateFromFollowers(*first, divergence, calm, barred);
  const auto loops = calm.flow.loops.getLoopsInPreorder();
  for (const Loop *loop : reverse(loops))
    if (BasicBlock *last = loop->getLoopLatch();
        refillsTile(*loop) && !calm.isPartial(last) && !barred.contains(&last->back()))
      addBarrierBefore(last->back());
  SmallVector<StoreInst *> guarded;
  for (StoreInst *store : instructionsOf<StoreInst>(kernel)) {
    if (!isScanStep(*store) || barred.contains(store)) continue;
    const Instruction *place = lastCommonPlace(*store, divergence);
    if (place == store) addBarrierBefore(*store);
    if (place == guardOf(*store->getParent()) &&
        (guarded.empty() || guarded.back()->getParent() != store->getParent()))
      guarded.push_back(store);
  }
  for (StoreInst *store : guarded) splitGuardAt(*store);
  runStandardPasses(kernel, "mem2reg");
}

} // namespace cuport::block
