// RUN: cuport-translate %s -o - | grep -v '^ *//' | FileCheck %s --check-prefixes=CHECK,EXACT
// RUN: cuport-translate -prec-div=false -prec-sqrt=false %s -o - | grep -v '^ *//' | FileCheck %s --check-prefixes=CHECK,FULL
// RUN: cuport-translate -use_fast_math %s -o - | grep -v '^ *//' | FileCheck %s --check-prefixes=CHECK,FAST
// The flags pick the instructions that nvcc picks, and leave doubles and the _rn intrinsics alone.

// CHECK-LABEL: void approximate(
// EXACT-NOT: cuport_{{fast|full|flush|rsqrt}}
// FULL: cuport_full_divide_f32(
// FAST: cuport_fast_divide_f32(
// FULL: cuport_rsqrt_f32(
// FAST: cuport_rsqrt_f32(
__global__ void approximate(float *x) {
  x[0] = x[1] / x[2];
  x[3] = 1 / sqrtf(x[4]);
}

// CHECK-LABEL: void exact(
// CHECK-NOT: cuport_{{fast|full|rsqrt}}
// CHECK: {{^[}]}}
__global__ void exact(float *x, double *y) {
  x[0] = __fdiv_rn(x[1], __fsqrt_rn(x[2]));
  y[0] = y[1] / sqrt(y[2]);
}
