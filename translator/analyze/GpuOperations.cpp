#include "translator/analyze/GpuOperations.h"

#include "translator/support/HelperCalls.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cuport {
namespace {

struct Row {
  Intrinsic::ID intrinsic;
  GpuOperation operation;
  unsigned axis = 0;
  const char *reduction = "";
};

using enum GpuOperation;

constexpr Row kRows[] = {
    {Intrinsic::nvvm_read_ptx_sreg_tid_x, ThreadIndex, 0},
    {Intrinsic::nvvm_read_ptx_sreg_tid_y, ThreadIndex, 1},
    {Intrinsic::nvvm_read_ptx_sreg_tid_z, ThreadIndex, 2},
    {Intrinsic::nvvm_read_ptx_sreg_ntid_x, BlockSize, 0},
    {Intrinsic::nvvm_read_ptx_sreg_ntid_y, BlockSize, 1},
    {Intrinsic::nvvm_read_ptx_sreg_ntid_z, BlockSize, 2},
    {Intrinsic::nvvm_read_ptx_sreg_ctaid_x, BlockIndex, 0},
    {Intrinsic::nvvm_read_ptx_sreg_ctaid_y, BlockIndex, 1},
    {Intrinsic::nvvm_read_ptx_sreg_ctaid_z, BlockIndex, 2},
    {Intrinsic::nvvm_read_ptx_sreg_nctaid_x, GridSize, 0},
    {Intrinsic::nvvm_read_ptx_sreg_nctaid_y, GridSize, 1},
    {Intrinsic::nvvm_read_ptx_sreg_nctaid_z, GridSize, 2},
    {Intrinsic::nvvm_read_ptx_sreg_laneid, LaneIndex},
    {Intrinsic::nvvm_barrier0, BlockBarrier},
    {Intrinsic::nvvm_bar_warp_sync, WarpBarrier},
    {Intrinsic::nvvm_shfl_sync_idx_i32, ShuffleIndex},
    {Intrinsic::nvvm_shfl_sync_up_i32, ShuffleUp},
    {Intrinsic::nvvm_shfl_sync_down_i32, ShuffleDown},
    {Intrinsic::nvvm_shfl_sync_bfly_i32, ShuffleXor},
    {Intrinsic::nvvm_vote_ballot_sync, Ballot},
    {Intrinsic::nvvm_activemask, ActiveMask},
    {Intrinsic::nvvm_match_any_sync_i32, Match},
    {Intrinsic::nvvm_redux_sync_add, Reduce, 0, "add"},
    {Intrinsic::nvvm_redux_sync_min, Reduce, 0, "min"},
    {Intrinsic::nvvm_redux_sync_max, Reduce, 0, "max"},
    {Intrinsic::nvvm_redux_sync_umin, Reduce, 0, "umin"},
    {Intrinsic::nvvm_redux_sync_umax, Reduce, 0, "umax"},
    {Intrinsic::nvvm_redux_sync_and, Reduce, 0, "and"},
    {Intrinsic::nvvm_redux_sync_or, Reduce, 0, "or"},
    {Intrinsic::nvvm_redux_sync_xor, Reduce, 0, "xor"},
};

Row rowOf(const Value &value) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&value))
    for (const Row &row : kRows)
      if (row.intrinsic == call->getIntrinsicID()) return row;
  return {Intrinsic::not_intrinsic, helperNameOf(value) == "grid_sync" ? GridBarrier : None};
}

} // namespace

GpuOperation operationOf(const Value &value) { return rowOf(value).operation; }
unsigned axisOf(const Value &value) { return rowOf(value).axis; }
const char *reductionOf(const Value &value) { return rowOf(value).reduction; }

unsigned intrinsicOf(GpuOperation operation, unsigned axis) {
  return find_if(kRows,
                 [&](const Row &row) { return row.operation == operation && row.axis == axis; })
      ->intrinsic;
}

bool isSignal(const Instruction &instruction) {
  if (is_contained({"begin_record", "print_assertion", "allocate", "release"},
                   helperNameOf(instruction)))
    return true;
  if (!instruction.isAtomic() && !instruction.isVolatile()) return false;
  const Value *address = getLoadStorePointerOperand(&instruction);
  return !address || !isa<AllocaInst>(getUnderlyingObject(address, 0));
}

} // namespace cuport
