// Gangs take turns at loops that walk far, and each thread still does everything once.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
#include <cstdio>
#include <vector>

constexpr int kRows = 37, kColumns = 200, kCount = kRows * kColumns;

#define INDEX static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x)

__global__ void strided(int *data, long *out) {
  for (int i = INDEX; i < kCount - 5; i += gridDim.x * blockDim.x) data[i] += i;
}

__global__ void columns(int *data, long *out) {
  if (INDEX >= kColumns) return;
  long hash = INDEX;
  bool isOdd = false;
  for (int row = 0; row < kRows && data[row * kColumns + INDEX] != 777; row++, isOdd ^= hash & 1)
    hash = hash * 3 + data[row * kColumns + INDEX] + isOdd;
  out[INDEX] += hash;
}

// What stands before the loop must not run again: the loop overwrites the pivot.
__global__ void pivots(int *data, long *out) {
  if (INDEX >= kColumns) return;
  const int pivot = data[INDEX];
  for (int row = 0; row < kRows; row++) data[row * kColumns + INDEX] += pivot;
}

__global__ void summed(int *data, long *out) {
  __shared__ int sums[96];
  int sum = 0;
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) sum += data[i];
  sums[threadIdx.x] = __shfl_xor_sync(0xFFFFFFFF, sum, 1);
  __syncthreads();
  out[blockIdx.x * 96 + threadIdx.x] = sums[95 - threadIdx.x];
}

int main() {
  int *data;
  long *out;
  cudaMallocManaged(&data, kCount * sizeof(int));
  cudaMallocManaged(&out, kColumns * sizeof(long));
  auto run = [&](const char *name, auto kernel, int blocks, auto host) {
    std::vector<int> numbers(kCount);
    std::vector<long> results(kColumns);
    for (int i = 0; i < kCount; i++) numbers[i] = data[i] = (i + 1) * 7919 % 1999;
    std::fill_n(out, kColumns, 0);
    kernel<<<blocks, 96>>>(data, out);
    cudaDeviceSynchronize();
    host(numbers, results);
    const bool isRight = std::equal(numbers.begin(), numbers.end(), data) && std::equal(results.begin(), results.end(), out);
    printf("%s: %s\n", name, isRight ? "right" : "wrong");
  };
  // CHECK-COUNT-4: : right
  run("strided", strided, 2, [](auto &data, auto &) {
    for (int i = 0; i < kCount - 5; i++) data[i] += i;
  });
  run("columns", columns, 3, [](auto &data, auto &out) {
    for (int column = 0; column < kColumns; column++) {
      long &hash = out[column] = column;
      for (int row = 0, isOdd = 0; row < kRows && data[row * kColumns + column] != 777; row++, isOdd ^= hash & 1)
        hash = hash * 3 + data[row * kColumns + column] + isOdd;
    }
  });
  run("pivots", pivots, 3, [](auto &data, auto &) {
    for (int i = kCount - 1; i >= 0; i--) data[i] += data[i % kColumns];
  });
  run("summed", summed, 2, [](auto &data, auto &out) {
    for (int i = 0; i < kCount; i++) out[96 + 95 - (i % 96 ^ 1)] = out[95 - (i % 96 ^ 1)] += data[i];
  });
}
