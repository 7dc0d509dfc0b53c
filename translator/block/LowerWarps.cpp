#include "translator/block/LowerWarps.h"

#include "translator/analyze/FlowOrder.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/block/CombineLanes.h"
#include "translator/block/Markers.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"
#include "translator/thread/LowerAtomics.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cuport::block {
namespace {

using enum GpuOperation;

/// More than a retry loop needs when all lanes of a warp compete.
constexpr unsigned kSpinsBeforeYield = 64;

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

AtomicRMWInst::BinOp combinationOf(const CallInst &reduction) {
  return StringSwitch<AtomicRMWInst::BinOp>(reductionOf(reduction))
      .Case("min", AtomicRMWInst::Min)
      .Case("max", AtomicRMWInst::Max)
      .Case("umin", AtomicRMWInst::UMin)
      .Case("umax", AtomicRMWInst::UMax)
      .Case("and", AtomicRMWInst::And)
      .Case("or", AtomicRMWInst::Or)
      .Case("xor", AtomicRMWInst::Xor)
      .Default(AtomicRMWInst::Add);
}

/// Adds what `lane` contributes to a ballot, match or reduction.
Term combined(Emitter &emit, CallInst &call, Term result, Term lane, Term other) {
  if (operationOf(call) == Ballot) return result | (other << lane);
  if (operationOf(call) == Match)
    return result | ((other == contributionOf(call)).resize(32) << lane);
  return emit(updatedValue(emit, combinationOf(call), result, other, false));
}

/// Takes a round for each different value.
Term lanesWithSameValue(Emitter &emit, Term value) {
  Term lanes = emit.variable(emit.getInt32Ty(), "matching");
  lanes.store(emit.i32(0));
  emit.loop(
      emit.getTrue(), [](Term goesOn) { return goesOn; },
      [&](Term) {
        Term differs = value != mark(emit, Marker::Leading, value.type(), {value});
        lanes.store(voteOf(emit, ~differs));
        return differs;
      });
  return lanes.load(emit.getInt32Ty());
}

Value *lower(CallInst &call) {
  Emitter emit(call);
  GpuOperation operation = operationOf(call);
  if (operation == WarpBarrier) return mark(emit, Marker::Lockstep, emit.getVoidTy());
  if (operation == Ballot) return voteOf(emit, contributionOf(call)) & membersOf(call);
  if (operation == Match)
    return lanesWithSameValue(emit, emit(contributionOf(call))) & membersOf(call);
  if (operation == ActiveMask) return voteOf(emit, emit.getTrue());
  if (auto *members = dyn_cast<ConstantInt>(membersOf(call));
      operation == Reduce && members && members->isMinusOne())
    return mark(emit, Marker::Combine, call.getType(),
                {contributionOf(call), emit.i32(combinationOf(call))});
  return resultFromLanes(
      emit, call,
      [&](Term lane) {
        return emit(mark(emit, Marker::Permute, call.getType(), {contributionOf(call), lane}));
      },
      [&](Term lane) { return ((voteOf(emit, emit.getTrue()) >> lane) & 1) != 0; });
}

} // namespace

Term voteOf(Emitter &emit, Value *condition) {
  return emit(mark(emit, Marker::Vote, emit.getInt32Ty(), {condition}));
}

Value *membersOf(const CallInst &call) {
  GpuOperation operation = operationOf(call);
  if (!isWarpOperation(operation) || operation == ActiveMask) return nullptr;
  return call.getArgOperand(operation == Reduce ? 1 : 0);
}

Value *contributionOf(const CallInst &call) {
  return call.getArgOperand(operationOf(call) == Reduce ? 0 : 1);
}

Term resultFromLanes(Emitter &emit, CallInst &call, function_ref<Term(Term)> read,
                     function_ref<Term(Term)> takesPart) {
  if (isShuffle(operationOf(call))) return read(sourceLaneOf(emit, call));
  Term result = emit.variable(emit.getInt32Ty(), "combined");
  result.store(operationOf(call) == Reduce ? identityOf(combinationOf(call), *emit.getInt32Ty())
                                           : emit.i32(0));
  emit.loop(
      emit.i32(0), [](Term lane) { return lane < kWarpSize; },
      [&](Term lane) {
        Term before = result.load(emit.getInt32Ty()),
             after = combined(emit, call, before, lane, read(lane));
        Term isMember = ((emit(membersOf(call)) >> lane) & 1) != 0;
        result.store((isMember & takesPart(lane)).choose(after, before));
        return lane + 1;
      });
  return result.load(emit.getInt32Ty());
}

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
  runStandardPasses(kernel, "mem2reg");
}

void lowerWarpOperations(Function &kernel) {
  for (CallInst *call : instructionsOf<CallInst>(kernel))
    if (isWarpOperation(operationOf(*call))) replace(*call, lower(*call));
  runStandardPasses(kernel, "mem2reg,instsimplify,dce");
}

} // namespace cuport::block
