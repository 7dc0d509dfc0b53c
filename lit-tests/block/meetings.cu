// Lanes on different sides of a branch meet at warp operations with the same mask.
// RUN: cuport-cc %s -o %t && %each-device '%t | FileCheck %s'
// CHECK-COUNT-4: {{^}}0 of 96 threads are wrong
#include <cstdio>

constexpr unsigned kAll = 0xFFFFFFFF;
constexpr int kThreads = 96;

struct Seen {
  int swapped, throughMemory;
  unsigned multiplesOfThree, sum;
};

__global__ void meet(Seen *results, const int *factors) {
  __shared__ int slots[kThreads];
  const int t = threadIdx.x;
  Seen &seen = results[t];
  if (t % 2 == 0) {
    seen.swapped = __shfl_xor_sync(kAll, t * factors[0], 1);
    slots[t] = t + 100;
    __syncwarp();
    seen.throughMemory = slots[t + 1];
    seen.multiplesOfThree = __ballot_sync(kAll, t % 3 == 0);
    seen.sum = __reduce_add_sync(kAll, 1u);
  } else {
    seen.swapped = __shfl_xor_sync(kAll, t * factors[1], 1) + 1;
    slots[t] = t + 200;
    __syncwarp();
    seen.throughMemory = -slots[t - 1];
    seen.multiplesOfThree = ~__ballot_sync(kAll, t % 3 == 0);
    seen.sum = __reduce_add_sync(kAll, 2u) + 1;
  }
}

// The halves of a warp are rows in a block of width 16. One half has more to do before they meet,
// and all shuffle again after the branch.
__global__ void meetLate(int *results, const int *factors) {
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  int value = t;
  if (threadIdx.y % 2 || threadIdx.x & 16) {
    for (int round = 0; round < factors[0]; round++) value = __shfl_xor_sync(0xFFFF0000, value, 1);
    value = __shfl_xor_sync(kAll, value, 16) + 1000;
  } else {
    value = __shfl_xor_sync(kAll, value * factors[1], 16);
  }
  results[t] = __shfl_xor_sync(kAll, value, 16);
}

// Some lanes of the first warps wait for the last warp, and then all shuffle.
__global__ void meetAfterWaiting(int *results, const int *factors) {
  __shared__ volatile int isReady;
  const int t = threadIdx.x;
  if (t == 0) isReady = 0;
  __syncthreads();
  if (t == kThreads - 1) isReady = 1;
  if (t % 3 == 0 && t < kThreads - 32)
    while (!isReady) continue;
  const int value = t & 16 ? (t ^ 16) * factors[1] + 1000 : t ^ 17;
  results[t] = __shfl_xor_sync(kAll, value, 16);
}

void check(void (*kernel)(int *, const int *), dim3 block, const int *factors) {
  int *results, seen[kThreads] = {}, wrong = 0;
  cudaMalloc(&results, sizeof seen);
  kernel<<<1, block>>>(results, factors);
  cudaMemcpy(seen, results, sizeof seen, cudaMemcpyDeviceToHost);
  for (int t = 0; t < kThreads; t++) wrong += seen[t] != (t & 16 ? t ^ 1 : t * 5 + 1000);
  printf("%d of %d threads are wrong\n", wrong, kThreads);
}

int main() {
  Seen *results;
  int *factors;
  const int given[] = {3, 5};
  cudaMalloc(&results, kThreads * sizeof(Seen));
  cudaMalloc(&factors, sizeof given);
  cudaMemcpy(factors, given, sizeof given, cudaMemcpyHostToDevice);
  meet<<<1, kThreads>>>(results, factors);
  Seen seen[kThreads] = {};
  cudaMemcpy(seen, results, sizeof seen, cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int t = 0; t < kThreads; t++) {
    unsigned votes = 0;
    for (int lane = 0; lane < 32; lane++) votes |= unsigned((t / 32 * 32 + lane) % 3 == 0) << lane;
    const Seen expected = t % 2 == 0 ? Seen{(t + 1) * 5, t + 201, votes, 48}
                                     : Seen{(t - 1) * 3 + 1, -(t + 99), ~votes, 49};
    wrong += seen[t].swapped != expected.swapped || seen[t].throughMemory != expected.throughMemory ||
             seen[t].multiplesOfThree != expected.multiplesOfThree || seen[t].sum != expected.sum;
  }
  printf("%d of %d threads are wrong\n", wrong, kThreads);
  check(meetLate, kThreads, factors);
  check(meetLate, dim3(16, kThreads / 16), factors);
  check(meetAfterWaiting, kThreads, factors);
}
