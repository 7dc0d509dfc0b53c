// Launches from kernels. The program checks itself. CUDA 13.0 gives the same, but skips the fill.
// RUN: cuport-cc -rdc=true %s -o %t
// RUN: %each-device '%t'
// RUN: env CUPORT_FORM=thread %t
// RUN: not %t overflow 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// RUN: not cuport-cc -rdc=true -DWAITS %s -o %t.waits 2>&1 | FileCheck %s --check-prefix=WAITS
#include <cassert>
#include <cstdio>

struct Step {
  char factor;
  double addend;
};

template <class T> __global__ void apply(T *value, bool negates, Step step) {
  *value = (negates ? -*value : *value) * step.factor + T(step.addend);
}

template <class T> __global__ void nested(T *value) { apply<<<1, 1>>>(value, false, Step{10, 2}); }

struct Launcher {
  __device__ void operator()(int *value) { apply<int><<<1, 1>>>(value, true, Step{10, -3}); }
};

/// Each piece of work appends a digit.
__global__ void ordered(int *values) {
  apply<<<1, 1, 0, cudaStreamTailLaunch>>>(values, false, Step{10, -4});
  apply<<<1, 1>>>(values, false, Step{10, 1});
  nested<<<1, 1>>>(values);
  Launcher()(values);
  cudaMemcpyAsync(values + 1, values, sizeof(int), cudaMemcpyDeviceToDevice);
  cudaMemsetAsync(values + 2, 1, sizeof(int));
#ifdef WAITS
  // WAITS: device_launches.cu:[[@LINE+1]]:{{.*}} a kernel cannot wait
  cudaDeviceSynchronize();
#endif
}

__global__ void countThreads(int *count, int depth) {
  extern __shared__ int slots[];
  slots[threadIdx.x] = 1;
  atomicAdd(count, slots[threadIdx.x]);
  if (depth == 0) return;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  countThreads<<<dim3(1, 2), 2, 2 * sizeof(int), stream>>>(count, depth - 1);
  cudaStreamDestroy(stream);
}

__global__ void empty() {}

__global__ void misconfigured(int *codes) {
  empty<<<threadIdx.x, 1>>>();
  codes[2 * threadIdx.x] = cudaGetLastError();
  codes[2 * threadIdx.x + 1] = cudaGetLastError();
}

__global__ void flood() { empty<<<1, 1>>>(); }

int main(int count, char **) {
  if (count > 1) {
    // OVERFLOW: the launches of {{.*}}flood{{.*}} raise cudaLimitDevRuntimePendingLaunchCount
    flood<<<2048, 256>>>();
    return cudaDeviceSynchronize() == cudaErrorLaunchPendingCountExceeded;
  }
  int *values, results[8];
  cudaMalloc(&values, sizeof results);
  cudaMemset(values, 0, sizeof results);
  ordered<<<1, 1>>>(values);
  countThreads<<<1, 2, 2 * sizeof(int)>>>(values + 3, 2);
  misconfigured<<<1, 2>>>(values + 4);
  assert(cudaMemcpy(results, values, sizeof results, cudaMemcpyDeviceToHost) == cudaSuccess);
  for (int result : results) printf("%d\n", result);
  fflush(stdout);
  assert(results[0] == -1234 && results[1] == -123 && results[2] == 0x01010101);
  assert(results[3] == 2 + 2 * 4 + 2 * 4 * 4);
  assert(results[4] == cudaErrorInvalidConfiguration && !results[5] && !results[6] && !results[7]);
}
