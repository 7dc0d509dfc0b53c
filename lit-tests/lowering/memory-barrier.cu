// Three warps pass values round through an mbarrier, waiting by token and by parity in turn. The
// floats at the end are printed by a kernel that needs no double precision.
// RUN: cuport-translate %s -o %t.cl 2>&1 | not grep 'double precision'
// RUN: cuport-cc %s -o %t
// RUN: with-device pocl3 %t | FileCheck %s
#include <cstdio>

__device__ void meet(unsigned long long *barrier, int phase) {
  const unsigned address = __cvta_generic_to_shared(barrier);
  unsigned long long token;
  asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(address) : "memory");
  if (phase % 3)
    asm volatile("{ .reg .pred p; WAIT: mbarrier.test_wait.shared.b64 p, [%0], %1; @!p bra WAIT; }"
                 :: "r"(address), "l"(token) : "memory");
  else
    asm volatile("{ .reg .pred p; WAIT: mbarrier.test_wait.parity.b64 p, [%0], %1; @!p bra WAIT; }"
                 :: "l"(barrier), "r"(phase % 2) : "memory");
}

__global__ void rotate() {
  __shared__ unsigned long long barrier;
  __shared__ int values[2][96];
  const int t = threadIdx.x;
  if (t == 0) asm volatile("mbarrier.init.b64 [%0], 96;" ::"l"(&barrier) : "memory");
  __syncthreads();
  int value = t;
  for (int phase = 0; phase < 5; phase++) {
    values[phase % 2][t] = value;
    meet(&barrier, phase);
    value = values[phase % 2][(t + 33) % 96] + 100;
  }
  // (7 + 5 * 33) % 96 + 500
  // CHECK: 576
  if (t == 7) printf("%d\n", value);
}

// CHECK-NEXT: 0x0p+0 -0x0p+0 -0x1.8p+0 0x1p-149 0x1.8p-127 0x1p-126 inf nan
__global__ void print(float one) {
  printf("%a %a %a %a %a %a %a %a\n", 0 * one, -0.f * one, -1.5f * one, 0x1p-149f * one,
         0x1.8p-127f * one, 0x1p-126f * one, INFINITY * one, NAN * one);
}

int main() {
  rotate<<<1, 96>>>();
  print<<<1, 1>>>(1);
  cudaDeviceSynchronize();
}
