/* The 8-bit floating-point storage types. */
#pragma once
#pragma GCC system_header
#define __CUDA_FP8_H__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__

#ifdef __CUDA_ARCH__
CUPORT_HELPER unsigned short __cuport_native_to_fp8(float x, int isE5m2);
CUPORT_HELPER unsigned __cuport_native_from_e4m3(unsigned short pair);
#endif

namespace __cuport {

/// E4M3 has no infinity, and only its largest pattern is NaN.
CUPORT_HOST_DEVICE_FN __nv_fp8_storage_t toFp8(float x, __nv_saturation_t saturation,
                                               __nv_fp8_interpretation_t kind) {
#ifdef __CUDA_ARCH__
  if (saturation == __NV_SATFINITE && __cuport_nvidia_capability() >= 89)
    return __cuport_native_to_fp8(x, kind == __NV_E5M2);
#endif
  const unsigned size = kind == __NV_E4M3 ? Format<4, 3>::magnitude(Rounding::Nearest, x)
                                          : Format<5, 2>::magnitude(Rounding::Nearest, x);
  const unsigned largest = (kind == __NV_E4M3 ? 0x7f : 0x7c) - (saturation == __NV_SATFINITE);
  return x != x ? 0x7f : (size < largest ? size : largest) | (copyBits<int>(x) < 0) << 7;
}

CUPORT_HOST_DEVICE_FN float fromFp8(__nv_fp8_storage_t bits, __nv_fp8_interpretation_t kind) {
  if (kind == __NV_E5M2) return __half2float(__half_raw{(unsigned short)(bits << 8)});
#ifdef __CUDA_ARCH__
  if (__cuport_nvidia_capability() >= 89)
    return __half2float(__half_raw{(unsigned short)__cuport_native_from_e4m3(bits)});
#endif
  const unsigned short shifted = (bits & 0x80) << 8 | (bits & 0x7f) << 7;
  return (bits & 0x7f) == 0x7f ? NAN : 256 * __half2float(__half_raw{shifted});
}

CUPORT_HOST_DEVICE_FN float stickyFloat(__half x) { return __half2float(x); }
CUPORT_HOST_DEVICE_FN float stickyFloat(__nv_bfloat16 x) { return __bfloat162float(x); }

} // namespace __cuport

#define CUPORT_TO_FP8(name, pairName, One, Two, Value)                                             \
  CUPORT_HOST_DEVICE_FN __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                               \
      One x, __nv_saturation_t saturation, __nv_fp8_interpretation_t kind) {                       \
    return __cuport::toFp8(__cuport::stickyFloat(Value(x)), saturation, kind);                     \
  }                                                                                                \
  CUPORT_HOST_DEVICE_FN __nv_fp8x2_storage_t __nv_cvt_##pairName##_to_fp8x2(                       \
      Two pair, __nv_saturation_t saturation, __nv_fp8_interpretation_t kind) {                    \
    return __nv_cvt_##name##_to_fp8(One{pair.x}, saturation, kind) |                               \
           __nv_cvt_##name##_to_fp8(One{pair.y}, saturation, kind) << 8;                           \
  }
CUPORT_TO_FP8(float, float2, float, float2, float)
CUPORT_TO_FP8(double, double2, double, double2, double)
CUPORT_TO_FP8(halfraw, halfraw2, __half_raw, __half2_raw, __half)
CUPORT_TO_FP8(bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16)
#undef CUPORT_TO_FP8

CUPORT_HOST_DEVICE_FN __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                         __nv_fp8_interpretation_t kind) {
  return __float2half(__cuport::fromFp8(x, kind));
}
CUPORT_HOST_DEVICE_FN __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x,
                                                             __nv_fp8_interpretation_t kind) {
  return {__nv_cvt_fp8_to_halfraw(x, kind).x, __nv_cvt_fp8_to_halfraw(x >> 8, kind).x};
}

#define CUPORT_EXPLICIT __host__ __device__ CUPORT_INLINE explicit
#define CUPORT_FP8_TO(Integer)                                                                     \
  CUPORT_EXPLICIT operator Integer() const {                                                       \
    return __cuport::toInteger<Integer>(__cuport::Rounding::TowardZero, float(*this));             \
  }
#define CUPORT_FP8_TO_BOTH(Integer) CUPORT_FP8_TO(signed Integer) CUPORT_FP8_TO(unsigned Integer)
#define CUPORT_FP8(name, kind)                                                                     \
  struct __nv_fp8_##name {                                                                         \
    __nv_fp8_##name() = default;                                                                   \
    template <class Number, typename __cuport::EnableIf<                                           \
                                !__is_class(Number) || sizeof(Number) == 2, int>::Type = 0>        \
    CUPORT_EXPLICIT __nv_fp8_##name(Number x)                                                      \
        : __x(__cuport::toFp8(__cuport::stickyFloat(x), __NV_SATFINITE, kind)) {}                  \
    CUPORT_EXPLICIT operator float() const { return __cuport::fromFp8(__x, kind); }                \
    CUPORT_EXPLICIT operator double() const { return float(*this); }                               \
    CUPORT_EXPLICIT operator __half() const { return __float2half(float(*this)); }                 \
    CUPORT_EXPLICIT operator __nv_bfloat16() const { return __float2bfloat16(float(*this)); }      \
    CUPORT_EXPLICIT operator bool() const { return (__x & 0x7f) != 0; }                            \
    CUPORT_FP8_TO(char)                                                                            \
    CUPORT_FP8_TO_BOTH(char)                                                                       \
    CUPORT_FP8_TO_BOTH(short)                                                                      \
    CUPORT_FP8_TO_BOTH(int)                                                                        \
    CUPORT_FP8_TO_BOTH(long)                                                                       \
    CUPORT_FP8_TO_BOTH(long long)                                                                  \
    __nv_fp8_storage_t __x;                                                                        \
  };                                                                                               \
  struct __nv_fp8x2_##name {                                                                       \
    __nv_fp8x2_##name() = default;                                                                 \
    template <class Pair, class = decltype(Pair::y)>                                               \
    CUPORT_EXPLICIT __nv_fp8x2_##name(Pair a)                                                      \
        : __x(__nv_fp8_##name(a.x).__x | __nv_fp8_##name(a.y).__x << 8) {}                         \
    CUPORT_EXPLICIT operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, kind); }     \
    CUPORT_EXPLICIT operator float2() const {                                                      \
      return {__cuport::fromFp8(__x, kind), __cuport::fromFp8(__x >> 8, kind)};                    \
    }                                                                                              \
    __nv_fp8x2_storage_t __x;                                                                      \
  };                                                                                               \
  struct __nv_fp8x4_##name {                                                                       \
    __nv_fp8x4_##name() = default;                                                                 \
    template <class Pair>                                                                          \
    CUPORT_EXPLICIT __nv_fp8x4_##name(Pair low, Pair high)                                         \
        : __x(__nv_fp8x2_##name(low).__x | (unsigned)__nv_fp8x2_##name(high).__x << 16) {}         \
    CUPORT_EXPLICIT __nv_fp8x4_##name(float4 a)                                                    \
        : __nv_fp8x4_##name(float2{a.x, a.y}, float2{a.z, a.w}) {}                                 \
    CUPORT_EXPLICIT __nv_fp8x4_##name(double4 a)                                                   \
        : __nv_fp8x4_##name(double2{a.x, a.y}, double2{a.z, a.w}) {}                               \
    CUPORT_EXPLICIT operator float4() const {                                                      \
      return {__cuport::fromFp8(__x, kind), __cuport::fromFp8(__x >> 8, kind),                     \
              __cuport::fromFp8(__x >> 16, kind), __cuport::fromFp8(__x >> 24, kind)};             \
    }                                                                                              \
    __nv_fp8x4_storage_t __x;                                                                      \
  };
CUPORT_FP8(e4m3, __NV_E4M3)
CUPORT_FP8(e5m2, __NV_E5M2)
#undef CUPORT_FP8
#undef CUPORT_FP8_TO_BOTH
#undef CUPORT_FP8_TO
#undef CUPORT_EXPLICIT
#endif

#include "cuport/absent.h"
CUPORT_ABSENT_TYPES("has no exponent-only floats", __nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0)
CUPORT_ABSENT_FUNCTIONS("has no exponent-only floats", __nv_cvt_float_to_e8m0,
                        __nv_cvt_float2_to_e8m0x2, __nv_cvt_double_to_e8m0,
                        __nv_cvt_double2_to_e8m0x2, __nv_cvt_bfloat16raw_to_e8m0,
                        __nv_cvt_bfloat162raw_to_e8m0x2, __nv_cvt_e8m0_to_bf16raw,
                        __nv_cvt_e8m0x2_to_bf162raw)
