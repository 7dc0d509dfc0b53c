// The three-way minima and maxima of dynamic programming, and rarely used spellings.
#include "Inputs/show.h"

#define WITH_RELU(name, ...) *own++ = name(__VA_ARGS__), *own++ = name##_relu(__VA_ARGS__);
#define EXTREMES(kind)                                                                             \
  *own++ = __vi##kind##_s32_relu(a, b), *own++ = __vi##kind##_s16x2_relu(a, b);                    \
  WITH_RELU(__vi##kind##3_s32, a, b, c)                                                            \
  WITH_RELU(__vi##kind##3_s16x2, a, b, c)                                                          \
  WITH_RELU(__viadd##kind##_s32, a, b, c)                                                          \
  WITH_RELU(__viadd##kind##_s16x2, a, b, c)                                                        \
  *own++ = __vi##kind##3_u32(a, b, c), *own++ = __vi##kind##3_u16x2(a, b, c);                      \
  *own++ = __viadd##kind##_u32(a, b, c), *own++ = __viadd##kind##_u16x2(a, b, c);                  \
  *own++ = __vib##kind##_s32(a, b, &is[0]), *own++ = __vib##kind##_u32(a, b, &is[1]);              \
  *own++ = __vib##kind##_s16x2(a, b, &is[2], &is[3]), *own++ = __vib##kind##_u16x2(a, b, &is[4], &is[5]); \
  *own++ = is[0] + 2 * is[1] + 4 * is[2] + 8 * is[3] + 16 * is[4] + 32 * is[5];

__global__ void extremes(unsigned *out) {
  const unsigned t = threadIdx.x, values[] = {0, 0x7fff0001, 0x80008000, 0xfffe7ff0, 0x0001fff0};
  const unsigned a = values[t % 5], b = values[t / 5 % 5], c = values[t / 25];
  unsigned *own = out + 38 * t;
  bool is[6];
  EXTREMES(max)
  EXTREMES(min)
}

__global__ void spellings(int *out) {
  const int t = threadIdx.x;
  __shared__ int shared;
  int *own = out + 2 * t;
  __prof_trigger(1);
  __barrier_sync(2);
  own[0] = syncthreads_count(t % 3) + 100 * syncthreads_and(t < 40) + 1000 * syncthreads_or(t == 5);
  own[1] = __isCtaShared(&shared) + 2 * __isCtaShared(own);
}

int main() {
  SHOW(unsigned, 38 * 125, extremes<<<1, 125>>>(out));
  SHOW(int, 80, spellings<<<1, 40>>>(out));
}
