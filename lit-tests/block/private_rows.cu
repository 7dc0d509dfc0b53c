// A store to a private array leaves the elements of idle lanes alone wherever those may still be read.
// RUN: cuport-cc %s -o %t && %each-device '%t | FileCheck %s'
// CHECK-COUNT-2: {{^}}0 of 96 threads are wrong
#include <cstdio>
#include <initializer_list>

constexpr int kThreads = 96, kActive = 90;

// The indices are the same in all lanes, and unknown to the compiler.
__host__ __device__ int compute(int t, int first, int count) {
  int own[16];
  for (int i = 0; i < count; i++) own[i] = t + i;
  if (t % 5 == 0) {
    own[first] = -1;
    return 7;
  }
  if (t % 2) own[first + 1] = 100;
  for (int round = 0; round < t % 4; round++) {
    if (t % 3 == round) continue;
    own[first + 2] += round + 1;
  }
  own[first + 3] *= 2;
  int sum = 0;
  for (int i = 0; i < count; i++) sum = sum * 3 + own[i];
  return sum;
}

__global__ void run(int *results, int first, int count) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t < kActive) results[t] = compute(t, first, count);
}

int main() {
  int *results, seen[kThreads];
  cudaMalloc(&results, sizeof seen);
  for (int block : {32, 48}) {
    cudaMemset(results, 0, sizeof seen);
    run<<<kThreads / block, block>>>(results, 2, 9);
    cudaMemcpy(seen, results, sizeof seen, cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int t = 0; t < kThreads; t++) wrong += seen[t] != (t < kActive ? compute(t, 2, 9) : 0);
    printf("%d of %d threads are wrong\n", wrong, kThreads);
  }
}
