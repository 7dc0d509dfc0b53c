// The DPX intrinsics: minima and maxima of sums and of three values, on words and on their halves.
#pragma once
#pragma clang system_header

#include "simd.h"

namespace __cuport {
template <class T> CUPORT_DEVICE_FN T wrappingSum(T a, T b) { return T(unsigned(a) + unsigned(b)); }
template <class T> CUPORT_DEVICE_FN T larger(T a, T b) { return a > b ? a : b; }
template <class T> CUPORT_DEVICE_FN T smaller(T a, T b) { return a < b ? a : b; }
} // namespace __cuport

#define CUPORT_DPX(T, which, suffix, choose, add)                                                  \
  CUPORT_DEVICE_FN T __vi##which##3_##suffix(T a, T b, T c) { return choose(choose(a, b), c); }    \
  CUPORT_DEVICE_FN T __viadd##which##_##suffix(T a, T b, T c) { return choose(add(a, b), c); }
#define CUPORT_DPX_RELU(T, which, suffix, choose, larger)                                          \
  CUPORT_DEVICE_FN T __vi##which##_##suffix##_relu(T a, T b) { return larger(choose(a, b), 0); }   \
  CUPORT_DEVICE_FN T __vi##which##3_##suffix##_relu(T a, T b, T c) {                               \
    return larger(__vi##which##3_##suffix(a, b, c), 0);                                            \
  }                                                                                                \
  CUPORT_DEVICE_FN T __viadd##which##_##suffix##_relu(T a, T b, T c) {                             \
    return larger(__viadd##which##_##suffix(a, b, c), 0);                                          \
  }
#define CUPORT_DPX_OF_SIGN(T, sign, which, choose)                                                 \
  CUPORT_DPX(T, which, sign##32, choose, __cuport::wrappingSum)                                    \
  CUPORT_DPX(unsigned, which, sign##16x2, __v##which##sign##2, __vadd2)                            \
  CUPORT_DEVICE_FN T __vib##which##_##sign##32(T a, T b, bool *isFirst) {                          \
    *isFirst = choose(a, b) == a;                                                                  \
    return choose(a, b);                                                                           \
  }                                                                                                \
  CUPORT_DEVICE_FN unsigned __vib##which##_##sign##16x2(unsigned a, unsigned b, bool *isHighFirst, \
                                                        bool *isLowFirst) {                        \
    const unsigned chosen = __v##which##sign##2(a, b);                                             \
    *isHighFirst = (chosen ^ a) >> 16 == 0;                                                        \
    *isLowFirst = (chosen ^ a) << 16 == 0;                                                         \
    return chosen;                                                                                 \
  }
#define CUPORT_ALL_DPX(which, choose)                                                              \
  CUPORT_DPX_OF_SIGN(int, s, which, choose)                                                        \
  CUPORT_DPX_OF_SIGN(unsigned, u, which, choose)                                                   \
  CUPORT_DPX_RELU(int, which, s32, choose, __cuport::larger)                                       \
  CUPORT_DPX_RELU(unsigned, which, s16x2, __v##which##s2, __vmaxs2)
CUPORT_ALL_DPX(max, __cuport::larger)
CUPORT_ALL_DPX(min, __cuport::smaller)
#undef CUPORT_ALL_DPX
#undef CUPORT_DPX_OF_SIGN
#undef CUPORT_DPX_RELU
#undef CUPORT_DPX
