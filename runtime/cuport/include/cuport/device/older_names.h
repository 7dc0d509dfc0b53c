// Names that CUDA has dropped, and that newer programs use for things of their own. The compiler
// looks in this namespace only for a name that the program has not declared.
#pragma once
#pragma clang system_header

#include "../texture/references.h"
#include "conversions.h"
#include "fast_math.h"
#include "integer.h"
#include "synchronization.h"
#include "warp.h"

namespace __cuport_older {

using __cuport::surface;
using __cuport::texture;

#define CUPORT_ROUNDED(name, ...)                                                                  \
  (mode == cudaRoundNearest  ? __##name##_rn(__VA_ARGS__)                                          \
   : mode == cudaRoundZero   ? __##name##_rz(__VA_ARGS__)                                          \
   : mode == cudaRoundPosInf ? __##name##_ru(__VA_ARGS__)                                          \
                             : __##name##_rd(__VA_ARGS__))
#define CUPORT_BETWEEN(Real, Integer, name)                                                        \
  CUPORT_DEVICE_FN Integer Real##2##name(Real x, cudaRoundMode mode = cudaRoundZero) {             \
    return CUPORT_ROUNDED(Real##2##name, x);                                                       \
  }                                                                                                \
  CUPORT_DEVICE_FN Real name##2##Real(Integer x, cudaRoundMode mode = cudaRoundNearest) {          \
    return CUPORT_ROUNDED(name##2##Real, x);                                                       \
  }
CUPORT_BETWEEN(float, int, int)
CUPORT_BETWEEN(float, unsigned, uint)
CUPORT_BETWEEN(double, int, int)
CUPORT_BETWEEN(double, unsigned, uint)
CUPORT_BETWEEN(double, long long, ll)
CUPORT_BETWEEN(double, unsigned long long, ull)
#undef CUPORT_BETWEEN
#undef CUPORT_ROUNDED

CUPORT_DEVICE_FN int float_as_int(float x) { return __float_as_int(x); }
CUPORT_DEVICE_FN float int_as_float(int x) { return __int_as_float(x); }
CUPORT_DEVICE_FN unsigned float_as_uint(float x) { return __float_as_uint(x); }
CUPORT_DEVICE_FN float uint_as_float(unsigned x) { return __uint_as_float(x); }
CUPORT_DEVICE_FN float saturate(float x) { return __saturatef(x); }

// Before cuda_fp16.h, a half was its bits.
CUPORT_DEVICE_FN unsigned short __float2half_rn(float x) {
  return __cuport::bitCast<unsigned short>(static_cast<_Float16>(x));
}
CUPORT_DEVICE_FN float __half2float(unsigned short x) { return __cuport::bitCast<_Float16>(x); }

CUPORT_DEVICE_FN int mul24(int x, int y) { return __mul24(x, y); }
CUPORT_DEVICE_FN unsigned umul24(unsigned x, unsigned y) { return __umul24(x, y); }
CUPORT_DEVICE_FN int mulhi(int x, int y) { return __mulhi(x, y); }
CUPORT_DEVICE_FN unsigned mulhi(unsigned x, unsigned y) { return __umulhi(x, y); }
CUPORT_DEVICE_FN long long mul64hi(long long x, long long y) { return __mul64hi(x, y); }
CUPORT_DEVICE_FN unsigned long long mul64hi(unsigned long long x, unsigned long long y) {
  return __umul64hi(x, y);
}

CUPORT_DEVICE_FN bool any(bool predicate) { return __any(predicate); }
CUPORT_DEVICE_FN bool all(bool predicate) { return __all(predicate); }
CUPORT_DEVICE_FN unsigned ballot(bool predicate) { return __ballot(predicate); }
CUPORT_DEVICE_FN void syncthreads() { __syncthreads(); }
CUPORT_DEVICE_FN int syncthreads_count(bool predicate) { return __syncthreads_count(predicate); }
CUPORT_DEVICE_FN bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate); }
CUPORT_DEVICE_FN bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate); }

} // namespace __cuport_older
