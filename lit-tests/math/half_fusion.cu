// RUN: cuport-translate %s -o - | grep -v '^ *//' | FileCheck %s --check-prefix=FUSED
// RUN: cuport-translate -fmad=false %s -o - | grep -v '^ *//' | FileCheck %s --check-prefix=APART
#include <cuda_fp16.h>

// FUSED-LABEL: void update(
// FUSED-NOT: cuport_add_f16
// FUSED: cuport_fma_f16x2(
// FUSED-NOT: cuport_add_f16
// APART-LABEL: void update(
// APART: cuport_add_f16x2(
__global__ void update(half2 *x) { x[0] = x[1] - x[2] * x[3]; }

// nvcc fuses neither a product that is also needed rounded, nor one that a division parts from its sum.
// FUSED-LABEL: void apart(
// FUSED-NOT: cuport_fma_f16
// FUSED: x[4]{{.*}}cuport_add_f16(
__global__ void apart(half *x) {
  const half a = x[0], b = x[1], product = a * b;
  x[2] = product + a;
  x[3] = product;
  x[4] = a * a + a / b;
}
