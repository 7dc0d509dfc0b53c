#include "translator/block/RunPerLane.h"

#include "translator/block/Markers.h"
#include "translator/block/ScalarCopy.h"
#include "translator/block/WidenFlow.h"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace cuport::block {
namespace {

class PerLaneRunner {
public:
  PerLaneRunner(GangValues &values, LaneArrays &arrays, const Piece &piece)
      : values(values), emit(values.emit), loop(values, arrays), piece(piece),
        members(piece.blocks.begin(), piece.blocks.end()) {}

  SmallVector<PieceExit> run(Value *mask, function_ref<void(Instruction &, Value *)> widen) {
    for (PHINode &phi : piece.blocks.front()->phis()) inputs.insert(&phi);
    for (BasicBlock *block : piece.blocks) {
      for (Instruction &instruction : *block) {
        if (isGiven(instruction)) widen(instruction, mask);
        if (markerOf(instruction) == Marker::Abort) abort = &instruction;
        for (Value *operand : instruction.operand_values())
          if (!isGiven(instruction) && isa<Instruction>(operand) && !isOwn(*operand))
            inputs.insert(operand);
      }
      for (BasicBlock *target : successors(block))
        if (!members.contains(target)) {
          exits.push_back({block, target, emit.variable(emit.getInt32Ty(), "leaving")});
          emit(exits.back().mask).store(emit.i32(0));
        }
    }
    for (Value *input : inputs) loop.prepare(*input);
    if (abort) emit(hasAborted = emit.variable(emit.getInt1Ty(), "aborted")).store(emit.getFalse());
    loop.run(mask, [&](Term lane) { copyBlocks(lane); });
    if (abort) emit.ifThen(emit(hasAborted).load(emit.getInt1Ty()), [&] { widen(*abort, mask); });
    for (Instruction *output : outputs) loop.collect(*output);
    for (PieceExit &exit : exits)
      exit.mask = exits.size() == 1 ? mask : emit(exit.mask).load(emit.getInt32Ty());
    return exits;
  }

private:
  bool isOwn(const Value &value) const {
    const auto *instruction = dyn_cast<Instruction>(&value);
    return instruction && members.contains(instruction->getParent()) && !isGiven(*instruction);
  }

  Value *scalarOf(Value &value) {
    Value *copy = copies.lookup(&value);
    return copy ? copy : values.base(value);
  }

  /// A new block, which goes on to the next lane until its branch is replaced.
  BasicBlock *addBlock(BasicBlock *end) {
    BasicBlock *block = BasicBlock::Create(emit.getContext(), "lane", end->getParent(), end);
    BranchInst::Create(end, block);
    return block;
  }

  BasicBlock *leave(const PieceExit &exit, Term lane, BasicBlock *end) {
    BasicBlock *block = addBlock(end);
    emit.moveTo(block->front());
    emit(exit.mask).store(emit(exit.mask).load(lane.type()) | (emit.i32(1) << lane));
    for (PHINode &phi : exit.to->phis())
      if (Value *carried = phi.getIncomingValueForBlock(exit.from); isOwn(*carried)) {
        outputs.insert(cast<Instruction>(carried));
        loop.keep(*carried, lane, scalarOf(*carried));
      }
    return block;
  }

  void copyBlocks(Term lane) {
    for (Value *input : inputs) copies[input] = loop.at(*input, lane);
    DenseMap<const Value *, Value *> starts = copies;
    BasicBlock *end = emit.splitBlock("lane.end");
    DenseMap<const BasicBlock *, BasicBlock *> blocks{{piece.predecessor, emit.GetInsertBlock()}};
    DenseMap<const BasicBlock *, BasicBlock *> ends = blocks;
    for (BasicBlock *block : piece.blocks) blocks[block] = addBlock(end);
    emit.GetInsertBlock()->getTerminator()->setSuccessor(0, blocks[piece.blocks.front()]);
    for (BasicBlock *block : piece.blocks) {
      Instruction *placeholder = blocks[block]->getTerminator();
      emit.moveTo(*placeholder);
      for (Instruction &instruction : drop_end(*block)) {
        emit.SetCurrentDebugLocation(instruction.getDebugLoc());
        if (isGiven(instruction)) continue;
        if (markerOf(instruction) == Marker::Abort) {
          // The other lanes may have a failure of their own to report.
          emit(hasAborted).store(emit.getTrue());
          jumpTo(emit, end);
          continue;
        }
        Value *copy =
            isa<PHINode>(instruction)
                ? emit.CreatePHI(values.scalarTypeOf(instruction.getType()), 2,
                                 instruction.getName())
                : emitScalarCopy(values, instruction, [&](Value &each) { return scalarOf(each); });
        copies[&instruction] = copy;
      }
      auto *branch = cast<BranchInst>(emit.Insert(block->getTerminator()->clone()));
      placeholder->eraseFromParent();
      ends[block] = branch->getParent();
      if (branch->isConditional()) branch->setCondition(scalarOf(*branch->getCondition()));
      for (unsigned side = 0; side < branch->getNumSuccessors(); ++side) {
        BasicBlock *target = branch->getSuccessor(side);
        auto exit = find_if(
            exits, [&](const PieceExit &each) { return each.from == block && each.to == target; });
        branch->setSuccessor(side, exit == exits.end() ? blocks[target] : leave(*exit, lane, end));
      }
    }
    for (BasicBlock *block : piece.blocks)
      for (PHINode &phi : block->phis())
        for (auto [value, source] : zip(phi.incoming_values(), phi.blocks())) {
          emit.moveTo(*ends[source]->getTerminator());
          cast<PHINode>(copies[&phi])
              ->addIncoming(source == piece.predecessor ? starts[&phi] : scalarOf(*value),
                            ends[source]);
        }
    emit.moveTo(end->front());
  }

  GangValues &values;
  Emitter &emit;
  LaneLoop loop;
  const Piece &piece;
  DenseSet<const BasicBlock *> members;
  SetVector<Value *> inputs;
  SetVector<Instruction *> outputs;
  DenseMap<const Value *, Value *> copies;
  SmallVector<PieceExit> exits;
  Instruction *abort = nullptr;
  Value *hasAborted = nullptr;
};

} // namespace

SmallVector<PieceExit> runPerLane(GangValues &values, LaneArrays &arrays, const Piece &piece,
                                  Value *mask, function_ref<void(Instruction &, Value *)> widen) {
  return PerLaneRunner(values, arrays, piece).run(mask, widen);
}

} // namespace cuport::block
