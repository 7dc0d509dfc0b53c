// Flat indices that a kernel takes apart, against the same code on the host.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block CUPORT_LOG=1 %t 2>%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=LOG <%t.log
#include <climits>
#include <cstdio>
#include <vector>

constexpr int kThreads = 640, kTable = 1 << 14;

struct Sizes {
  long pad;
  int width, height;
};

template <class T> __host__ __device__ int look(const int *table, T i, T width, T height) {
  const T x = i % width, y = i / width % height, plane = i / (width * height);
  int sum = 0;
  for (int k = 0; k < height; k++)
    if (x + k != 7) sum += table[x + k + 4000] * table[y + 100] + table[plane % 64 + x + 8000];
  return sum + static_cast<int>(x) - static_cast<int>(y);
}

template <class T> __global__ void takeApart(const int *table, int *out, T first, T width, T height) {
  for (T i = blockIdx.x * blockDim.x + threadIdx.x; i < kThreads - 3; i += gridDim.x * blockDim.x)
    out[i] = look<T>(table, first + i, width, height);
}

__global__ void byField(const int *table, int *out, Sizes sizes) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (table[i] % 3) out[i] = look(table, i, sizes.width, sizes.height);
}

__global__ void byOne(const int *in, int *out, int divisor) {
  out[threadIdx.x] = in[threadIdx.x] / divisor;
  out[threadIdx.x + 32] = in[threadIdx.x] % divisor;
  out[threadIdx.x + 64] = static_cast<unsigned>(in[threadIdx.x]) / divisor;
}

int *table, *out;

int countWrong(const std::vector<int> &expected) {
  cudaDeviceSynchronize();
  int wrong = 0;
  for (size_t i = 0; i < expected.size(); i++) wrong += out[i] != expected[i];
  cudaMemset(out, 0, kThreads * sizeof(int));
  return wrong;
}

template <class T> int tryWith(T first, T width, T height) {
  std::vector<int> expected(kThreads);
  for (T i = 0; i < kThreads - 3; i++) expected[i] = look<T>(table, first + i, width, height);
  takeApart<T><<<3, 64>>>(table, out, first, width, height);
  return countWrong(expected);
}

int main() {
  cudaMallocManaged(&table, kTable * sizeof(int));
  cudaMallocManaged(&out, kThreads * sizeof(int));
  for (int i = 0; i < kTable; i++) table[i] = i * 7919 % 1009;
  cudaMemset(out, 0, kThreads * sizeof(int));
  // LOG: launch takeApart<int> {{.*}} split by quotients
  // CHECK: positive: 0 0 0
  printf("positive: %d", tryWith(0, 100, 3));
  printf(" %d %d\n", tryWith(5, 33, 5), tryWith(INT_MAX - kThreads, 257, 2));
  // CHECK-NEXT: negative: 0 0
  printf("negative: %d %d\n", tryWith(-300, 100, 3), tryWith(-300, -90, 3));
  // LOG: passing over {{.*}} split by quotients{{.*}} made for other sizes
  // CHECK-NEXT: narrow: 0
  printf("narrow: %d\n", tryWith(0, 2, 3));
  // LOG: launch takeApart<unsigned int> {{.*}} split by quotients
  // CHECK-NEXT: wrapping: 0
  printf("wrapping: %d\n", tryWith(UINT_MAX - 200, 111U, 4U));
  // LOG: launch takeApart<unsigned long> {{.*}} split by quotients
  // CHECK-NEXT: wide: 0
  printf("wide: %d\n", tryWith((1UL << 40) - 77, 75UL, 3UL));

  std::vector<int> expected(kThreads);
  for (int i = 0; i < kThreads; i++) expected[i] = table[i] % 3 ? look(table, i, 70, 4) : 0;
  byField<<<kThreads / 128, 128>>>(table, out, {0, 70, 4});
  // LOG: launch byField {{.*}} split by quotients
  // CHECK-NEXT: field: 0
  printf("field: %d\n", countWrong(expected));

  int wrong = 0;
  for (int divisor : {1, 3, 49, 64, -64, -1, 1 << 30, INT_MAX, INT_MIN}) {
    expected.resize(96);
    for (unsigned i = 0; i < 32; i++) {
      const unsigned multiple = i < 16 ? (i / 2 - 4) * divisor : INT_MAX / divisor * divisor * (i < 24 ? 1 : -1);
      const int value = table[i] = std::max(static_cast<int>(multiple - i % 2), -INT_MAX);
      expected[i] = value / divisor;
      expected[i + 32] = value % divisor;
      expected[i + 64] = static_cast<unsigned>(value) / divisor;
    }
    byOne<<<1, 32>>>(table, out, divisor);
    wrong += countWrong(expected);
  }
  // CHECK-NEXT: one divisor: 0
  printf("one divisor: %d\n", wrong);
}
