// nvstd::function, and copies that are waited for at a barrier in shared memory.
// RUN: cuport-cc %s -o %t && %t | FileCheck %s
// CHECK: {{^}}0 8 12 27 | 63 0 63 0{{$}}
#include <cstdio>
#include <cuda_pipeline.h>
#include <nvfunctional>

__device__ int triple(int x) { return 3 * x; }

__global__ void functions(int *out) {
  const int t = threadIdx.x, many[12] = {t, 1};
  nvstd::function<int(int)> first, second = [t](int x) { return x - t; };
  if (t == 1) first.swap(second);
  if (t == 2) first = [many](int x) { return x + many[0] + many[1]; };
  if (t == 3) first = triple;
  out[t] = first == nullptr ? 0 : first(9);
}

__global__ void reversed(const int *in, int *out) {
  __shared__ int first[64], second[64];
  __shared__ __mbarrier_t barrier;
  const int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, 64);
  __pipeline_memcpy_async(first + t, in + t, sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[t] = first[63 - t];
  __pipeline_memcpy_async(second + t, in + t, sizeof(int));
  __pipeline_arrive_on(&barrier);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {}
  out[64 + t] = second[63 - t];
}

int main() {
  int *in;
  cudaMallocManaged(&in, 256 * sizeof(int));
  for (int i = 0; i < 64; i++) in[i] = i;
  int *out = in + 64;
  functions<<<1, 4>>>(out + 128);
  reversed<<<1, 64>>>(in, out);
  cudaDeviceSynchronize();
  printf("%d %d %d %d | %d %d %d %d\n", out[128], out[129], out[130], out[131], out[0], out[63], out[64], out[127]);
}
