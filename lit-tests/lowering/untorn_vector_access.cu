// RUN: cuport-cc %s -o %t
// RUN: %each-device '%t | FileCheck %s'
// RUN: cuport-translate %s -o - | grep -v '^ *//' | FileCheck %s --check-prefix=SOURCE
// A flag and a value that one PTX vector access moves stay together, as CUB's scans need.
#include "../conformance/Inputs/results.h"

// SOURCE-LABEL: void narrow(
// SOURCE-NOT: volatile {{.*}}uint
// SOURCE: volatile {{.*}}ulong
// SOURCE-NOT: volatile {{.*}}uint
__global__ void narrow(uint2 *slots, int *out) {
  const unsigned i = threadIdx.x;
  unsigned flag, value;
  asm volatile("st.relaxed.gpu.v2.u32 [%0], {%1, %2};" ::"l"(slots + i), "r"(i), "r"(i * 3) : "memory");
  __syncthreads();
  asm volatile("ld.relaxed.gpu.v2.u32 {%0, %1}, [%2];" : "=r"(flag), "=r"(value) : "l"(slots + (i ^ 33)) : "memory");
  out[i] = flag * 1000 + value;
}

// SOURCE-LABEL: void wide(
// SOURCE: cuport_store_together(
// SOURCE: volatile
// SOURCE-NEXT: fence
// SOURCE-NEXT: volatile
// SOURCE-NEXT: fence
// SOURCE-NEXT: volatile
__global__ void wide(ulonglong2 *slots, int *out) {
  const unsigned long long i = threadIdx.x;
  unsigned long long flag, value;
  asm volatile("st.cg.v2.u64 [%0], {%1, %2};" ::"l"(slots + i), "l"(i), "l"(i << 40) : "memory");
  __syncthreads();
  asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(flag), "=l"(value) : "l"(slots + (i ^ 33)) : "memory");
  out[i] = flag * 1000 + (value >> 39);
}

int main() {
  int *out = deviceZeros<int>(64);
  narrow<<<1, 64>>>(deviceZeros<uint2>(64), out);
  printf("%d\n", download(out, 64)[2]); // CHECK: 35105
  wide<<<1, 64>>>(deviceZeros<ulonglong2>(64), out);
  printf("%d\n", download(out, 64)[2]); // CHECK: 35070
}
