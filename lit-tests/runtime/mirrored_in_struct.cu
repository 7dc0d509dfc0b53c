// Only a pointer that is an argument of its own can be sent to a mirror.
// RUN: cuport-cc %s -o %t
// RUN: CUPORT_MEMORY=buffers %t 2>&1 | FileCheck %s

#include <cstdio>

struct Holder {
  int *target;
};

__global__ void store(Holder holder) { *holder.target = 1; }

int main() {
  Holder holder{};
  cudaMalloc(&holder.target, sizeof(int));
  store<<<1, 1>>>(holder);
  // CHECK: device: cudaSuccess
  std::fprintf(stderr, "device: %s\n", cudaGetErrorName(cudaGetLastError()));
  cudaMallocHost(&holder.target, sizeof(int));
  store<<<1, 1>>>(holder);
  // CHECK: gets a stored pointer to host or managed memory
  // CHECK: pinned: cudaErrorNotSupported
  std::fprintf(stderr, "pinned: %s\n", cudaGetErrorName(cudaGetLastError()));
}
