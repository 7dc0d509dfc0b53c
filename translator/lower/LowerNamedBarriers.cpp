#include "translator/lower/LowerNamedBarriers.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/services/StatusRecords.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr StringLiteral kMarker = "named_barrier";
constexpr unsigned kBarriers = 16;

/// A barrier's word holds, from its lowest bit: the warps that have arrived, their votes, the votes
/// when it last opened, and how often it has.
constexpr unsigned kVotesShift = 6, kResultShift = 17, kOpeningsShift = 28;
constexpr unsigned kWarpsMask = (1 << kVotesShift) - 1;
constexpr unsigned kVotesMask = (1 << (kResultShift - kVotesShift)) - 1;

BarrierUse useOf(const CallInst &marker) {
  return static_cast<BarrierUse>(cast<ConstantInt>(marker.getArgOperand(0))->getZExtValue());
}

bool isZero(const Value *value) {
  return isa<Constant>(value) && cast<Constant>(value)->isNullValue();
}

Term meetWithAll(Emitter &emit, BarrierUse use, Value *vote) {
  if (use == BarrierUse::Count)
    return emit.intrinsic(Intrinsic::nvvm_barrier0_popc, emit.getInt32Ty(), {vote});
  emit.intrinsic(Intrinsic::nvvm_barrier0, emit.getVoidTy());
  return emit.i32(0);
}

Term peek(Emitter &emit, Term word) {
  return emit(emit.CreateLoad(emit.getInt32Ty(), word, /*isVolatile=*/true));
}

/// Counts one warp, and returns the word as it was before.
Term countWarp(Emitter &emit, Term word, Term count, Term votes) {
  constexpr AtomicOrdering kRelaxed = AtomicOrdering::Monotonic;
  Term seen = emit.variable(emit.getInt32Ty(), "seen");
  seen.store(peek(emit, word));
  emit.loop(
      emit.getTrue(), [](Term hasFailed) { return hasFailed; },
      [&](Term) {
        Term before = seen.load(emit.getInt32Ty()), counted = before + 1 + (votes << kVotesShift);
        Term opened = (((before >> kOpeningsShift) + 1) << kOpeningsShift) |
                      (((counted >> kVotesShift) & kVotesMask) << kResultShift);
        Term after = ((counted & kWarpsMask) * kWarpSize >= count).choose(opened, counted);
        Term found = emit(emit.CreateExtractValue(
            emit.CreateAtomicCmpXchg(word, before, after, {}, kRelaxed, kRelaxed), 0));
        seen.store(found);
        return found != before;
      });
  return seen.load(emit.getInt32Ty());
}

/// As in hardware, a warp counts in full once those of its lanes that have not ended are there.
Term meetByPolling(Emitter &emit, BarrierUse use, Term word, Term count, Term ownVote) {
  Type *type = emit.getInt32Ty();
  Term all = emit.i32(~0U);
  fenceMemory(emit, "cta");
  Term leader =
      vote(emit, "ballot", all, emit(emit.getTrue())).apply(Intrinsic::cttz, emit.getFalse());
  Term votes = use == BarrierUse::Count ? emit.intrinsic(Intrinsic::ctpop, type,
                                                         {vote(emit, "ballot", all, ownVote != 0)})
                                        : emit.i32(0);
  Term own = emit.variable(type, "before");
  emit.ifThen(*readSpecialRegister(emit, "laneid") == leader,
              [&] { own.store(countWarp(emit, word, count, votes)); });
  if (use == BarrierUse::Arrive) return votes;
  Term before = shuffle(emit, "idx", all, own.load(type), leader, emit.i32(31)).value;
  Term after = emit.loop(
      before, [&](Term now) { return ((now ^ before) >> kOpeningsShift) == 0; },
      [&](Term) { return peek(emit, word); });
  fenceMemory(emit, "cta");
  return (after >> kResultShift) & kVotesMask;
}

class KernelBarriers {
public:
  explicit KernelBarriers(Function &kernel) : kernel(kernel) {}

  void run() {
    bool mayArriveAtZero = false;
    for (CallInst *marker : markers())
      if (useOf(*marker) == BarrierUse::Arrive) {
        hasArrivals = true;
        mayArriveAtZero |= !isKnownNonZero(marker->getArgOperand(1), kernel.getDataLayout());
      }
    // __syncthreads is barrier zero, and may be what an arrival opens.
    for (CallInst *call : instructionsOf<CallInst>(kernel))
      if (Emitter emit(*call);
          mayArriveAtZero && operationOf(*call) == GpuOperation::BlockBarrier) {
        emitMarker(emit, BarrierUse::Wait, emit.i32(0), emit.i32(0), emit.i32(0));
        call->eraseFromParent();
      }
    const std::vector<CallInst *> all = markers();
    for (CallInst *marker : all) lower(*marker);
    if (words) clearWords();
    if (!all.empty()) promoteLocalsIn(kernel);
  }

  static Term emitMarker(Emitter &emit, BarrierUse use, Value *id, Value *count, Value *vote) {
    return emit.service(kMarker, emit.getInt32Ty(),
                        {emit.i32(static_cast<uint32_t>(use)), id, count, vote});
  }

private:
  std::vector<CallInst *> markers() const {
    std::vector<CallInst *> calls = instructionsOf<CallInst>(kernel);
    std::erase_if(calls, [](CallInst *call) { return helperNameOf(*call) != kMarker; });
    return calls;
  }

  Term wordOf(Emitter &emit, Term id) {
    if (!words) {
      Type *type = ArrayType::get(emit.getInt32Ty(), kBarriers);
      words = new GlobalVariable(emit.module(), type, false, GlobalValue::InternalLinkage,
                                 UndefValue::get(type), "barriers", nullptr,
                                 GlobalValue::NotThreadLocal, kSharedSpace);
    }
    return emit(emit.CreateAddrSpaceCast(words, emit.getPtrTy()))
        .offset((id & (kBarriers - 1)).resize(64) * sizeof(uint32_t));
  }

  void lower(CallInst &marker) {
    Emitter emit(marker);
    Type *type = emit.getInt32Ty();
    const BarrierUse use = useOf(marker);
    Term id = emit(marker.getArgOperand(1)), count = emit(marker.getArgOperand(2));
    Term vote = emit(marker.getArgOperand(3));
    // Without arrivals, a barrier's number means nothing when all threads meet there.
    if (!hasArrivals && isZero(count)) return replace(marker, meetWithAll(emit, use, vote));
    Term whole = threadsInWholeWarps(emit), result = emit.variable(type, "votes");
    if (isZero(count)) count = whole;
    Term isForAll = hasArrivals ? emit(emit.getFalse()) : count == whole;
    emit.ifThen(isForAll, [&] { result.store(meetWithAll(emit, use, vote)); });
    auto natively = [&] {
      if (use == BarrierUse::Count)
        return result.store(emit.service("barrier_count", type, {id, count, vote}));
      emit.service(use == BarrierUse::Wait ? "barrier_sync" : "barrier_arrive", emit.getVoidTy(),
                   {id, count});
    };
    emit.ifThen(~isForAll, [&] {
      nativelyOr(emit, natively,
                 [&] { result.store(meetByPolling(emit, use, wordOf(emit, id), count, vote)); });
    });
    replace(marker, result.load(type));
  }

  void clearWords() {
    // Locals must stay in the entry block.
    BasicBlock &entry = kernel.getEntryBlock();
    for (AllocaInst *local : instructionsOf<AllocaInst>(kernel))
      if (local->getParent() == &entry && local != &entry.front())
        local->moveBefore(&entry.front());
    Emitter emit(*entry.getFirstNonPHIOrDbgOrAlloca());
    nativelyOr(
        emit, [] {},
        [&] {
          for (unsigned id = 0; id < kBarriers; ++id) wordOf(emit, emit.i32(id)).store(emit.i32(0));
          meetWithAll(emit, BarrierUse::Wait, nullptr);
        });
  }

  Function &kernel;
  bool hasArrivals = false;
  GlobalVariable *words = nullptr;
};

} // namespace

Term meetAtBarrier(Emitter &emit, BarrierUse use, Value *id, Value *count, Value *vote) {
  if (!count && isZero(id)) return meetWithAll(emit, use, vote);
  if (count)
    emit.ifThen(
        ((emit(count) & (kWarpSize - 1)) != 0) | (emit(count) - 1 >= threadsInWholeWarps(emit)),
        [&] {
          emitFailure(emit, KernelError::LaunchFailure,
                      "a barrier's thread count must be a multiple of 32, and at most the block's");
        });
  return KernelBarriers::emitMarker(emit, use, id, count ? count : emit.i32(0),
                                    vote ? vote : emit.i32(0));
}

void lowerNamedBarriers(Module &module, PassContext &) {
  for (Function *kernel : kernelsOf(module)) KernelBarriers(*kernel).run();
}

} // namespace cuport
