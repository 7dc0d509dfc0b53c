// nvcc runs neither constructor nor destructor of a __shared__ object, as of a cuda::barrier.
// RUN: cuport-cc %s -o %t
// RUN: %t | FileCheck %s
#include <cstdio>

struct Noisy {
  __device__ ~Noisy() { printf("destroyed\n"); }
  int value;
};

template <int Count> struct Stages {
  Stages() = default;
  Noisy stages[Count];
};

template <int Count> __global__ void share() {
  __shared__ Noisy one;
  __shared__ Stages<Count> several;
  if (threadIdx.x == 0) one.value = several.stages[Count - 1].value = 10 * blockIdx.x + Count;
  __syncthreads();
  if (threadIdx.x == 40 && blockIdx.x == 1)
    printf("%d %d\n", one.value, several.stages[Count - 1].value);
}

int main() {
  // CHECK-NOT: destroyed
  // CHECK: 13 13
  // CHECK-NOT: destroyed
  share<3><<<2, 64>>>();
  return cudaDeviceSynchronize();
}
