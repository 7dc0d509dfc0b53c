#include "translator/block/MeetAcrossBranches.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/PointerUses.h"
#include "translator/block/LowerWarps.h"
#include "translator/block/Markers.h"
#include "translator/block/PlaceMemory.h"
#include "translator/block/Plan.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// Only calls of one kind with one mask meet.
bool mayMeet(CallInst &one, CallInst &other, const DominatorTree &dominators) {
  return one.getCalledFunction() == other.getCalledFunction() &&
         !dominators.dominates(one.getParent(), other.getParent()) &&
         !dominators.dominates(other.getParent(), one.getParent()) &&
         isSameComputation(*membersOf(one), *membersOf(other));
}

std::vector<CallInst *> callsThatMayMeet(Function &kernel) {
  normalizeFlow(kernel);
  Divergence divergence = shapesInWholeRows(kernel);
  std::vector<CallInst *> calls = instructionsOf<CallInst>(kernel);
  std::erase_if(calls, [&](CallInst *call) {
    // Lanes that ask which of them are active mean no others.
    return !membersOf(*call) || operationOf(*membersOf(*call)) == GpuOperation::ActiveMask ||
           !divergence.isPartial(call->getParent());
  });
  std::vector<CallInst *> meeting;
  copy_if(calls, std::back_inserter(meeting), [&](CallInst *call) {
    return any_of(
        calls, [&](CallInst *other) { return mayMeet(*call, *other, divergence.flow.dominators); });
  });
  return meeting;
}

/// Each lane's entry in `board` is zero, or while it is at a meeting its value below a set bit.
void meetThrough(GlobalVariable &board, CallInst &call) {
  Emitter emit(call);
  Type *entry = emit.getInt64Ty();
  auto place = [&](Term lane) {
    Term gang = emit(mark(emit, Marker::Gang, emit.getInt32Ty()));
    return emit(&board).offset((gang * kWarpSize + lane).resize(64) * sizeof(uint64_t));
  };
  auto post = [&](Term value) {
    emit.CreateStore(value,
                     place(emit.intrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, emit.getInt32Ty())),
                     true);
  };
  auto wait = [&] { mark(emit, Marker::YieldToMeet, emit.getVoidTy()); };
  Term lacksMembers =
      voteOf(emit, (emit(membersOf(call)) & ~voteOf(emit, emit.getTrue())) != 0) != 0;
  if (call.getType()->isVoidTy()) return emit.ifThen(lacksMembers, wait);

  Term result = emit.variable(call.getType(), call.getName());
  emit.ifThen(lacksMembers, [&] {
    post(emit(contributionOf(call)).resize(64) | (uint64_t{1} << 32));
    wait();
    auto read = [&](Term lane) { return emit(emit.CreateLoad(entry, place(lane), true)); };
    result.store(resultFromLanes(
        emit, call, [&](Term lane) { return read(lane).resize(32); },
        [&](Term lane) { return read(lane) != 0; }));
    wait();
    post(emit.i64(0));
  });
  emit.ifThen(~lacksMembers, [&] { result.store(emit.Insert(call.clone())); });
  replace(call, result.load(call.getType()));
}

/// A gang clears all its entries, also those of lanes that hold no thread.
void clearAtStart(GlobalVariable &board, Function &kernel) {
  Emitter emit(*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Term first = emit(mark(emit, Marker::Gang, emit.getInt32Ty())) * kWarpSize;
  emit.loop(
      emit.i32(0), [](Term lane) { return lane < kWarpSize; },
      [&](Term lane) {
        emit.CreateStore(emit.i64(0),
                         emit(&board).offset((first + lane).resize(64) * sizeof(uint64_t)), true);
        return lane + 1;
      });
}

} // namespace

bool meetAcrossBranches(Function &kernel) {
  std::vector<CallInst *> calls = callsThatMayMeet(kernel);
  if (calls.empty()) return false;
  Type *type =
      ArrayType::get(Type::getInt64Ty(kernel.getContext()), uint64_t{kMaxGangs} * kWarpSize);
  auto *board = new GlobalVariable(*kernel.getParent(), type, false, GlobalValue::InternalLinkage,
                                   UndefValue::get(type), "board", nullptr,
                                   GlobalValue::NotThreadLocal, kSharedSpace);
  clearAtStart(*board, kernel);
  for (CallInst *call : calls) meetThrough(*board, *call);
  runStandardPasses(kernel, "mem2reg");
  return true;
}

} // namespace cuport::block
