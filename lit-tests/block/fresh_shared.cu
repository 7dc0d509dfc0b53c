// The blocks of a small grid find zeros in shared memory, as in a GPU's first launch.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
// CHECK: {{^}}640 640{{$}}
#include <cstdio>

__global__ void count(int *totals) {
  __shared__ int fixed;
  extern __shared__ int sized[];
  atomicAdd(&fixed, 1);
  atomicAdd(&sized[2], 1);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(&totals[0], fixed), atomicAdd(&totals[1], sized[2]);
}

int main() {
  int *totals;
  cudaMallocManaged(&totals, 2 * sizeof(int));
  count<<<10, 64, 3 * sizeof(int)>>>(totals);
  cudaDeviceSynchronize();
  printf("%d %d\n", totals[0], totals[1]);
}
