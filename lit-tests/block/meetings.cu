// Lanes on different sides of a branch meet at warp operations with the same mask.
// RUN: cuport-cc %s -o %t && %each-device '%t | FileCheck %s'
// CHECK: {{^}}0 of 96 threads are wrong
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
}
