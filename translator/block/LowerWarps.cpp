#include "translator/block/LowerWarps.h"

#include "translator/analyze/FlowOrder.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/block/Markers.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cuport::block {
namespace {

using enum GpuOperation;

/// More than a retry loop needs when all lanes of a warp compete.
constexpr unsigned kSpinsBeforeYield = 64;

Term vote(Emitter &emit, Value *condition) {
  return emit(mark(emit, Marker::Vote, emit.getInt32Ty(), {condition}));
}

Term permute(Emitter &emit, Value *value, Value *lane) {
  return emit(mark(emit, Marker::Permute, value->getType(), {value, lane}));
}

Term membersOf(Emitter &emit, CallInst &call) {
  return emit(call.getArgOperand(operationOf(call) == Reduce ? 1 : 0));
}

/// The lane that `shfl.sync` reads, as the PTX manual defines it.
Term sourceLaneOf(Emitter &emit, CallInst &shuffle) {
  Term lane = emit.intrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, emit.getInt32Ty());
  Term step = emit(shuffle.getArgOperand(2)) & 31, bounds = emit(shuffle.getArgOperand(3));
  Term segment = (bounds >> 8) & 31, limit = (lane & segment) | (bounds & 31 & ~segment);
  GpuOperation kind = operationOf(shuffle);
  Term source = kind == ShuffleUp     ? lane - step
                : kind == ShuffleDown ? lane + step
                : kind == ShuffleXor  ? lane ^ step
                                      : (lane & segment) | (step & ~segment);
  auto *fixed = dyn_cast<ConstantInt>(shuffle.getArgOperand(3));
  if (kind == ShuffleIndex && fixed && (fixed->getZExtValue() & 31) == 31) return source;
  return source.compare(kind == ShuffleUp ? CmpInst::ICMP_SGE : CmpInst::ICMP_SLE, limit)
      .choose(source, lane);
}

/// Folds `combine(result, lane, value of that lane)` over the active members.
Term overMembers(Emitter &emit, CallInst &call, Value *value, uint32_t start,
                 function_ref<Term(Term, Term, Term)> combine) {
  Term members = membersOf(emit, call) & vote(emit, emit.getTrue());
  Term result = emit.variable(emit.getInt32Ty(), "combined");
  result.store(emit.i32(start));
  emit.loop(
      emit.i32(0), [](Term lane) { return lane < kWarpSize; },
      [&](Term lane) {
        Term before = result.load(emit.getInt32Ty());
        Term after = combine(before, lane, permute(emit, value, lane));
        result.store((((members >> lane) & 1) != 0).choose(after, before));
        return lane + 1;
      });
  return result.load(emit.getInt32Ty());
}

Term reduce(Emitter &emit, CallInst &call) {
  StringRef kind = reductionOf(call);
  uint32_t start = kind == "min" ? INT32_MAX : kind == "max" ? INT32_MIN : 0;
  if (kind == "umin" || kind == "and") start = UINT32_MAX;
  return overMembers(emit, call, call.getArgOperand(0), start, [&](Term result, Term, Term other) {
    if (kind.ends_with("min")) return result.min(other, kind == "min");
    if (kind.ends_with("max")) return result.max(other, kind == "max");
    if (kind == "add") return result + other;
    return kind == "and" ? result & other : kind == "or" ? result | other : result ^ other;
  });
}

Value *lower(CallInst &call) {
  Emitter emit(call);
  switch (operationOf(call)) {
  case WarpBarrier: return mark(emit, Marker::Lockstep, emit.getVoidTy());
  case ActiveMask: return vote(emit, emit.getTrue());
  case Ballot: return vote(emit, call.getArgOperand(1)) & membersOf(emit, call);
  case Reduce: return reduce(emit, call);
  case Match:
    return overMembers(emit, call, call.getArgOperand(1), 0, [&](Term lanes, Term lane, Term other) {
      return lanes | ((other == call.getArgOperand(1)).resize(32) << lane);
    });
  default: return permute(emit, call.getArgOperand(1), sourceLaneOf(emit, call));
  }
}

void waitForMembers(CallInst &call) {
  Emitter emit(call);
  Term members = membersOf(emit, call);
  auto anyLacks = [&](Term lanes) { return vote(emit, (members & lanes) != 0) != 0; };
  // Absent lanes may be about to yield, so the first wait is unconditional.
  emit.loop(
      anyLacks(~vote(emit, emit.getTrue())), [](Term mustWait) { return mustWait; },
      [&](Term) {
        mark(emit, Marker::YieldForWarp, emit.getVoidTy());
        return anyLacks(emit(mark(emit, Marker::SpinningLanes, emit.getInt32Ty())));
      });
}

} // namespace

void insertYields(Function &kernel) {
  normalizeFlow(kernel);
  struct Wait {
    BasicBlock *preheader;
    Instruction *top;
  };
  SmallVector<Wait> waits;
  FlowOrder flow(kernel);
  for (const Loop *loop : waitingLoopsOf(flow.loops))
    waits.push_back({loop->getLoopPreheader(), loop->getHeader()->getFirstNonPHI()});
  SmallVector<Value *> counters;
  for (const Wait &wait : waits) {
    Emitter before(*wait.preheader->getTerminator());
    Term counter = before.variable(before.getInt32Ty(), "spins");
    counter.store(before.i32(0));
    counters.push_back(counter);
  }
  for (auto [wait, counter] : zip(waits, counters)) {
    Emitter emit(*wait.top);
    Term spins = emit(counter).load(emit.getInt32Ty());
    emit(counter).store(spins + 1);
    emit.ifThen(spins == kSpinsBeforeYield, [&] {
      mark(emit, Marker::YieldSpinning, emit.getVoidTy());
      emit(counter).store(emit.i32(0));
    });
  }
  for (CallInst *call : instructionsOf<CallInst>(kernel))
    if (!waits.empty() && isWarpOperation(operationOf(*call)) && operationOf(*call) != ActiveMask)
      waitForMembers(*call);
  runStandardPasses(kernel, "mem2reg");
}

void lowerWarpOperations(Function &kernel) {
  for (CallInst *call : instructionsOf<CallInst>(kernel))
    if (isWarpOperation(operationOf(*call))) replace(*call, lower(*call));
  runStandardPasses(kernel, "mem2reg,instsimplify,dce");
}

} // namespace cuport::block
