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
