// A command that has run before loads its kernels when the device starts, and not at their launch.
// RUN: cuport-cc %s -o %t
// RUN: rm -rf %t.cache
// RUN: export CUPORT_CACHE=%t.cache CUPORT_LOG=1
// RUN: %t 2>&1 | FileCheck %s --check-prefixes=CHECK,FIRST
// RUN: %t 2>&1 | FileCheck %s --check-prefixes=CHECK,AGAIN
// RUN: %t other 2>&1 | FileCheck %s --check-prefixes=CHECK,FIRST
// RUN: for entry in %t.cache/*; do truncate -s -2 "$entry"; done
// RUN: %t 2>&1 | FileCheck %s --check-prefixes=CHECK,FIRST

// AGAIN: {{built|loaded}} store
// CHECK-NOT: {{built|loaded}} {{store|unused}}
// CHECK: started
// FIRST: {{built|loaded}} store
// CHECK-NOT: {{built|loaded}} {{store|unused}}
// CHECK: stored 7

#include <cstdio>

__device__ int number = 7;

__global__ void store(int *out) { *out = number; }
__global__ void unused(int *out) { *out = 0; }

int main() {
  int *device = nullptr, host = 0;
  cudaMalloc(&device, sizeof host);
  std::fputs("started\n", stderr);
  store<<<1, 1>>>(device);
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
  std::fprintf(stderr, "stored %d\n", host);
}
