// PoCL miscompiles the plain OpenCL twins of these kernels. Kept text is right there, or does not
// build; SPIR-V is right.
// REQUIRES: pocl3, pocl7, llvm-spirv-19
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: cuport-translate %s -o kernels.hpp 2>&1 | FileCheck %s --check-prefix=SUMMARY
// RUN: g++ -I. %S/Inputs/conditional_barriers_host.cpp -lOpenCL -o run
// RUN: with-device pocl3 ./run | FileCheck %s
// RUN: with-device pocl7 ./run | FileCheck %s --check-prefix=REFUSED
// RUN: cuport-cc --kept-source --spirv -DWHOLE %s -o whole
// RUN: %each-device 'env CUPORT_FORM=thread CUPORT_LOG=1 ./whole 2>&1 | FileCheck %s --check-prefix=WHOLE --implicit-check-not="as .block"'

// SUMMARY: sides: needs barriers under conditions
// CHECK: 10 1
// REFUSED: PoCL miscompiles barriers under conditions; translate these kernels with --form=block
// WHOLE: sides: 10 1
// WHOLE: rounds: 7 100 100 102

#include <cstdio>

__device__ int next(int value) {
  __shared__ int tile[8];
  tile[threadIdx.x] = value;
  __syncthreads();
  value = tile[(threadIdx.x + 1) % 8];
  __syncthreads();
  return value;
}

__global__ void sides(int *out) {
  if (blockIdx.x == 0) {
    int value = next(threadIdx.x + 10);
    if (threadIdx.x == 7) out[blockIdx.x] = value;
  } else {
    int value = next(next(threadIdx.x));
    if (threadIdx.x == 7) out[blockIdx.x] = value;
  }
}

// Each even round hands the values one thread down, and adds 100 in the last thread.
__global__ void rounds(int *out) {
  __shared__ int tile[8];
  int value = threadIdx.x;
  for (int round = 0; round < blockIdx.x + blockIdx.x / 3 * 2; round++) {
    if (round % 2 == 1) continue;
    tile[threadIdx.x] = value;
    __syncthreads();
    value = tile[(threadIdx.x + 1) % 8];
    __syncthreads();
    if (threadIdx.x == 7) value += 100;
  }
  if (threadIdx.x == 7) out[blockIdx.x] = value;
}

#ifdef WHOLE
int main() {
  int *out;
  cudaMallocManaged(&out, 4 * sizeof(int));
  sides<<<2, 8>>>(out);
  cudaDeviceSynchronize();
  fprintf(stderr, "sides: %d %d\n", out[0], out[1]);
  rounds<<<4, 8>>>(out);
  cudaDeviceSynchronize();
  fprintf(stderr, "rounds: %d %d %d %d\n", out[0], out[1], out[2], out[3]);
}
#endif
