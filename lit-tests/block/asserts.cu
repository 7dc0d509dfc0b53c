// An assert that holds changes no result, and costs no masks. One that fails stops its thread before
// the access that it guards, and each warp reports its own.
// RUN: cuport-cc %s -o %t
// RUN: %each-device '%t -1 2>&1 | FileCheck %s --check-prefix=HOLDS'
// RUN: with-device pocl3 %t 5 2>&1 | LC_ALL=C sort | FileCheck %s --check-prefix=FAILS
// RUN: cuport-translate --form=block %s -o - | FileCheck %s --check-prefix=SOURCE

// HOLDS: cudaSuccess: 0 wrong
// FAILS-COUNT-4: thread: [{{5|37}},0,0] Assertion `at >= 0 && next[at] < kThreads` failed.
// FAILS-NEXT: cudaErrorAssert
// SOURCE-NOT: ready
#include <cassert>
#include <cstdio>
#include <cstdlib>

constexpr int kThreads = 64;

__global__ void walk(int *sums, const int *next, int badLane) {
  __shared__ int steps[kThreads];
  const int t = threadIdx.x;
  int count = 0;
  for (int at = t % 32 == badLane ? -2000000000 : t; at != 0; at = next[at]) {
    assert(at >= 0 && next[at] < kThreads);
    count++;
  }
  steps[t] = count;
  __syncthreads();
  assert(steps[t ^ 1] >= 0 && t % 32 != badLane);
  sums[blockIdx.x * kThreads + t] = steps[t ^ 1];
}

int main(int, char **argv) {
  int next[kThreads], sums[2 * kThreads] = {}, *deviceNext, *deviceSums, wrong = 0;
  for (int t = 0; t < kThreads; t++) next[t] = t / 2;
  cudaMalloc(&deviceNext, sizeof next);
  cudaMalloc(&deviceSums, sizeof sums);
  cudaMemcpy(deviceNext, next, sizeof next, cudaMemcpyHostToDevice);
  walk<<<2, kThreads>>>(deviceSums, deviceNext, atoi(argv[1]));
  const cudaError_t error = cudaMemcpy(sums, deviceSums, sizeof sums, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 2 * kThreads; i++) {
    int bits = 0;
    for (int rest = i % kThreads ^ 1; rest; rest /= 2) bits++;
    wrong += sums[i] != bits;
  }
  printf("~ %s: %d wrong\n", cudaGetErrorName(error), wrong);
}
