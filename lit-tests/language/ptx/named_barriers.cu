// Barriers for part of a block, and arrivals that do not wait.
#include "../Inputs/show.h"

__device__ void meet(int id, int threads) { asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(threads) : "memory"); }
__device__ void arrive(int id, int threads) { asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory"); }

// Each pair of warps makes a different number of rounds. The last warp is not full.
__global__ void pairs(int *out) {
  __shared__ int values[192];
  const int t = threadIdx.x, pair = t / 64, size = min(64, blockDim.x - 64 * pair);
  int value = t + blockIdx.x;
  for (int round = 0; round < 3 + pair; round++) {
    values[t] = value;
    meet(1 + pair, 64);
    value = 3 * value + values[64 * pair + (t % 64 + 33) % size];
    __barrier_sync_count(1 + pair, 64);
  }
  out[blockIdx.x * blockDim.x + t] = value;
}

// The last warp fills two buffers in turn for the others.
__global__ void pipeline(int *out) {
  __shared__ int buffers[2][32];
  const int t = threadIdx.x, rounds = 7;
  for (int round = 0; round < rounds; round++) {
    const int full = round % 2, empty = 2 + full;
    if (t >= 64) {
      if (round >= 2) meet(empty, 96);
      buffers[full][t - 64] = round * t + blockIdx.x;
      arrive(full, 96);
    } else {
      meet(full, 96);
      out[blockIdx.x * 64 + t] = out[blockIdx.x * 64 + t] * 5 + buffers[full][t * 7 % 32];
      if (round < rounds - 2) arrive(empty, 96);
    }
  }
}

__global__ void votes(int *out) {
  const int t = threadIdx.x;
  if (t >= 96 || t % 32 == 0) return;
  asm volatile("{ .reg .pred p, q; setp.lt.u32 p, %3, 70; barrier.red.popc.u32 %0, 5, 96, p;"
               "barrier.red.and.pred q, 5, 96, p; selp.u32 %1, 1, 2, q;"
               "barrier.red.or.pred q, 6, 96, !p; selp.u32 %2, 1, 2, q; }"
               : "=r"(out[3 * t]), "=r"(out[3 * t + 1]), "=r"(out[3 * t + 2])
               : "r"(t));
}

int main() {
  SHOW(int, 510, pairs<<<3, 170>>>(out));
  SHOW(int, 192, pipeline<<<3, 96>>>(out));
  SHOW(int, 384, votes<<<1, 128>>>(out));
}
