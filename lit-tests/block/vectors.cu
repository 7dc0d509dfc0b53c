// What is the same in all lanes stays scalar, and neighbouring lanes move whole vectors.
__global__ void scaleRows(float *rows, const float *factors, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) rows[i] *= factors[i / 32];
}

// RUN: cuport-translate --form=block %s -o - | sed -n '/__kernel/,/^}/p' | FileCheck %s
// CHECK-LABEL: scaleRows(
// CHECK: case 0xFFFFFFFFu: {
// CHECK-NOT: gather
// CHECK: factors[
// CHECK-NOT: gather
// CHECK: unaligned_float16
// CHECK: default:
// CHECK-NOT: gather
// CHECK: cuport_store_some_float_x16(
