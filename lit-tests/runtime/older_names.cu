// Names and forms that CUDA has dropped, beside a program's own uses of such names.
// RUN: cuport-cc %s -o %t
// RUN: %t | FileCheck %s
#include <cstdio>
#include <sm_11_atomic_functions.h>

__constant__ float scale;
static __constant__ char letters[4] = "abc";

__device__ int mul24(int, int) { return 77; }

__global__ void show() {
  // CHECK: 2.5 1 2 3 40200000 77 1 0 3 xbc
  // CHECK: 4100 2.5
  const int count = syncthreads_count(threadIdx.x < 3);
  const bool isAny = any(threadIdx.x == 1), areAll = all(threadIdx.x == 1);
  if (threadIdx.x == 0)
    printf("%g %g %d %d %x %d %d %d %d %s\n", scale, saturate(scale), float2int(scale),
           float2int(scale, cudaRoundPosInf), float_as_int(scale), mul24(2, 3), isAny, areAll,
           count, letters);
  if (threadIdx.x == 0) printf("%x %g\n", __float2half_rn(scale), __half2float(0x4100));
}

int main() {
  const float value = 2.5f;
  cudaMemcpyToSymbol("scale", &value, sizeof value);
  cudaMemcpyToSymbol(letters, "x", 1);
  show<<<1, 32>>>();
  cudaThreadSynchronize();
  // CHECK: cudaErrorInvalidSymbol
  puts(cudaGetErrorName(cudaMemcpyToSymbol("missing", &value, sizeof value)));
}
