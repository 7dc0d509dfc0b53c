// Coalesced groups, partitions by label and at run time, tiles of several warps, and shared copies.
#include "../Inputs/results.h"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;
constexpr int kThreads = 256;

struct Triple {
  short a, b, c;
};

#define COMMON(X, group)                                                                           \
  X(group.thread_rank() * 1000 + group.size()) X(group.shfl(value, 0)) X(group.any(value % 9 == 0)) \
  X(group.all(value > 2)) X(cg::reduce(group, value, cg::plus<int>()))                             \
  X(cg::inclusive_scan(group, value, cg::greater<int>())) X(cg::exclusive_scan(group, value))
#define IN_WARP(X, group)                                                                          \
  COMMON(X, group) X(group.ballot(value & 1)) X(group.match_any(value % 3))                        \
  X(group.shfl_up(value, 2)) X(group.shfl_down(Triple{1, 2, (short)value}, 1).c)
#define TILE_CHECKS(X)                                                                             \
  IN_WARP(X, quad) X(quad.shfl_xor(value * 0.5, 3)) X(quad.meta_group_size())                      \
  X(__float_as_int(cg::reduce(warp, 1.f / (value + 1), cg::plus<float>())))                        \
  IN_WARP(X, labeled) X(labeled.meta_group_size()) IN_WARP(X, binary) X(binary.meta_group_rank())  \
  X(cg::invoke_one_broadcast(quad, [&] { return (int)blockIdx.x + 7; }))
#define DIVERGENT_CHECKS(X) IN_WARP(X, active) IN_WARP(X, part) X(part.meta_group_rank())
#define WIDE_CHECKS(X)                                                                             \
  X(cg::reduce(wide, value, cg::plus<int>())) X(cg::exclusive_scan(wide, value))                   \
  X(wide.shfl(value, 77)) X(wide.any(value == 7)) X(wide.thread_rank() + 1000 * wide.meta_group_rank())

__global__ void tiles(int *out) {
  const int value = scramble(threadIdx.x) % 100;
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::thread_block_tile<4> quad = cg::tiled_partition<4>(warp);
  auto labeled = cg::labeled_partition(warp, value % 5);
  auto binary = cg::binary_partition(warp, value > 30);
  out += threadIdx.x;
  TILE_CHECKS(STORE_RESULT)
}

__global__ void divergent(int *out) {
  const int value = scramble(threadIdx.x) % 100;
  out += threadIdx.x;
  if (value % 4 == 1) return;
  cg::coalesced_group active = cg::coalesced_threads();
  cg::coalesced_group part = cg::tiled_partition(active, 8);
  DIVERGENT_CHECKS(STORE_RESULT)
}

__global__ void wideTiles(int *out) {
  const int value = scramble(threadIdx.x) % 100;
  auto wide = cg::tiled_partition<128>(cg::this_thread_block());
  out += threadIdx.x;
  WIDE_CHECKS(STORE_RESULT)
}

__device__ int sumOver(cg::thread_group group, int *scratch, int value) {
  for (int step = group.size() / 2; step > 0; step /= 2) {
    scratch[group.thread_rank()] = value;
    group.sync();
    if (group.thread_rank() < step) value += scratch[group.thread_rank() + step];
    group.sync();
  }
  return value;
}

__global__ void anyGroup(int *out) {
  __shared__ int scratch[kThreads];
  cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, scratch, out, sizeof scratch);
  cg::wait(block);
  const int value = scratch[kThreads - 1 - threadIdx.x];
  block.sync();
  out[threadIdx.x] = sumOver(block, scratch, value);
  out[kThreads + threadIdx.x] = sumOver(cg::tiled_partition(block, 16), scratch + threadIdx.x / 16 * 16, value);
}

int main() {
  int *out = deviceZeros<int>(64 * kThreads);
  divergent<<<1, kThreads>>>(out);
  printRows("divergent", {DIVERGENT_CHECKS(NAME_RESULT)}, out, kThreads);
  tiles<<<1, kThreads>>>(out);
  printRows("tiles", {TILE_CHECKS(NAME_RESULT)}, out, kThreads);
  wideTiles<<<1, kThreads>>>(out);
  printRows("wide", {WIDE_CHECKS(NAME_RESULT)}, out, kThreads);
  anyGroup<<<1, kThreads>>>(out);
  printRows("thread_group", {"block", "tile"}, out, kThreads);
}
