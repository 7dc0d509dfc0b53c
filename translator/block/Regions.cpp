#include "translator/block/Regions.h"

#include "translator/analyze/Convergence.h"
#include "translator/analyze/Divergence.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/block/Markers.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/StandardPasses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport::block {
namespace {

using After = Region::After;

/// The most instructions that are repeated in place of saving their result.
constexpr unsigned kMaxRepeated = 16;

After pauseKindOf(const Instruction &instruction) {
  if (operationOf(instruction) == GpuOperation::BlockBarrier) return After::BlockBarrier;
  if (operationOf(instruction) == GpuOperation::GridBarrier) return After::GridBarrier;
  if (markerOf(instruction) == Marker::YieldSpinning) return After::Spinning;
  return markerOf(instruction) == Marker::YieldToMeet ? After::Meeting : After::Start;
}

/// Whether `value` is a cheap function of parameters and indices; uses up `budget`.
bool canRepeat(const Value &value, unsigned &budget) {
  const auto *instruction = dyn_cast<Instruction>(&value);
  if (!instruction) return true;
  if (isa<CallInst>(value)) return isGiven(value);
  if (budget == 0 || isa<PHINode>(value) || instruction->mayReadOrWriteMemory() ||
      value.getType()->isFloatingPointTy() ||
      (instruction->isIntDivRem() && !isa<Constant>(instruction->getOperand(1))))
    return false;
  --budget;
  return all_of(instruction->operand_values(),
                [&](const Value *each) { return canRepeat(*each, budget); });
}

class Splitter {
public:
  explicit Splitter(Function &kernel) : kernel(kernel) {}

  Regions run(bool runsInStep) {
    if (runsInStep) findSameInBlock();
    isolatePauses();
    if (!pauses.empty()) carryAcrossPauses();
    for (auto [number, region] : enumerate(regions.all)) region.code = extract(number);
    return std::move(regions);
  }

private:
  void findSameInBlock() {
    if (none_of(instructions(kernel),
                [](const Instruction &each) { return pauseKindOf(each) != After::Start; }))
      return;
    normalizeFlow(kernel);
    Divergence divergence(kernel, [](const Instruction &value, ShapeLookup) {
      Marker marker = markerOf(value);
      bool differs = isa<LoadInst>(value) || marker == Marker::Gang || marker >= Marker::Leading;
      return differs ? Shape::varying() : seedAcrossBlock(value, Races::MayHappen);
    });
    for (const Instruction &value : instructions(kernel))
      if (divergence.shapeOf(value).isUniform()) sameInBlock.insert(&value);
  }

  /// Each pause becomes an empty block, whose successor starts a region.
  void isolatePauses() {
    regions.all.emplace_back();
    starts.push_back(&kernel.getEntryBlock());
    SmallVector<Instruction *> found;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel))
      for (Instruction &instruction : *block)
        if (pauseKindOf(instruction) != After::Start) found.push_back(&instruction);
    for (Instruction *pause : found) {
      BasicBlock *own = pause->getParent()->splitBasicBlock(pause, "pause");
      pauses[own] = starts.size();
      starts.push_back(own->splitBasicBlock(pause->getNextNode(), "resume"));
      regions.all.push_back({pauseKindOf(*pause), nullptr});
      pause->eraseFromParent();
    }
  }

  SmallVector<BasicBlock *> pausesCrossedBy(Instruction &value) {
    SmallSetVector<BasicBlock *, 16> liveIn;
    auto need = [&](BasicBlock *block) {
      if (block != value.getParent()) liveIn.insert(block);
    };
    for (Use &use : value.uses()) {
      auto *phi = dyn_cast<PHINode>(use.getUser());
      need(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
    }
    for (size_t i = 0; i < liveIn.size(); ++i)
      for (BasicBlock *earlier : predecessors(liveIn[i])) need(earlier);
    return to_vector(
        make_filter_range(liveIn, [&](BasicBlock *each) { return pauses.contains(each); }));
  }

  static Value *repeat(Value *value, Instruction &before) {
    auto *original = dyn_cast<Instruction>(value);
    if (!original) return value;
    Instruction *copy = original->clone();
    copy->setName(original->getName());
    copy->insertBefore(&before);
    for (Use &operand : copy->operands()) operand.set(repeat(operand, *copy));
    return copy;
  }

  /// Gives each value that outlives a pause a variable, which is filled where a region starts.
  void carryAcrossPauses() {
    SmallVector<std::pair<Instruction *, SmallVector<std::pair<BasicBlock *, Value *>>>> carried;
    for (Instruction *value : instructionsOf<Instruction>(kernel)) {
      SmallVector<BasicBlock *> crossed = pausesCrossedBy(*value);
      if (crossed.empty()) continue;
      unsigned budget = kMaxRepeated;
      bool repeats = canRepeat(*value, budget);
      auto &fills =
          carried.emplace_back(value, SmallVector<std::pair<BasicBlock *, Value *>>()).second;
      for (BasicBlock *pause : crossed)
        fills.emplace_back(pause,
                           repeats ? repeat(value, pause->getSingleSuccessor()->front()) : nullptr);
    }
    for (auto &[value, fills] : carried) {
      Type *type = value->getType();
      Value *slot = ConstantInt::get(Type::getInt32Ty(kernel.getContext()), regions.slots.size());
      if (!fills.front().second) regions.slots.push_back({type, sameInBlock.contains(value)});
      AllocaInst *variable = DemoteRegToStack(*value);
      for (auto [pause, repeated] : fills) {
        if (repeated) {
          Emitter(*cast<Instruction>(repeated)->getNextNode()).CreateStore(repeated, variable);
          continue;
        }
        Emitter before(*pause->getTerminator()), after(pause->getSingleSuccessor()->front());
        mark(before, Marker::Save, before.getVoidTy(), {slot, before.CreateLoad(type, variable)});
        CallInst *saved = mark(after, Marker::Saved, type, {slot});
        saved->setName(value->getName());
        after.CreateStore(saved, variable);
      }
    }
  }

  /// The yield that `block` may branch to, if `region` is to take it whatever the test says. Code
  /// that has yielded once thus ends at the next chance, and is not copied for each earlier yield.
  BasicBlock *forcedYieldOf(BasicBlock *block, size_t region) const {
    if (!regions.all[region].isYield()) return nullptr;
    for (BasicBlock *next : successors(block)) {
      unsigned target = pauses.lookup(next->getSingleSuccessor());
      if (target != region && regions.all[target].isYield()) return next;
    }
    return nullptr;
  }

  std::unique_ptr<Draft> extract(size_t region) {
    BasicBlock *start = starts[region];
    auto draft = std::make_unique<Draft>(kernel, Draft::Empty{});
    Function &code = **draft;
    ValueToValueMapTy copies;
    for (auto [before, after] : zip(kernel.args(), code.args())) copies[&before] = &after;
    SmallSetVector<BasicBlock *, 16> reached;
    reached.insert(start);
    for (size_t i = 0; i < reached.size(); ++i) {
      if (BasicBlock *forced = forcedYieldOf(reached[i], region))
        reached.insert(forced);
      else if (!pauses.contains(reached[i]))
        reached.insert(succ_begin(reached[i]), succ_end(reached[i]));
    }
    SmallVector<BasicBlock *> blocks;
    for (BasicBlock *block : reached)
      copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, "", &code));
    if (!start->isEntryBlock())
      for (Instruction &variable : kernel.getEntryBlock())
        if (isa<AllocaInst>(variable)) {
          Instruction *copy = variable.clone();
          copy->insertBefore(&blocks.front()->front());
          copies[&variable] = copy;
        }

    IRBuilder<> paused(BasicBlock::Create(code.getContext(), "paused", &code));
    PHINode *next = paused.CreatePHI(paused.getInt32Ty(), 2);
    mark(paused, Marker::NextRegion, paused.getVoidTy(), {next});
    paused.CreateRetVoid();
    for (auto [block, copy] : zip(reached, blocks)) {
      for (PHINode &phi : copy->phis())
        phi.removeIncomingValueIf(
            [&](unsigned i) {
              return !reached.contains(phi.getIncomingBlock(i)) ||
                     forcedYieldOf(phi.getIncomingBlock(i), region);
            },
            false);
      if (BasicBlock *forced = forcedYieldOf(block, region))
        ReplaceInstWithInst(copy->getTerminator(), BranchInst::Create(forced));
      if (!pauses.contains(block)) continue;
      Emitter emit(*copy->getTerminator());
      mark(emit, Marker::Pause, emit.getVoidTy(), {emit.i32(pauses[block])});
      copy->getTerminator()->setSuccessor(0, next->getParent());
      next->addIncoming(emit.i32(pauses[block]), copy);
    }
    remapInstructionsInBlocks(blocks, copies);
    removeUnreachableBlocks(code);
    tidy(code);
    return draft;
  }

  static void tidy(Function &code) {
    runStandardPasses(code, "mem2reg,instsimplify");
    for (CallInst *save : instructionsOf<CallInst>(code)) {
      if (markerOf(*save) != Marker::Save) continue;
      const Value &value = *save->getArgOperand(1);
      if (markerOf(value) == Marker::Saved && numberIn(cast<CallInst>(value)) == numberIn(*save))
        save->eraseFromParent();
    }
    runStandardPasses(code, "early-cse,adce,simplifycfg<no-speculate-blocks>");
    normalizeFlow(code);
    zeroUndefined(code);
  }

  Function &kernel;
  Regions regions;
  DenseSet<const Value *> sameInBlock;
  SmallVector<BasicBlock *> starts;
  DenseMap<BasicBlock *, unsigned> pauses; ///< The region that follows each.
};

} // namespace

Regions splitIntoRegions(Function &kernel, bool runsInStep) {
  return Splitter(kernel).run(runsInStep);
}

} // namespace cuport::block
