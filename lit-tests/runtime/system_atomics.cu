// The host and a kernel add to one word, and lose nothing.
// RUN: cuport-cc %s -o %t
// RUN: %each-device '%t'
// RUN: env CUPORT_MEMORY=buffers %t
#include <cassert>

constexpr int kThreads = 4096, kHostAdditions = 2000000;

__global__ void add(int *count) { atomicAdd_system(count, 1); }

int main() {
  int *count;
  cudaMallocManaged(&count, sizeof *count);
  add<<<kThreads / 64, 64>>>(count);
  for (int turn = 0; turn < kHostAdditions; ++turn) __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
  assert(cudaDeviceSynchronize() == cudaSuccess && *count == kThreads + kHostAdditions);
}
