// PoCL miscompiles this kernel's plain OpenCL twin. Kept text is right there, or does not build.
// REQUIRES: pocl3, pocl7
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: cuport-translate %s -o kernels.hpp 2>&1 | FileCheck %s --check-prefix=SUMMARY
// RUN: g++ -I. %S/Inputs/conditional_barriers_host.cpp -lOpenCL -o run
// RUN: with-device pocl3 ./run | FileCheck %s
// RUN: with-device pocl7 ./run | FileCheck %s --check-prefix=REFUSED

// SUMMARY: sides: needs barriers under conditions
// CHECK: 10 1
// REFUSED: PoCL miscompiles barriers under conditions; translate these kernels with --form=block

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
