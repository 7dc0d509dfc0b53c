// Blocks wait for later ones at a barrier of the program's own, and there are more blocks than cores.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
// RUN: env CUPORT_FORM=block CUPORT_CORES=1 %t | FileCheck %s
// CHECK-COUNT-2: {{^}}0 of 3200 values are wrong
#include <cstdio>

constexpr int kBlocks = 50, kThreads = 64, kCount = kBlocks * kThreads, kRounds = 3;

__device__ void waitForGrid(unsigned *arrivals, unsigned goal) {
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(arrivals, 1);
    while (*(volatile unsigned *)arrivals < goal) {}
  }
  __syncthreads();
}

__global__ void rotate(volatile int *values, unsigned *arrivals) {
  extern __shared__ int kept[];
  const int i = blockIdx.x * kThreads + threadIdx.x;
  values[i] = i;
  for (int round = 0; round < kRounds; round++) {
    waitForGrid(arrivals, (2 * round + 1) * kBlocks);
    kept[threadIdx.x] = values[(i + 100) % kCount];
    waitForGrid(arrivals, (2 * round + 2) * kBlocks);
    values[i] = kept[threadIdx.x] + 1;
  }
}

int main() {
  int *values;
  unsigned *arrivals;
  cudaMalloc(&values, kCount * sizeof(int));
  cudaMalloc(&arrivals, sizeof(unsigned));
  for (int launch = 0; launch < 2; launch++) {
    cudaMemset(arrivals, 0, sizeof(unsigned));
    rotate<<<kBlocks, kThreads, kThreads * sizeof(int)>>>(values, arrivals);
    int host[kCount] = {}, wrong = 0;
    cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
    for (int i = 0; i < kCount; i++) wrong += host[i] != (i + 100 * kRounds) % kCount + kRounds;
    printf("%d of %d values are wrong\n", wrong, kCount);
  }
}
