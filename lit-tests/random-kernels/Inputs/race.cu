#include "harness.h"

__global__ void kernel1(PARAMETERS) {
  __shared__ u32 tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
LAUNCH(1, dim3(1), dim3(64), 0);
