// What can only be found out while a kernel runs fails the launch, and says where and why.
// RUN: cuport-cc -w %s -o %t
// DEFINE: %{run} = env CUPORT_FORM=thread with-device pocl3 %t
// RUN: %{run} 0 2>&1 | FileCheck %s --check-prefix=RECURSION
// RUN: %{run} 1 2>&1 | FileCheck %s --check-prefix=ALLOCA
// RUN: %{run} 2 2>&1 | FileCheck %s --check-prefix=POINTER
// RUN: %{run} 3 2>&1 | FileCheck %s --check-prefix=BARRIER
// RUN: %{run} 4 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: %{run} 5 2>&1 | FileCheck %s --check-prefix=SURVIVES
#include <cassert>
#include <cstdio>
#include <cstdlib>

// RECURSION: failures.cu:[[@LINE+3]]:{{.*}} stack overflow: calls of 'deep' nest more than {{[0-9]+}} deep
// RECURSION-NOT: stack overflow
// RECURSION: result 0, cudaErrorIllegalAddress
__device__ int deep(int n) { return n ? n - deep(n - 1) : 0; }
__global__ void recursion(int *out, int n) { *out = deep(n); }

__global__ void largeAlloca(int *out, int n) {
  // ALLOCA: failures.cu:[[@LINE+2]]:{{.*}} stack overflow: a thread has 8192 bytes for alloca
  // ALLOCA: result 0, cudaErrorIllegalAddress
  volatile int *values = (int *)alloca(n);
  *out = values[n / 8] = 1;
}

__device__ int (*chosen)(int) = deep;
__global__ void badPointer(int *out, int n) {
  // POINTER: failures.cu:[[@LINE+2]]:{{.*}} holds no device function of this type
  // POINTER: result 0, cudaErrorLaunchFailure
  *out = (n ? (int (*)(int))(size_t)n : chosen)(1);
}

__global__ void overfullBarrier(int *out, int) {
  // BARRIER: failures.cu:[[@LINE+2]]:{{.*}} a barrier's thread count must be a multiple of 32, and at most the block's
  // BARRIER: result 0, cudaErrorLaunchFailure
  asm volatile("bar.sync 1, 96;");
  *out = 1;
}

__global__ void failedAssert(int *, int n) {
  // ASSERT: failures.cu:[[@LINE+2]]: {{.*}}: block: [0,0,0], thread: [7,0,0] Assertion `threadIdx.x != n % 9 + 6` failed.
  // ASSERT: result 0, cudaErrorAssert
  assert(threadIdx.x != n % 9 + 6);
}

template <class Index> __device__ unsigned volume(const Index &size) { return size.x * size.y; }
struct Huge {
  char bytes[1 << 30];
  __device__ Huge() { bytes[0] = 1; }
};
// `new` gives null rather than failing, and a barrier may count the whole block.
// SURVIVES: result 65, cudaSuccess
__global__ void survives(int *out, int) {
  const auto copy = threadIdx;
  asm volatile("bar.sync 1, 64;");
  if (copy.x == 63) *out = (new Huge == nullptr) + volume(blockDim);
}

int main(int, char **argv) {
  void (*kernels[])(int *, int) = {recursion, largeAlloca, badPointer, overfullBarrier, failedAssert, survives};
  int *out, result = 0;
  cudaMalloc(&out, sizeof(int));
  kernels[atoi(argv[1])]<<<1, 64>>>(out, 100000);
  const cudaError_t error = cudaMemcpy(&result, out, sizeof(int), cudaMemcpyDeviceToHost);
  printf("result %d, %s\n", result, cudaGetErrorName(error));
}
