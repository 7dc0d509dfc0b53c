// A worker may hold back atomics that nothing reads, but none is lost, regrouped or seen late.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block CUPORT_LOG=1 %t 2>%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=LOG <%t.log
#include "Inputs/arrays.h"

#include <algorithm>
#include <vector>

constexpr int kCount = 50000, kBins = 5003;

__host__ __device__ int binOf(int i) { return i % 3 ? i * 7919 % kBins : 0; }

__global__ void update(int *least, unsigned *rest, unsigned long long *total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= kCount) return;
  atomicMin(&least[binOf(i)], 100 - i);
  atomicSub(&rest[binOf(i)], i);
  if (i % 5) atomicAdd(total, 1ULL << 31);
}

// Added in any order, one by one, equal terms give one sum; partial sums would give another.
__global__ void addTenths(float *sums, double *wide) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= kCount) return;
  atomicAdd(&sums[binOf(i)], 0.1f);
  atomicAdd(wide, 0.1);
}

__global__ void readBack(int *counts, const int *alias, int *seen) {
  atomicAdd(&counts[threadIdx.x % 7], 1);
  __syncthreads();
  seen[threadIdx.x] = alias[threadIdx.x % 7];
}

int main() {
  auto *least = zeros<int>(kBins), *counts = zeros<int>(7), *seen = zeros<int>(70);
  auto *rest = zeros<unsigned>(kBins);
  auto *total = zeros<unsigned long long>(1);
  auto *sums = zeros<float>(kBins);
  auto *wide = zeros<double>(1);
  // LOG: launch update {{.*}} separate allocations
  update<<<kCount / 128 + 1, 128>>>(least, rest, total);
  // LOG: launch addTenths {{.*}} separate allocations
  addTenths<<<kCount / 128 + 1, 128>>>(sums, wide);
  readBack<<<1, 70>>>(counts, counts, seen);
  cudaDeviceSynchronize();

  std::vector<int> hostLeast(kBins);
  std::vector<unsigned> hostRest(kBins);
  std::vector<float> hostSums(kBins);
  double hostWide = 0;
  for (int i = 0; i < kCount; i++) {
    hostLeast[binOf(i)] = std::min(hostLeast[binOf(i)], 100 - i);
    hostRest[binOf(i)] -= i;
    hostSums[binOf(i)] += 0.1f;
    hostWide += 0.1;
  }
  // CHECK: integers: 1 1 40000
  printf("integers: %d %d %llu\n", std::equal(least, least + kBins, hostLeast.begin()),
         std::equal(rest, rest + kBins, hostRest.begin()), *total >> 31);
  // CHECK-NEXT: reals: 1 1
  printf("reals: %d %d\n", std::equal(sums, sums + kBins, hostSums.begin()), *wide == hostWide);
  // CHECK-NEXT: read back: 10 10
  printf("read back: %d %d\n", seen[0], seen[69]);
}
