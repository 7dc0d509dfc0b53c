#include "translator/block/MeetAcrossBranches.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/block/LowerWarps.h"
#include "translator/block/Markers.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// A board's rows have a word for each lane, but the last is one mask.
enum class Row : uint8_t { Members, Sites, Posted, Received, Met };

constexpr uint64_t offsetOf(Row row) {
  return static_cast<uint64_t>(row) * kWarpSize * sizeof(uint32_t);
}
static_assert(offsetOf(Row::Met) < kBoardBytes);

void meet(CallInst &call, unsigned site) {
  Emitter emit(call);
  Term lacksMembers =
      voteOf(emit, (emit(membersOf(call)) & ~voteOf(emit, emit.getTrue())) != 0) != 0;
  Instruction *apart = nullptr, *together = nullptr;
  SplitBlockAndInsertIfThenElse(lacksMembers, call.getIterator(), &apart, &together);
  BasicBlock *after = call.getParent();
  call.moveBefore(together);

  emit.moveTo(*apart);
  auto place = [&](Row row, Term lane) {
    return emit(mark(emit, Marker::Board, emit.getPtrTy(kGlobalSpace)))
        .offset(offsetOf(row))
        .offset(lane.resize(64) * sizeof(uint32_t));
  };
  auto post = [&](Row row, Value *value) {
    Term lane = emit.intrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, emit.getInt32Ty());
    setWorkerLocal(*emit.CreateStore(value, place(row, lane)));
  };
  auto read = [&](Row row, Term lane) {
    LoadInst *load = emit.CreateLoad(emit.getInt32Ty(), place(row, lane));
    setWorkerLocal(*load);
    return emit(load);
  };
  const bool hasResult = !call.getType()->isVoidTy();
  post(Row::Members, membersOf(call));
  post(Row::Sites, emit.i32(site << 8 | static_cast<unsigned>(operationOf(call))));
  if (hasResult) post(Row::Posted, emit(contributionOf(call)).resize(32));
  mark(emit, Marker::YieldToMeet, emit.getVoidTy());
  if (!hasResult) return;

  Term result = resultFromLanes(
      emit, call, [&](Term lane) { return read(Row::Received, lane); },
      [&](Term lane) { return ((read(Row::Met, emit.i32(0)) >> lane) & 1) != 0; });
  PHINode *either = PHINode::Create(call.getType(), 2, call.getName(), after->begin());
  call.replaceAllUsesWith(either);
  either->addIncoming(result, apart->getParent());
  either->addIncoming(&call, together->getParent());
}

} // namespace

void meetAcrossBranches(Function &kernel, ArrayRef<CallInst *> calls) {
  for (auto [site, call] : enumerate(calls)) meet(*call, site);
  if (!calls.empty()) runStandardPasses(kernel, "mem2reg");
}

Term settleMeetings(Emitter &emit, Term board, Value *waiting, Value *spinning) {
  auto row = [&](Row which) { return board.offset(offsetOf(which)); };
  Term met = emit.service("settle_meetings", emit.getInt32Ty(),
                          {row(Row::Members), row(Row::Sites), row(Row::Posted), row(Row::Received),
                           waiting, spinning});
  row(Row::Met).store(met);
  return met;
}

} // namespace cuport::block
