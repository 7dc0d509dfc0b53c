// What the threads of a warp or a block do together, and how a thread ends.
#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/ptx/Operation.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cuport::ptx {
namespace {

/// The forms from before `.sync` act on the lanes that happen to be active.
Term takeMask(Operation &op, unsigned index) {
  return op.take("sync") ? op.read(index, kU32) : activeLanes(op.emit);
}

void shuffleLanes(Operation &op) {
  ValueType type = op.takeInteger(32);
  StringRef mode = op.takeOneOf({"up", "down", "bfly", "idx"});
  Term mask = takeMask(op, 4);
  Term value = op.read(1, type);
  Term lane = op.read(2, kU32);
  Shuffled result = shuffle(op.emit, mode, mask, value, lane, op.read(3, kU32));
  op.finishPair(result.value, result.isInRange);
}

void voteOfLanes(Operation &op) {
  StringRef mode = op.takeOneOf({"all", "any", "uni", "ballot"});
  op.takeInteger(mode == "ballot" ? 32 : 1);
  Term mask = takeMask(op, 2);
  op.finish(vote(op.emit, mode, mask, op.read(1, kPredicate)));
}

void matchLanes(Operation &op) {
  Term value = op.read(1, op.takeInteger({32, 64}));
  Term mask = takeMask(op, 2);
  if (op.takeOneOf({"any", "all"}) == "any") return op.finish(matchAny(op.emit, mask, value));
  Term lanes = matchAll(op.emit, mask, value);
  op.finishPair(lanes, lanes != 0);
}

void reduceLanes(Operation &op) {
  ValueType type = op.takeInteger(32);
  StringRef name = op.takeOneOf({"add", "min", "max", "and", "or", "xor"});
  StringRef prefix = name.starts_with("m") && !type.isSigned() ? "u" : "";
  Intrinsic::ID id = Function::lookupIntrinsicID(("llvm.nvvm.redux.sync." + prefix + name).str());
  op.finish(op.emit.intrinsic(id, op.emit.getInt32Ty(), {op.read(1, type), takeMask(op, 2)}));
}

void readActiveMask(Operation &op) {
  op.takeInteger(32);
  op.finish(activeLanes(op.emit));
}

void votingBarrier(Operation &op) {
  StringRef name = op.takeOneOf({"popc", "and", "or"});
  op.takeInteger(name == "popc" ? 32 : 1);
  Term result = op.emit.intrinsic(
      Function::lookupIntrinsicID(("llvm.nvvm.barrier0." + name).str()), op.emit.getInt32Ty(),
      {op.read(std::max<size_t>(op.operandCount(), 3) - 1, kPredicate).resize(32)});
  op.finish(name == "popc" ? result : result != 0);
}

/// A barrier's number means nothing when all threads meet there.
void barrier(Operation &op) {
  Emitter &emit = op.emit;
  op.take("cta");
  op.take("aligned");
  bool isVoting = op.takeOneOf({"sync", "red"}) == "red";
  if (op.take("warp")) {
    emit.intrinsic(Intrinsic::nvvm_bar_warp_sync, emit.getVoidTy(), {op.read(0, kU32)});
    return;
  }
  if (op.operandCount() > (isVoting ? 3 : 1))
    requireWholeBlock(emit, op.read(isVoting ? 2 : 1, kU32));
  if (isVoting) return votingBarrier(op);
  op.operand(0);
  emit.intrinsic(Intrinsic::nvvm_barrier0, emit.getVoidTy());
}

/// A sleep may last no time at all.
void sleep(Operation &op) { op.read(0, op.takeInteger(32)); }

void endThread(Operation &op) {
  if (op.opcode() == "exit")
    op.emit.service("exit", op.emit.getVoidTy());
  else
    op.emit.intrinsic(Intrinsic::trap, op.emit.getVoidTy());
}

} // namespace

Handler threadHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Case("shfl", shuffleLanes)
      .Case("vote", voteOfLanes)
      .Case("match", matchLanes)
      .Case("redux", reduceLanes)
      .Case("activemask", readActiveMask)
      .Cases("bar", "barrier", barrier)
      .Case("nanosleep", sleep)
      .Cases("exit", "trap", "brkpt", endThread)
      .Default(nullptr);
}

} // namespace cuport::ptx
