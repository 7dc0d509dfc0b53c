// A 32-bit index that wraps inside a warp, into a pointer that is moved back to make up for its size.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
// CHECK: {{^}}1 8 0 1 8 0{{$}}
#include <cstdio>

__global__ void movedInside(int *chunk, unsigned start) {
  const unsigned index = start + threadIdx.x;
  if (index >= start) (chunk - start)[index] = threadIdx.x + 1;
}

__global__ void movedOutside(int *whole, unsigned start) {
  const unsigned index = start + threadIdx.x;
  if (index >= start) whole[index] = threadIdx.x + 1;
}

int main() {
  const unsigned start = 0xFFFFFFF8;
  int *out;
  cudaMallocManaged(&out, 64 * sizeof(int));
  cudaMemset(out, 0, 64 * sizeof(int));
  movedInside<<<1, 32>>>(out, start);
  movedOutside<<<1, 32>>>(out + 32 - start, start);
  cudaDeviceSynchronize();
  printf("%d %d %d %d %d %d\n", out[0], out[7], out[8], out[32], out[39], out[40]);
}
