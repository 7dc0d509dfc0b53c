// flags: --extended-lambda
// Shuffles, votes and special registers.
#include "../Inputs/ptx_cases.h"

// clang-format off
#define WARP(X) \
  X("shfl.sync.up.b32 d|q, a, 3, 0, -1") X("shfl.sync.down.b32 d|q, a, b, 0x181f, -1") \
  X("shfl.sync.bfly.b32 d|q, a, b, 0x101f, -1") X("shfl.sync.idx.b32 d|q, a, b, 0x1c1f, -1") \
  X("shfl.sync.up.b32 d|q, a, b, 0x1000, -1") X("vote.sync.ballot.b32 d, !p, -1") \
  X("vote.sync.any.pred q, p, -1") X("vote.sync.all.pred q, p, -1") \
  X("vote.sync.uni.pred q, p, -1") X("match.any.sync.b64 d, B, -1") \
  X("shr.u32 b, b, 8; match.all.sync.b32 d|q, b, -1") X("redux.sync.add.s32 d, a, -1") \
  X("redux.sync.min.u32 d, c, -1") X("redux.sync.max.s32 d, a, -1") \
  X("redux.sync.xor.b32 d, a, -1") X("bar.warp.sync -1; activemask.b32 d") \
  X("bar.red.popc.u32 d, 0, p") X("barrier.red.and.pred q, 1, p") \
  X("bar.sync 0; bar.red.or.pred q, 0, !p") X("mov.u32 d, %%lanemask_lt") \
  X("mov.u32 d, %%lanemask_ge") X("mov.u32 d, %%tid.x") X("mov.u32 d, %%nctaid.x") \
  X("cvt.u64.u32 D, %%ctaid.x") X("mov.u32 d, WARP_SZ")

// clang-format on

int main(int argc, char **) {
  RUN_CASES(WARP, Integers, Integers)
}
