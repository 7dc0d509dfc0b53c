// A remainder that steps with the lane is right in a warp's second half when the first is idle.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
// CHECK: {{^}}0 16 31 0 16 31
#include <cstdio>

__global__ void lanes(unsigned *out, const int *isActive) {
  if (isActive[threadIdx.x]) out[threadIdx.x] = threadIdx.x % 32;
}

int main() {
  unsigned *out;
  int *isActive;
  cudaMallocManaged(&out, 64 * sizeof(unsigned));
  cudaMallocManaged(&isActive, 64 * sizeof(int));
  for (int i = 0; i < 64; i++) out[i] = 0, isActive[i] = i % 32 >= 16;
  lanes<<<1, 64>>>(out, isActive);
  cudaDeviceSynchronize();
  printf("%u %u %u %u %u %u\n", out[15], out[16], out[31], out[47], out[48], out[63]);
}
