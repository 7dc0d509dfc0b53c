// Atomics and reductions that a gang does at once give what they give one by one.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
#include "Inputs/arrays.h"

#include <algorithm>
#include <vector>

constexpr int kThreads = 200, kBlocks = 50;

__global__ void takePlaces(const unsigned *sizes, unsigned *starts, unsigned *ends) {
  __shared__ unsigned next, largest;
  if (threadIdx.x == 0) next = largest = 0;
  __syncthreads();
  if (const unsigned size = sizes[threadIdx.x]) {
    starts[threadIdx.x] = atomicAdd(&next, size);
    atomicMax(&largest, size);
    atomicSub(&ends[2], size);
  }
  __syncthreads();
  ends[0] = next, ends[1] = largest;
}

// The runs overlap, start anywhere in a cache line, and have holes.
template <class T> __global__ void addToRuns(T *sums, T addend) {
  if (threadIdx.x % 11 != 5) atomicAdd(&sums[threadIdx.x + blockIdx.x % 7], addend);
}

template <class T> void checkRuns(T addend, bool counts = true) {
  T *sums = zeros<T>(kThreads + 8);
  addToRuns<<<kBlocks, kThreads>>>(sums + 1, addend);
  compare("runs", sums, kThreads + 8, [&](int i) {
    T sum = 0;
    for (int block = 0; block < kBlocks; block++)
      if (const int thread = i - 1 - block % 7; counts && thread >= 0 && thread < kThreads && thread % 11 != 5)
        sum += addend;
    return sum;
  });
}

__global__ void reduceAndMatch(const unsigned *values, unsigned *out) {
  const unsigned value = values[threadIdx.x];
  out[threadIdx.x] = __reduce_min_sync(~0U, int(value) - 3) + __reduce_xor_sync(~0U, value) * 16 +
                     __match_any_sync(~0U, value);
}

int main() {
  unsigned *sizes = arrayOf<unsigned>(kThreads, [](int i) { return mixed(i) % 9; });
  unsigned *starts = zeros<unsigned>(kThreads), *ends = zeros<unsigned>(3), total = 0;
  for (int i = 0; i < kThreads; i++) total += sizes[i];
  takePlaces<<<1, kThreads>>>(sizes, starts, ends);
  // CHECK: ends: 0 wrong
  compare("ends", ends, 3, [&](int i) { return i == 0 ? total : i == 1 ? 8 : -total; });
  std::vector<int> owners(total);
  for (int i = 0; i < kThreads; i++)
    for (unsigned k = 0; k < sizes[i]; k++) owners.at(starts[i] + k)++;
  // CHECK-NEXT: places: 0 wrong
  compare("places", owners.data(), total, [](int) { return 1; });

  // CHECK-COUNT-5: runs: 0 wrong
  checkRuns(0.1f), checkRuns(0.1), checkRuns(-7), checkRuns(3ULL << 31);
  // A GPU takes a denormal for zero here.
  checkRuns(1e-40f, false);

  reduceAndMatch<<<1, 64>>>(sizes, starts);
  // CHECK-NEXT: warps: 0 wrong
  compare("warps", starts, 64, [&](int i) {
    unsigned least = 9, bits = 0, same = 0;
    for (int lane = 0; lane < 32; lane++) {
      const unsigned value = sizes[i / 32 * 32 + lane];
      least = std::min(least, value), bits ^= value, same |= unsigned(value == sizes[i]) << lane;
    }
    return least - 3 + bits * 16 + same;
  });
}
