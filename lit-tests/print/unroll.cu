// The thread form that programs run keeps the source's hints.
// RUN: cuport-cc %s -o %t
// RUN: rm -rf %t.dump && mkdir %t.dump
// RUN: with-device pocl3 env CUPORT_FORM=thread CUPORT_DUMP=%t.dump %t
// RUN: cat %t.dump/*.cl | FileCheck %s

// CHECK: #pragma unroll{{$}}
// CHECK-NEXT: {{for|while}} (
// CHECK: #pragma unroll 1
// CHECK-NEXT: {{for|while}} (
// CHECK-NOT: #pragma unroll
__global__ void fill(int *a, int n) {
#pragma unroll
  for (int i = 0; i < 8; i++) a[i] = i;
#pragma unroll 1
  for (int j = 0; j < n; j++) a[j] += a[j + 1];
  for (int k = 0; k < n; k++) a[k] *= 2;
}

int main() {
  int *a = nullptr;
  cudaMalloc(&a, 8 * sizeof(int));
  fill<<<1, 1>>>(a, 4);
  return cudaDeviceSynchronize();
}
