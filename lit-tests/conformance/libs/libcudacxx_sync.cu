// libcu++: atomics with scopes and orders, and a copy through a pipeline.
// REQUIRES: libcudacxx
#include "../Inputs/results.h"
#include <cuda/atomic>
#include <cuda/pipeline>

constexpr int kThreads = 64;

__global__ void count(int *totals, float *sum) {
  __shared__ int inBlock;
  if (threadIdx.x == 0) inBlock = 0;
  __syncthreads();
  cuda::atomic_ref<int, cuda::thread_scope_block>(inBlock).fetch_add(2, cuda::memory_order_relaxed);
  cuda::atomic_ref<int, cuda::thread_scope_device>(totals[0]).fetch_max(scramble(threadIdx.x) % 1000);
  cuda::atomic_ref<float, cuda::thread_scope_system>(*sum).fetch_add(0.5f, cuda::memory_order_acq_rel);
  cuda::atomic_ref<int, cuda::thread_scope_device> product(totals[1]);
  for (int old = product.load(); !product.compare_exchange_weak(old, (old + 1) % 100);) {}
  __syncthreads();
  if (threadIdx.x == 0) cuda::atomic_ref<int>(totals[2]) += inBlock;
}

__global__ void handOver(cuda::atomic<int, cuda::thread_scope_device> *flag, int *out) {
  if (threadIdx.x == 32) {
    out[0] = 42;
    flag->store(1, cuda::memory_order_release);
  } else if (threadIdx.x == 0) {
    while (flag->load(cuda::memory_order_acquire) == 0) {}
    out[1] = out[0] + 1;
  }
}

__global__ void withPipeline(const int *in, int *out) {
  __shared__ int tile[kThreads];
  cuda::pipeline<cuda::thread_scope_thread> pipeline = cuda::make_pipeline();
  pipeline.producer_acquire();
  cuda::memcpy_async(tile + threadIdx.x, in + threadIdx.x, sizeof(int), pipeline);
  pipeline.producer_commit();
  cuda::pipeline_consumer_wait_prior<0>(pipeline);
  __syncthreads();
  out[threadIdx.x] = tile[(threadIdx.x + 5) % kThreads];
  pipeline.consumer_release();
}

int main() {
  int *totals = deviceZeros<int>(3), *out = deviceZeros<int>(kThreads);
  float *sum = deviceZeros<float>(1);
  count<<<3, kThreads>>>(totals, sum);
  for (int total : download(totals, 3)) printf("%d ", total);
  printf("%g\n", download(sum, 1)[0]);
  handOver<<<1, kThreads>>>((cuda::atomic<int, cuda::thread_scope_device> *)deviceZeros<int>(1), out);
  printf("handed over: %d\n", download(out, 2)[1]);

  std::vector<int> values;
  for (int i = 0; i < kThreads; i++) values.push_back(scramble(i));
  withPipeline<<<1, kThreads>>>(upload(values), out);
  printRows("copy", {"with a pipeline"}, out, kThreads);
}
