// The PTX manual's meaning of `elect.sync` and of atomics on vectors.
// RUN: cuport-cc -arch=sm_90 %s -o %t && %t | FileCheck %s
#include <cstdio>

__global__ void elect(unsigned *leaders, unsigned *chosen) {
  if (threadIdx.x % 32 < 4) return;
  unsigned leader, isChosen;
  asm volatile("{ .reg .pred p; elect.sync %0|p, 0xFFFFFFF0; selp.u32 %1, 1, 0, p; }"
               : "=r"(leader), "=r"(isChosen));
  leaders[threadIdx.x] = leader;
  chosen[threadIdx.x] = isChosen;
}

__global__ void addVectors(float *sums, float *before) {
  asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(sums), "f"(1.0f), "f"(2.0f),
               "f"(3.0f), "f"(1.0f * threadIdx.x)
               : "memory");
  if (threadIdx.x == 0)
    asm volatile("atom.global.add.v2.f32 {%0, %1}, [%2], {%3, %4};"
                 : "=f"(before[0]), "=f"(before[1])
                 : "l"(sums + 4), "f"(0.5f), "f"(0.25f)
                 : "memory");
}

int main() {
  unsigned *words;
  float *reals;
  cudaMallocManaged(&words, 128 * sizeof(unsigned));
  cudaMallocManaged(&reals, 8 * sizeof(float));
  cudaMemset(words, 0, 128 * sizeof(unsigned));
  cudaDeviceSynchronize();
  for (int i = 0; i < 8; i++) reals[i] = i;
  elect<<<1, 64>>>(words, words + 64);
  addVectors<<<1, 64>>>(reals, reals + 6);
  cudaDeviceSynchronize();

  int wrong = 0, chosen = 0;
  for (unsigned i = 0; i < 64; i++) {
    if (i % 32 < 4) continue;
    wrong += words[i] != words[i | 31] || words[64 + i] != (words[i] == i % 32);
    chosen += words[64 + i];
  }
  // CHECK: 2 chosen, 0 wrong
  printf("%d chosen, %d wrong\n", chosen, wrong);
  // CHECK-NEXT: 64 129 194 2019 4.5 5.25 4 5
  for (int i = 0; i < 8; i++) printf("%g ", reals[i]);
}
