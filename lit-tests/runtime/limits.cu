// Launches that a driver would refuse as they stand: the runtime must rebuild or change form.
// RUN: cuport-cc %s -o %t
// RUN: %t | FileCheck %s
// RUN: %if oclgrind %{ with-device oclgrind env OCLGRIND_MAX_WGSIZE=256 %t | FileCheck %s %}
#include <cooperative_groups.h>
#include <cstdio>

constexpr int kThreads = 1024, kValues = 80, kSharedInts = 24 * 1024;

__global__ void manyRegisters(int *data) {
  int values[kValues];
#pragma unroll
  for (int i = 0; i < kValues; ++i) values[i] = data[i * kThreads + threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kValues; ++i) data[i * kThreads + kThreads - 1 - threadIdx.x] = values[i];
}

__global__ void muchShared(int *data) {
  extern __shared__ int tile[];
  for (int i = threadIdx.x; i < kSharedInts; i += blockDim.x) tile[i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < kSharedInts; i += blockDim.x) data[i] = tile[kSharedInts - 1 - i];
}

__global__ void acrossBlocks(int *data) {
  int count = gridDim.x * blockDim.x, i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = data[count - 1 - i];
  cooperative_groups::this_grid().sync();
  data[i] = value;
}

static int host[kValues * kThreads], *device;

/// Counts the elements that are not where reversing each run of `run` would put them.
template <class Launch>
static void checkReversal(const char *name, int count, int run, Launch launch) {
  for (int i = 0; i < count; ++i) host[i] = i;
  cudaMemcpy(device, host, count * sizeof(int), cudaMemcpyHostToDevice);
  launch();
  cudaMemcpy(host, device, count * sizeof(int), cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong += host[i] != i / run * run + run - 1 - i % run;
  printf("%s: %s, %d wrong\n", name, cudaGetErrorName(cudaGetLastError()), wrong);
}

int main() {
  cudaMalloc(&device, sizeof host);
  // CHECK: registers: cudaSuccess, 0 wrong
  checkReversal("registers", kValues * kThreads, kThreads,
                [] { manyRegisters<<<1, kThreads>>>(device); });
  // CHECK: shared: cudaSuccess, 0 wrong
  cudaFuncSetAttribute(muchShared, cudaFuncAttributeMaxDynamicSharedMemorySize, 4 * kSharedInts);
  checkReversal("shared", kSharedInts, kSharedInts,
                [] { muchShared<<<1, 64, 4 * kSharedInts>>>(device); });

  int resident = 0, processors = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, acrossBlocks, 8, 0);
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  // CHECK-COUNT-2: grid: cudaSuccess, 0 wrong
  for (int blocks : {resident * processors, resident * processors + 5})
    checkReversal("grid", blocks * 8, blocks * 8, [&] {
      void *arguments[] = {&device};
      cudaLaunchCooperativeKernel(acrossBlocks, blocks, 8, arguments);
    });
}
