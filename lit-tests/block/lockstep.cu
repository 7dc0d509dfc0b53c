// All lanes of a warp load before any stores, even with no barrier; NVIDIA GPUs print the same.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
// CHECK: {{^}}0 wrong
#include <cstdio>
__global__ void k(float *out, const int *to) {
  __shared__ float3 c[16];
  int i = threadIdx.x;
  if (i < 16) c[i] = make_float3(i, i + 100, i + 200);
  __syncthreads();
  if (i < 16) c[to[i]] = c[i];
  __syncthreads();
  if (i < 16) out[i] = c[i].x + c[i].y + c[i].z;
}
__global__ void reverse(int *a) { a[threadIdx.x] = a[blockDim.x - 1 - threadIdx.x]; }
int main() {
  float *out; int *to, wrong = 0; cudaMallocManaged(&out, 64); cudaMallocManaged(&to, 64);
  for (int i = 0; i < 16; ++i) to[i] = 15 - i;
  k<<<1, 64>>>(out, to); cudaDeviceSynchronize();
  for (int i = 0; i < 16; ++i) wrong += out[i] != 300 + 3 * (15 - i);
  reverse<<<1, 4>>>(to); cudaDeviceSynchronize();
  for (int i = 0; i < 4; ++i) wrong += to[i] != 12 + i;
  printf("%d wrong\n", wrong);
}
