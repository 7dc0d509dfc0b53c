// RUN: %S/Inputs/check-opencl %s %t.cl
// RUN: cuport-cc --kept-source %s -o %t
// RUN: %each-device 'env CUPORT_FORM=thread %t | FileCheck %s --check-prefix=SAID'
// RUN: cuport-translate -q -DPRECISE %s | grep -v '^ *//' | FileCheck %s --check-prefix=RECORDS

#include <cassert>
#include <cstdio>

// CHECK-LABEL: __kernel void speak(int n, float x) {
// CHECK-NEXT: printf("\"100%%\" %4d|%-5.2f|%ld|%#x?\?\n", n, x, -(n * 10000000000L), 255);
// SAID: "100%"    3|0.25 |-30000000000|0xff??
// RECORDS: void speak(
// RECORDS-NOT: printf(
// RECORDS: cuport_begin_record(status
__global__ void speak(int n, float x) {
  printf("\"%s\" %4d|%-5.2f|%lld|%#x??\n", "100%", n, x, -(n * 10000000000LL), 255);
#ifdef PRECISE
  printf("%.12f\n", x / 3.0);
#endif
}

// CHECK-LABEL: __kernel void insist(
// CHECK: if (n % 2 != 0) {
// CHECK: Assertion `n %% 2 == 0` failed.\n");
// CHECK-NEXT: cuport_fail(status, 710, 0);
// CHECK-NEXT: return;
__global__ void insist(int *out, int n) {
  assert(n % 2 == 0);
  *out = n;
}

int main() {
  speak<<<1, 1>>>(3, 0.25f);
  return cudaDeviceSynchronize();
}
