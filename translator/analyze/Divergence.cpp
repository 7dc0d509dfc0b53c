#include "translator/analyze/Divergence.h"

#include "translator/analyze/GpuOperations.h"

#include <llvm/IR/Constants.h>

#include <map>

using namespace llvm;

namespace cuport {

Divergence::Divergence(Function &function, ShapeSeeds seeds) : flow(function) {
  // Shapes start as regular as the first iteration shows them, and only ever get less so.
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    for (BasicBlock *block : flow.blocks()) {
      for (const Instruction &instruction : *block) {
        if (instruction.getType()->isVoidTy()) continue;
        Shape shape = transfer(instruction, seeds);
        auto [entry, isNew] = shapes.try_emplace(&instruction, shape);
        if (isa<PHINode>(instruction)) shape = either(shape, entry->second);
        hasChanged |= isNew || shape != entry->second;
        entry->second = shape;
      }
      const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
      if (branch && branch->isConditional() && !shapeOf(*branch->getCondition()).isUniform() &&
          divergentBranches.insert(block).second) {
        part(block, flow.loops.getLoopFor(block));
        hasChanged = true;
      }
    }
  findPartialBlocks();
}

Shape Divergence::shapeOf(const Value &value) const {
  if (const auto *fixed = dyn_cast<ConstantInt>(&value))
    return Shape::uniform(fixed->getValue().countr_zero());
  return isa<Instruction>(value) ? shapes.lookup(&value) : Shape::uniform();
}

bool Divergence::mixesValues(const PHINode &phi) const {
  SmallDenseMap<Edge, const Value *> values;
  for (const auto &[value, from] : zip(phi.incoming_values(), phi.blocks())) {
    const auto *definition = dyn_cast<Instruction>(value);
    const Loop *loop = definition ? flow.loops.getLoopFor(definition->getParent()) : nullptr;
    if (loop && !loop->contains(&phi)) return true;
    if (auto leader = rivals.findLeader(Edge(from, phi.getParent()));
        leader != rivals.member_end() && values.try_emplace(*leader, value).first->second != value)
      return true;
  }
  return false;
}

Shape Divergence::shapeOfPhi(const PHINode &phi) const {
  if (isJoin(phi.getParent()) && mixesValues(phi)) return Shape::varying();
  std::optional<Shape> shape;
  for (const Value *incoming : phi.incoming_values())
    if (!isa<Instruction>(incoming) || shapes.contains(incoming))
      shape = shape ? either(*shape, shapeOf(*incoming)) : shapeOf(*incoming);
  return shape.value_or(Shape::varying());
}

Shape Divergence::transfer(const Instruction &instruction, ShapeSeeds seeds) const {
  auto lookup = [this](const Value &value) { return shapeOf(value); };
  if (auto seed = seeds(instruction, lookup)) return *seed;
  if (const auto *phi = dyn_cast<PHINode>(&instruction)) return shapeOfPhi(*phi);
  GpuOperation operation = operationOf(instruction);
  if (operation == GpuOperation::ActiveMask) return Shape::uniform();
  if (operation == GpuOperation::Ballot || operation == GpuOperation::Reduce) {
    const Value &members = *instruction.getOperand(operation == GpuOperation::Reduce ? 1 : 0);
    return shapeOf(members).isUniform() ? Shape::uniform() : Shape::varying();
  }
  if (operation == GpuOperation::LaneIndex || isa<AllocaInst>(instruction) ||
      (instruction.mayHaveSideEffects() && !isa<LoadInst>(instruction)))
    return Shape::varying();
  return shapeOfOperation(instruction, lookup);
}

/// Lanes go different ways from `block`, which is a branch of `level` or a loop inside it.
void Divergence::part(BasicBlock *block, const Loop *level) {
  struct Arrival {
    const BasicBlock *way; ///< That the lanes took.
    Edge first;
  };
  // The blocks that lanes are heading for.
  std::map<unsigned, Arrival> frontier;
  bool leavesLevel = false;
  auto step = [&](Edge edge, const BasicBlock *way) {
    const BasicBlock *to = edge.second;
    if (FlowOrder::endsIteration(to, level)) {
      leavesLevel = true;
      return;
    }
    auto [entry, isNew] = frontier.try_emplace(flow.indexOf(to), Arrival{way, edge});
    if (isNew) return;
    rivals.unionSets(entry->second.first, edge);
    if (entry->second.way == way) return;
    joins.insert(to);
    entry->second.way = to;
  };
  for (BasicBlock *next : flow.stepsFrom(block, level)) step({block, next}, next);
  while (frontier.size() > 1) {
    BasicBlock *from = flow.blocks()[frontier.begin()->first];
    const BasicBlock *way = frontier.begin()->second.way;
    frontier.erase(frontier.begin());
    for (BasicBlock *next : flow.stepsFrom(from, level)) step({from, next}, way);
  }
  if (!leavesLevel || !divergentLoops.insert(level).second) return;
  for (BasicBlock *exit : flow.stepsFrom(level->getHeader(), level->getParentLoop())) {
    joins.insert(exit);
    for (const BasicBlock *from : predecessors(exit))
      rivals.unionSets({*pred_begin(exit), exit}, {from, exit});
  }
  part(level->getHeader(), level->getParentLoop());
}

void Divergence::findPartialBlocks() {
  auto markUntilMeeting = [&](BasicBlock *from, const Loop *level) {
    const BasicBlock *meeting = flow.meetingPointOf(from, level);
    SmallVector<BasicBlock *> pending(successors(from));
    DenseSet<const BasicBlock *> seen;
    while (!pending.empty()) {
      BasicBlock *block = pending.pop_back_val();
      if (block == meeting || FlowOrder::endsIteration(block, level) || !seen.insert(block).second)
        continue;
      partialBlocks.insert(block);
      append_range(pending, successors(block));
    }
  };
  for (BasicBlock *block : flow.blocks()) {
    const Loop *loop = flow.loops.getLoopFor(block);
    if (divergentBranches.contains(block)) markUntilMeeting(block, loop);
    if (flow.loops.isLoopHeader(block) && isDivergent(loop))
      markUntilMeeting(block, loop->getParentLoop());
  }
}

} // namespace cuport
