// Loops and branches that any number of lanes reach, against the same code on the host.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
#include "Inputs/arrays.h"

constexpr int kCount = 2000, kTable = 512;

// Lanes leave by three exits, and those that are left go on one by one.
__host__ __device__ unsigned wander(const unsigned *table, unsigned i) {
  unsigned at = table[i % kTable], sum = 0;
  if (at % 64 > i / 32) return 1;
  for (unsigned step = 0; step < i % 41; step++) {
    at = table[(at + step) % kTable];
    if (at % 37 == 0) return sum + step;
    if (at % 29 == 0) break;
    sum += at % 3 ? table[at / 7 % kTable] : table[sum % kTable] / (step + 1);
  }
  return sum ^ at;
}

__global__ void wanderAll(const unsigned *table, unsigned *out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < kCount) out[i] = wander(table, i);
}

__host__ __device__ unsigned window(const unsigned *table, int x, int before, int after) {
  unsigned sum = 0;
  for (int j = x - before; j <= x + after; j += 2)
    if (j >= 0) sum = sum * 3 + table[j % kTable];
  for (int j = x + after; j > x - before; j--) sum ^= j;
  return sum;
}

__global__ void windows(const unsigned *table, unsigned *out, int before, int after) {
  const int i = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i < kCount) out[i] = window(table, i, before, after + threadIdx.y);
}

template <class T> __global__ void divide(const T *left, const T *right, T one, T *out) {
  const int i = threadIdx.x;
  out[i] = left[i] / right[i] + left[i] % right[i] * 3 + left[i] / one * 5;
}

// The first warp has small numbers only.
template <class T> void checkDivision() {
  auto number = [](int i, int salt) {
    const T small = mixed(i + salt) % (salt ? 1000 : 1 << 30) + 1;
    return i < 32 ? small : i % 3 ? small << 17 : -small;
  };
  T *left = arrayOf<T>(96, [&](int i) { return number(i, 0); }), *out = zeros<T>(96);
  T *right = arrayOf<T>(96, [&](int i) { return number(i, 99); });
  divide<T><<<1, 96>>>(left, right, 77, out);
  compare("division", out, 96,
          [&](int i) { return left[i] / right[i] + left[i] % right[i] * 3 + left[i] / 77 * 5; });
}

int main() {
  unsigned *table = arrayOf<unsigned>(kTable, mixed), *out = zeros<unsigned>(kCount);
  wanderAll<<<16, 128>>>(table, out);
  // CHECK: wander: 0 wrong
  compare("wander", out, kCount, [&](int i) { return wander(table, i); });
  for (int after : {4, -5}) {
    windows<<<32, dim3(16, 4)>>>(table, out, 3, after);
    // CHECK-COUNT-2: windows: 0 wrong
    compare("windows", out, kCount, [&](int i) { return window(table, i, 3, after + i / 16 % 4); });
  }
  // CHECK-COUNT-2: division: 0 wrong
  checkDivision<long>();
  checkDivision<unsigned long>();
}
