#include "translator/block/TakeTurns.h"

#include "translator/analyze/PointerUses.h"
#include "translator/block/MarkStreams.h"
#include "translator/block/Markers.h"
#include "translator/block/WidenMemory.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// About as many rows at a time as a CPU's prefetcher follows.
constexpr unsigned kStreams = 8;
/// Elements between two rounds' accesses that leave room for other gangs'.
constexpr uint64_t kFar = 64;
constexpr size_t kMaxKeptValues = 8;
/// A longer round hides its waits.
constexpr size_t kMaxLoopSize = 120;

bool isFar(const Value &step) {
  const auto *fixed = dyn_cast<ConstantInt>(&step);
  return !fixed || fixed->getValue().abs().uge(kFar);
}

bool movesFar(const Value &value, const Loop &loop, bool isScaled = false, unsigned depth = 8) {
  const auto *operation = dyn_cast<Instruction>(&value);
  if (!operation || !loop.contains(operation) || depth == 0) return false;
  if (const auto *phi = dyn_cast<PHINode>(operation)) {
    if (phi->getParent() != loop.getHeader()) return false;
    const auto *next = dyn_cast<Instruction>(phi->getIncomingValueForBlock(loop.getLoopLatch()));
    return isScaled || (isa_and_nonnull<BinaryOperator, GetElementPtrInst>(next) &&
                        any_of(next->operand_values(),
                               [&](const Value *each) { return each != phi && isFar(*each); }));
  }
  isScaled |= operation->getOpcode() == Instruction::Mul &&
              all_of(operation->operand_values(), [](const Value *each) { return isFar(*each); });
  return any_of(operation->operand_values(),
                [&](const Value *each) { return movesFar(*each, loop, isScaled, depth - 1); });
}

unsigned roundsFor(const Loop &loop, const Divergence &divergence) {
  size_t size = 0;
  unsigned streams = 0;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &each : *block) {
      ++size;
      const Value *address = getLoadStorePointerOperand(&each);
      streams += address && isStream(each) && !isWorkerLocal(each) &&
                 isDense(each, divergence.shapeOf(*address)) && movesFar(*address, loop);
    }
  if (streams == 0 || streams > kStreams / 2 || size > kMaxLoopSize ||
      range_size(loop.getHeader()->phis()) > kMaxKeptValues)
    return 0;
  return std::max(kStreams / streams, kStreams / 2);
}

/// Whether `instruction`, which stands before `loop`, may run again in each turn.
bool mayRepeat(const Instruction &instruction, const Loop &loop, bool writesLocally) {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  if (!load || load->isVolatile())
    return !instruction.mayHaveSideEffects() && !instruction.mayReadFromMemory();
  if (isWorkerLocal(*load) && !writesLocally) return true;
  const auto *parameter = dyn_cast<Argument>(getUnderlyingObject(load->getPointerOperand(), 0));
  return (parameter && parameter->hasNoAliasAttr() && isOnlyLoadedFrom(*parameter)) ||
         all_of(load->users(), [&](const User *user) {
           return isa<PHINode>(user) && cast<PHINode>(user)->getParent() == loop.getHeader();
         });
}

} // namespace

LoopInTurns loopInTurnsOf(const Divergence &divergence) {
  const FlowOrder &flow = divergence.flow;
  auto first =
      find_if(flow.blocks(), [&](BasicBlock *each) { return flow.loops.getLoopFor(each); });
  if (first == flow.blocks().end()) return {};
  const Loop &loop = *flow.loops.getLoopFor(*first);
  unsigned rounds = loop.isInnermost() ? roundsFor(loop, divergence) : 0;
  if (rounds == 0) return {};

  // What follows the loop runs only in a gang's last turn.
  auto later = depth_first(loop.getHeader());
  DenseSet<const BasicBlock *> following(later.begin(), later.end());
  bool writesLocally =
      any_of(instructions(*loop.getHeader()->getParent()), [](const Instruction &each) {
        return isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(each) &&
               (isWorkerLocal(each) || !isa<Argument>(getUnderlyingObject(
                                           each.getOperand(isa<StoreInst>(each) ? 1 : 0), 0)));
      });
  for (const BasicBlock *block : flow.blocks())
    if (!following.contains(block) &&
        (flow.loops.getLoopFor(block) || !all_of(*block, [&](const Instruction &each) {
           return mayRepeat(each, loop, writesLocally);
         })))
      return {};
  return {&loop, rounds};
}

} // namespace cuport::block
