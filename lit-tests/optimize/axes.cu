// RUN: cuport-translate --report %s | FileCheck %s

#define INDICES                                                                                    \
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y

// CHECK-LABEL: kernel downColumns
// CHECK: axes swapped
__global__ void downColumns(const float *in, float *out, int n) {
  INDICES;
  out[x * n + y] = 2 * in[x * n + y];
}

// CHECK-LABEL: kernel alongRows
// CHECK-NOT: axes swapped
__global__ void alongRows(const float *in, float *out, int n) {
  INDICES;
  out[y * n + x] = 2 * in[y * n + x];
}

// CHECK-LABEL: kernel seesItsWarp
// CHECK-NOT: axes swapped
__global__ void seesItsWarp(const float *in, float *out, int n) {
  INDICES;
  out[x * n + y] = __shfl_xor_sync(~0U, in[x * n + y], 1);
}
