// What C leaves open comes out as on an H100 with nvcc 13.0, and never traps.
// RUN: cuport-cc -w %s -o %t
// RUN: env CUPORT_FORM=block %t | FileCheck %s --match-full-lines
// RUN: env CUPORT_FORM=thread %t | FileCheck %s --match-full-lines
#include <cstdio>

// Threads 0 to 2 each have their own operands, and all share the last pair.
template <class T> __global__ void divide(const T *pairs, T *out) {
  const int t = threadIdx.x;
  out[2 * t] = pairs[2 * t] / pairs[2 * t + 1], out[2 * t + 1] = pairs[2 * t] % pairs[2 * t + 1];
  out[6] = pairs[6] / pairs[7], out[7] = pairs[6] % pairs[7];
}

template <class T> void show(T *memory, int sharedPair) {
  const T least = T(1) << (8 * sizeof(T) - 1), pairs[] = {77, 0, T(-77), 0, least, T(-1)};
  for (int i = 0; i < 8; i++) memory[i] = pairs[i < 6 ? i : 2 * sharedPair + i % 2];
  divide<<<1, 3>>>(memory, memory + 8);
  cudaDeviceSynchronize();
  for (int i = 8; i < 16; i++) printf("%lld%c", (long long)memory[i], i < 15 ? ' ' : '\n');
}

__global__ void truths(const bool *flags, int *out) { out[threadIdx.x] = flags[threadIdx.x] ? 5 : 6; }

int main() {
  int *memory;
  cudaMallocManaged(&memory, 16 * sizeof(__int128));
  // CHECK: -1 -1 -1 -1 -2147483648 0 -2147483648 0
  show(memory, 2);
  // CHECK: 4294967295 4294967295 4294967295 4294967295 0 2147483648 4294967295 4294967295
  show((unsigned *)memory, 0);
  // CHECK: 4294967295 4294967295 -1 -1 -9223372036854775808 0 -1 -1
  show((long long *)memory, 1);
  // CHECK: -1 -1 -1 -1 0 0 -1 -1
  show((__int128 *)memory, 0);

  // CHECK: 6 5 5
  memory[0] = 0x040200;
  truths<<<1, 3>>>((bool *)memory, memory + 1);
  cudaDeviceSynchronize();
  printf("%d %d %d\n", memory[1], memory[2], memory[3]);
}
