// A stack as deep as the program asks for, and more literals than a kernel may have parameters.
// RUN: cuport-cc -w %s -o %t
// RUN: with-device pocl3 %t | FileCheck %s
#include <cstdio>

__device__ int deep(int n) { return n ? n - deep(n - 1) : 0; }
__global__ void recurse(int *out) { out[threadIdx.x] = deep(3000 + threadIdx.x); }

#define TEN(X, prefix) X(prefix "0") X(prefix "1") X(prefix "2") X(prefix "3") X(prefix "4") \
  X(prefix "5") X(prefix "6") X(prefix "7") X(prefix "8") X(prefix "9")
#define FIFTY(X, prefix) TEN(X, prefix "0") TEN(X, prefix "1") TEN(X, prefix "2") TEN(X, prefix "3") TEN(X, prefix "4")
#define ADD(text) sum += text[index];
__global__ void addDigits(int *out, int index) {
  int sum = 0;
  FIFTY(ADD, "a") FIFTY(ADD, "b") FIFTY(ADD, "c")
  *out = sum - 150 * '0';
}

int main() {
  int *out;
  cudaMallocManaged(&out, 257 * sizeof(int));
  cudaDeviceSetLimit(cudaLimitStackSize, 48 << 10);
  recurse<<<1, 256>>>(out);
  addDigits<<<1, 1>>>(out + 256, 2);
  // CHECK: cudaSuccess
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  // CHECK-NEXT: 1500 1628 675
  printf("%d %d %d\n", out[0], out[255], out[256]);
}
