// `mbarrier`, behind cuda::barrier. Its 64 bits are opaque to programs. Here the first word holds
// the phase in its highest bit and the arrivals still missing in the others, and the second word
// how many a phase takes.
#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/ptx/Addresses.h"

using namespace llvm;

namespace cuport::ptx {
namespace {

constexpr uint32_t kPhase = 1U << 31;

Term update(Emitter &emit, AtomicRMWInst::BinOp operation, Term word, Term value) {
  return emit(emit.CreateAtomicRMW(operation, word, value, {}, AtomicOrdering::Monotonic));
}

Term peek(Emitter &emit, Term word) {
  return emit(emit.CreateLoad(emit.getInt32Ty(), word, /*isVolatile=*/true));
}

void test(Operation &op, Term barrier) {
  Term phase = op.take("parity") ? op.read(2, kU32) << 31 : op.read(2, kU64).resize(32);
  // How long `try_wait` may sleep.
  if (op.operandCount() > 3) op.read(3, kU32);
  Term hasPassed = (peek(op.emit, barrier) ^ phase).isNegative();
  fenceMemory(op.emit, "cta");
  op.finish(hasPassed);
}

void memoryBarrier(Operation &op) {
  Emitter &emit = op.emit;
  StringRef name =
      op.takeOneOf({"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait"});
  op.takeAny({"release", "acquire", "relaxed"});
  op.take("cta");
  op.takeInteger(64);
  Term barrier = pointerAt(op, name.starts_with("in") ? 0 : 1, takeSpace(op));
  if (name == "inval") return;
  if (name.ends_with("wait")) return test(op, barrier);
  if (name == "init") {
    for (unsigned offset : {0, 4}) barrier.offset(offset).store(op.read(1, kU32));
    return;
  }
  op.take("noComplete");
  Term count = op.operandCount() > 2 ? op.read(2, kU32) : emit.i32(1);
  if (name == "arrive_drop") update(emit, AtomicRMWInst::Sub, barrier.offset(4), count);
  op.finish(arriveAt(emit, barrier, count).resize(64));
}

} // namespace

Term arriveAt(Emitter &emit, Term barrier, Term count) {
  fenceMemory(emit, "cta");
  Term before = update(emit, AtomicRMWInst::Sub, barrier, count);
  emit.ifThen((before & ~kPhase) == count, [&] {
    update(emit, AtomicRMWInst::Add, barrier, peek(emit, barrier.offset(4)) + kPhase);
  });
  return before;
}

Handler memoryBarrierHandler(StringRef opcode) {
  return opcode == "mbarrier" ? memoryBarrier : nullptr;
}

} // namespace cuport::ptx
