#include "translator/block/KeepInMemory.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/block/Plan.h"
#include "translator/lower/builder/Emitter.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// AVX-512 has registers for a gang of 16 floats, and needs some to compute in.
constexpr uint64_t kBytesInRegisters = 32;
constexpr size_t kMaxWebSize = 16;

/// Values that phis connect, and so are one variable of the source.
using Web = SmallSetVector<Instruction *, 4>;

class Liveness {
public:
  explicit Liveness(Instruction &value) : value(&value) {
    auto need = [&](BasicBlock *block) {
      atEnd.insert(block);
      if (block != value.getParent()) atStart.insert(block);
    };
    for (Use &use : value.uses())
      if (auto *phi = dyn_cast<PHINode>(use.getUser()))
        need(phi->getIncomingBlock(use));
      else if (BasicBlock *block = cast<Instruction>(use.getUser())->getParent();
               block != value.getParent())
        atStart.insert(block);
    for (size_t i = 0; i < atStart.size(); ++i)
      for (BasicBlock *earlier : predecessors(atStart[i])) need(earlier);
  }

  bool outlives(Instruction &point) const {
    BasicBlock *block = point.getParent();
    if (!atStart.contains(block) && !(value->getParent() == block && value->comesBefore(&point)))
      return false;
    return atEnd.contains(block) || any_of(value->users(), [&](const User *user) {
             const auto *later = cast<Instruction>(user);
             return later->getParent() == block && !isa<PHINode>(later) && point.comesBefore(later);
           });
  }

private:
  Instruction *value;
  SmallSetVector<BasicBlock *, 16> atStart;
  DenseSet<const BasicBlock *> atEnd;
};

class WebFinder {
public:
  explicit WebFinder(Function &kernel) : shapes(shapesInWholeRows(kernel)) {
    for (CallInst *call : instructionsOf<CallInst>(kernel))
      if (operationOf(*call) == GpuOperation::BlockBarrier) {
        barriers.push_back(call);
        for (const Loop *loop = shapes.flow.loops.getLoopFor(call->getParent()); loop;
             loop = loop->getParentLoop())
          pausingLoops.insert(loop);
      }
  }

  std::vector<Web> find() {
    std::vector<Web> webs;
    for (BasicBlock *block : shapes.flow.blocks())
      for (Instruction &value : *block) {
        if (!isCandidate(value) || taken.contains(&value)) continue;
        Liveness liveness(value);
        if (none_of(barriers, [&](Instruction *each) { return liveness.outlives(*each); }))
          continue;
        Web web = webOf(value);
        taken.insert(web.begin(), web.end());
        if (web.size() <= kMaxWebSize && fitsOnePlace(web)) webs.push_back(std::move(web));
      }
    return webs;
  }

private:
  /// Indices are computed again, and what an inner loop changes is better off in registers.
  bool isCandidate(const Value &value) const {
    if (!value.getType()->isFloatingPointTy() || shapes.shapeOf(value).isAffine) return false;
    const Loop *loop = shapes.flow.loops.getLoopFor(cast<Instruction>(value).getParent());
    return !loop || pausingLoops.contains(loop);
  }

  Web webOf(Instruction &first) const {
    Web web;
    web.insert(&first);
    auto add = [&](Value *value) {
      if (isCandidate(*value) && !taken.contains(value)) web.insert(cast<Instruction>(value));
    };
    for (size_t i = 0; i < web.size() && web.size() <= kMaxWebSize; ++i) {
      if (auto *phi = dyn_cast<PHINode>(web[i])) for_each(phi->incoming_values(), add);
      for (User *user : web[i]->users())
        if (isa<PHINode>(user)) add(user);
    }
    return web;
  }

  /// Whether no value of `web` is still needed where another is defined.
  static bool fitsOnePlace(const Web &web) {
    return all_of(web, [&](Instruction *value) {
      Liveness liveness(*value);
      return none_of(
          web, [&](Instruction *other) { return other != value && liveness.outlives(*other); });
    });
  }

  Divergence shapes;
  SmallVector<Instruction *> barriers;
  DenseSet<const Loop *> pausingLoops;
  DenseSet<const Value *> taken;
};

/// No edge may lead from a branch to a join.
void demote(const Web &web, Value *place) {
  for (Instruction *value : web)
    for (Use &use : make_early_inc_range(value->uses())) {
      auto *user = cast<Instruction>(use.getUser());
      auto *phi = dyn_cast<PHINode>(user);
      if (phi && web.contains(phi)) continue;
      Emitter emit(phi ? *phi->getIncomingBlock(use)->getTerminator() : *user);
      use.set(emit(place).load(value->getType()));
    }
  for (Instruction *value : web) {
    auto *phi = dyn_cast<PHINode>(value);
    if (!phi) {
      Emitter(*value->getNextNode()).CreateStore(value, place);
      continue;
    }
    for (auto [incoming, source] : zip(phi->incoming_values(), phi->blocks()))
      if (!web.contains(dyn_cast<Instruction>(incoming)))
        Emitter(source->getSingleSuccessor() ? *source->getTerminator()
                                             : *phi->getParent()->getFirstNonPHI())
            .CreateStore(incoming, place);
  }
  for (Instruction *value : web)
    if (isa<PHINode>(value)) replace(*value, PoisonValue::get(value->getType()));
}

} // namespace

void keepInMemory(Function &kernel) {
  normalizeFlow(kernel);
  SplitAllCriticalEdges(kernel);
  MapVector<Type *, std::vector<Web>> byType;
  uint64_t bytes = 0;
  for (Web &web : WebFinder(kernel).find()) {
    bytes += savedSizeOf(*web.front()->getType());
    byType[web.front()->getType()].push_back(std::move(web));
  }
  if (bytes <= kBytesInRegisters) return;
  for (auto &[type, webs] : byType) {
    Emitter emit(kernel.getEntryBlock().front());
    Value *array = emit.variable(ArrayType::get(type, webs.size()), "kept");
    for (auto [index, web] : enumerate(webs))
      demote(web, emit.CreateConstGEP1_64(type, array, index));
  }
}

} // namespace cuport::block
