// Rounding a constant beyond the range of int, which PoCL 3.1's own functions cannot do: the
// constant here is one only to the driver, which knows the block's size.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block with-device pocl3 timeout 60 %t | FileCheck %s
// CHECK: {{^}}3200000000 3200000000 3200000000 3200000000 3200000000 3{{$}}
#include <cstdio>

__global__ void rounded(float *out) {
  const float large = blockDim.x * 1e8f;
  out[0] = rintf(large), out[1] = floorf(large), out[2] = ceilf(large), out[3] = truncf(large);
  out[4] = roundf(large), out[5] = rintf(2.5f + blockDim.x / 64.f);
}

int main() {
  float *out;
  cudaMallocManaged(&out, 6 * sizeof(float));
  rounded<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  printf("%.0f %.0f %.0f %.0f %.0f %.0f\n", out[0], out[1], out[2], out[3], out[4], out[5]);
}
