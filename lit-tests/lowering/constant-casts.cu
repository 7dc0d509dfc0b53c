// A constant that is too large for an integer saturates, as with nvcc and, on the host, GCC.
// RUN: cuport-cc -w %s -o %t && %t | FileCheck %s
// RUN: cuport-cc -w -O2 %s -o %t && %t | FileCheck %s
// CHECK: 2147483647 2147483647 2147483647 0 -2147483648 44
// CHECK: 2147483647 0 255 -2147483648
#include <cfloat>
#include <cstdio>

__device__ int whole(float value) { return value; }

__global__ void start(int *out) {
  int best = 1e10;
  float low = -1e20f;
  out[0] = best;
  out[1] = INFINITY;
  out[2] = whole(FLT_MAX);
  out[3] = (unsigned)-1.5;
  out[4] = low;
  out[5] = (unsigned char)300.5f;
}

int main() {
  int *out;
  cudaMallocManaged(&out, 6 * sizeof(int));
  start<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  printf("%d %d %d %d %d %d\n", out[0], out[1], out[2], out[3], out[4], out[5]);
  int best = FLT_MAX;
  volatile float unknown = 3e10f;
  printf("%d %u %d %d\n", best, (unsigned)-1.5, (unsigned char)300.5, (int)unknown);
}
