// The intrinsics on packed fields, against the same arithmetic on each field alone. Bytes take
// every pair of values.
// RUN: cuport-cc -O2 %s -o %t && with-device pocl3 %t | FileCheck %s
// CHECK: {{^}}0 wrong

#include <cstdio>

template <class Field, class Rule> __device__ unsigned byField(unsigned x, unsigned y, Rule rule) {
  constexpr int kBits = 8 * sizeof(Field), kMask = (1 << kBits) - 1;
  constexpr int kLowest = Field(-1) < 0 ? -(1 << (kBits - 1)) : 0;
  unsigned result = 0;
  for (int at = 0; at < 32; at += kBits)
    result |= unsigned(rule(Field(x >> at), Field(y >> at), kLowest, kLowest + kMask) & kMask)
              << at;
  return result;
}

#define EXPECT(call, Field, rule)                                                                  \
  wrong += call != byField<Field>(x, y, [](int a, int b, int low, int high) { return rule; })
#define EXPECT_WITH_SIGN(sign, count, Field)                                                       \
  EXPECT(__vabsdiff##sign##count(x, y), Field, abs(a - b));                                        \
  EXPECT(__vadd##sign##s##count(x, y), Field, min(max(a + b, low), high));                         \
  EXPECT(__vsub##sign##s##count(x, y), Field, min(max(a - b, low), high));                         \
  EXPECT(__vavg##sign##count(x, y), Field, (a + b + (a + b < 0 ? -1 : 1)) / 2);                    \
  EXPECT(__vmax##sign##count(x, y), Field, max(a, b));                                             \
  EXPECT(__vmin##sign##count(x, y), Field, min(a, b));                                             \
  EXPECT(__vcmpgt##sign##count(x, y), Field, -(a > b));                                            \
  EXPECT(__vsetle##sign##count(x, y), Field, int(a <= b))
#define EXPECT_ALL(count, Integer)                                                                 \
  EXPECT_WITH_SIGN(s, count, signed Integer);                                                      \
  EXPECT_WITH_SIGN(u, count, unsigned Integer);                                                    \
  EXPECT(__vadd##count(x, y), unsigned Integer, a + b);                                            \
  EXPECT(__vsub##count(x, y), unsigned Integer, a - b);                                            \
  EXPECT(__vhaddu##count(x, y), unsigned Integer, (a + b) / 2);                                    \
  EXPECT(__vcmpeq##count(x, y), unsigned Integer, -(a == b));                                      \
  EXPECT(__vabsss##count(x), signed Integer, min(abs(a), high));                                   \
  EXPECT(__vnegss##count(x), signed Integer, min(-a, high))

__global__ void compare(int *total) {
  const unsigned x = threadIdx.x * 0x01000101 | blockIdx.x << 16;
  const unsigned y = blockIdx.x * 0x00000101 | threadIdx.x << 16 | (255 - blockIdx.x) << 24;
  int wrong = 0;
  EXPECT_ALL(4, char);
  EXPECT_ALL(2, short);
  atomicAdd(total, wrong);
}

int main() {
  int *wrong;
  cudaMallocManaged(&wrong, sizeof *wrong);
  *wrong = 0;
  compare<<<256, 256>>>(wrong);
  if (cudaDeviceSynchronize() == cudaSuccess) printf("%d wrong\n", *wrong);
}
