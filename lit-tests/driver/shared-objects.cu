// A __shared__ object is one for the block, and no constructor runs on it.
// RUN: cuport-cc %s -o %t && %t | FileCheck %s
// CHECK: 64 64 64 64 64 64

#include <cstdio>

struct OnDevice {
  __device__ OnDevice() : count(-1000) {}
  int count;
};
struct Defaulted {
  int count = -1000;
};
template <int Start> struct Anywhere {
  __host__ __device__ constexpr Anywhere() : count(Start) {}
  int count;
};

__device__ void countThreads(int &count, int &result) {
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(&result, count);
}

namespace inner {
template <int Index> __device__ void inTemplate(int *results) {
  __shared__ Anywhere<-1000> object;
  countThreads(object.count, results[Index]);
}
} // namespace inner

__global__ void run(int *results) {
  __shared__ OnDevice first;
  __shared__ Defaulted second;
  countThreads(first.count, results[0]);
  [=] { countThreads(second.count, results[1]); }();
  inner::inTemplate<2>(results);
  [&](auto) {
    __shared__ Defaulted third;
    countThreads(third.count, results[3]);
    results[4] = 64 * __isShared(&third);
  }(0);
  results[5] = 64 * (__isShared(&first) && __isShared(&second));
}

int main() {
  int *results;
  cudaMallocManaged(&results, 6 * sizeof(int));
  cudaMemset(results, 0, 6 * sizeof(int));
  run<<<2, 32>>>(results);
  cudaDeviceSynchronize();
  for (int i = 0; i < 6; ++i) printf("%d ", results[i]);
}
