// What the threads of a warp or a block do together, and how a thread ends.
#include "translator/lower/LowerNamedBarriers.h"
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

/// `and` counts the votes against.
void votingBarrier(Operation &op) {
  StringRef name = op.takeOneOf({"popc", "and", "or"});
  op.takeInteger(name == "popc" ? 32 : 1);
  Term id = op.read(1, kU32);
  Value *count = op.operandCount() > 3 ? static_cast<Value *>(op.read(2, kU32)) : nullptr;
  Term vote = op.read(count ? 3 : 2, kPredicate);
  Term votes = meetAtBarrier(op.emit, BarrierUse::Count, id, count,
                             (name == "and" ? ~vote : vote).resize(32));
  op.finish(name == "popc" ? votes : name == "and" ? votes == 0 : votes != 0);
}

void barrier(Operation &op) {
  Emitter &emit = op.emit;
  op.take("cta");
  op.take("aligned");
  if (op.take("cluster")) op.unsupported();
  StringRef kind = op.takeOneOf({"sync", "arrive", "red"});
  if (kind == "red") return votingBarrier(op);
  Term first = op.read(0, kU32);
  if (op.take("warp")) {
    emit.intrinsic(Intrinsic::nvvm_bar_warp_sync, emit.getVoidTy(), {first});
    return;
  }
  const bool isCounted = kind == "arrive" || op.operandCount() > 1;
  meetAtBarrier(emit, kind == "arrive" ? BarrierUse::Arrive : BarrierUse::Wait, first,
                isCounted ? static_cast<Value *>(op.read(1, kU32)) : nullptr);
}

void electLane(Operation &op) {
  Emitter &emit = op.emit;
  Term members = vote(emit, "ballot", takeMask(op, 1), emit(emit.getTrue()));
  Term leader = members.apply(Intrinsic::cttz, emit.getFalse());
  op.finishPair(leader, *readSpecialRegister(emit, "laneid") == leader);
}

/// A launch starts only when those before it have ended.
void waitForEarlierGrid(Operation &op) { op.takeOneOf({"wait", "launch_dependents"}); }

void countEvent(Operation &op) {
  op.take("mask");
  op.constant(0);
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
      .Case("elect", electLane)
      .Case("griddepcontrol", waitForEarlierGrid)
      .Case("pmevent", countEvent)
      .Case("nanosleep", sleep)
      .Cases("exit", "trap", "brkpt", endThread)
      .Default(nullptr);
}

} // namespace cuport::ptx
