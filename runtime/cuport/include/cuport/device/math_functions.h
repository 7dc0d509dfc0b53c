// The math API in device code: `name` for double and float, and `namef` for float.
#pragma once
#pragma clang system_header

#include "common.h"
#include "fast_math.h"

#define CUPORT_UNARY(name, single, twice)                                                          \
  CUPORT_DEVICE_FN float name##f(float x) { return single(x); }                                    \
  CUPORT_DEVICE_FN float name(float x) { return single(x); }                                       \
  CUPORT_DEVICE_FN double name(double x) { return twice(x); }
#define CUPORT_BINARY(name, single, twice)                                                         \
  CUPORT_DEVICE_FN float name##f(float x, float y) { return single(x, y); }                        \
  CUPORT_DEVICE_FN float name(float x, float y) { return single(x, y); }                           \
  CUPORT_DEVICE_FN double name(double x, double y) { return twice(x, y); }
#define CUPORT_DECLARE_1(name)                                                                     \
  CUPORT_HELPER float __cuport_##name##_f32(float);                                                \
  CUPORT_HELPER double __cuport_##name##_f64(double);
#define CUPORT_DECLARE_2(name)                                                                     \
  CUPORT_HELPER float __cuport_##name##_f32(float, float);                                         \
  CUPORT_HELPER double __cuport_##name##_f64(double, double);
#define CUPORT_BUILTIN_1(name) CUPORT_UNARY(name, __builtin_##name##f, __builtin_##name)
#define CUPORT_BUILTIN_2(name) CUPORT_BINARY(name, __builtin_##name##f, __builtin_##name)
#define CUPORT_LIBRARY_1(name)                                                                     \
  CUPORT_DECLARE_1(name) CUPORT_UNARY(name, __cuport_##name##_f32, __cuport_##name##_f64)
#define CUPORT_LIBRARY_2(name)                                                                     \
  CUPORT_DECLARE_2(name) CUPORT_BINARY(name, __cuport_##name##_f32, __cuport_##name##_f64)
#ifdef __CUPORT_FAST_MATH__
#define CUPORT_MAY_BE_FAST(count, kind, name)                                                      \
  CUPORT_DECLARE_##count(name) CUPORT_##kind(name, __##name##f, __cuport_##name##_f64)
#else
#define CUPORT_MAY_BE_FAST(count, kind, name) CUPORT_LIBRARY_##count(name)
#endif

CUPORT_BUILTIN_1(ceil)
CUPORT_BUILTIN_1(fabs)
CUPORT_BUILTIN_1(floor)
CUPORT_BUILTIN_1(rint)
CUPORT_BUILTIN_1(round)
CUPORT_BUILTIN_1(sqrt)
CUPORT_BUILTIN_1(trunc)
CUPORT_UNARY(nearbyint, __builtin_rintf, __builtin_rint)
CUPORT_BUILTIN_2(copysign)
CUPORT_BUILTIN_2(fmax)
CUPORT_BUILTIN_2(fmin)

CUPORT_MAY_BE_FAST(1, UNARY, cos)
CUPORT_MAY_BE_FAST(1, UNARY, exp)
CUPORT_MAY_BE_FAST(1, UNARY, exp10)
CUPORT_MAY_BE_FAST(1, UNARY, log)
CUPORT_MAY_BE_FAST(1, UNARY, log10)
CUPORT_MAY_BE_FAST(1, UNARY, log2)
CUPORT_MAY_BE_FAST(1, UNARY, sin)
CUPORT_MAY_BE_FAST(1, UNARY, tan)
CUPORT_MAY_BE_FAST(1, UNARY, tanh)
CUPORT_MAY_BE_FAST(2, BINARY, pow)

CUPORT_LIBRARY_1(acos)
CUPORT_LIBRARY_1(acosh)
CUPORT_LIBRARY_1(asin)
CUPORT_LIBRARY_1(asinh)
CUPORT_LIBRARY_1(atan)
CUPORT_LIBRARY_1(atanh)
CUPORT_LIBRARY_1(cbrt)
CUPORT_LIBRARY_1(cosh)
CUPORT_LIBRARY_1(cospi)
CUPORT_LIBRARY_1(cyl_bessel_i0)
CUPORT_LIBRARY_1(cyl_bessel_i1)
CUPORT_LIBRARY_1(erf)
CUPORT_LIBRARY_1(erfc)
CUPORT_LIBRARY_1(erfcinv)
CUPORT_LIBRARY_1(erfcx)
CUPORT_LIBRARY_1(erfinv)
CUPORT_LIBRARY_1(exp2)
CUPORT_LIBRARY_1(expm1)
CUPORT_LIBRARY_1(j0)
CUPORT_LIBRARY_1(j1)
CUPORT_LIBRARY_1(lgamma)
CUPORT_LIBRARY_1(log1p)
CUPORT_LIBRARY_1(logb)
CUPORT_LIBRARY_1(normcdf)
CUPORT_LIBRARY_1(normcdfinv)
CUPORT_LIBRARY_1(rcbrt)
CUPORT_LIBRARY_1(rsqrt)
CUPORT_LIBRARY_1(sinh)
CUPORT_LIBRARY_1(sinpi)
CUPORT_LIBRARY_1(tgamma)
CUPORT_LIBRARY_1(y0)
CUPORT_LIBRARY_1(y1)
CUPORT_LIBRARY_2(atan2)
CUPORT_LIBRARY_2(fmod)
CUPORT_LIBRARY_2(hypot)
CUPORT_LIBRARY_2(nextafter)
CUPORT_LIBRARY_2(remainder)
CUPORT_LIBRARY_2(rhypot)

#define CUPORT_DECLARE_OTHERS(Real, precision)                                                     \
  CUPORT_HELPER int __cuport_ilogb_##precision(Real);                                              \
  CUPORT_HELPER int __cuport_remquo_quotient_##precision(Real, Real);                              \
  CUPORT_HELPER Real __cuport_ldexp_##precision(Real, int);                                        \
  CUPORT_HELPER Real __cuport_jn_##precision(int, Real);                                           \
  CUPORT_HELPER Real __cuport_yn_##precision(int, Real);                                           \
  CUPORT_HELPER Real __cuport_norm4d_##precision(Real, Real, Real, Real);                          \
  CUPORT_HELPER Real __cuport_rnorm4d_##precision(Real, Real, Real, Real);
CUPORT_DECLARE_OTHERS(float, f32)
CUPORT_DECLARE_OTHERS(double, f64)

#define CUPORT_CLASSIFY(Real, Bits, smallestNormal)                                                \
  CUPORT_DEVICE_FN bool isnan(Real x) { return x != x; }                                           \
  CUPORT_DEVICE_FN bool isinf(Real x) { return fabs(x) == (Real)__builtin_inff(); }                \
  CUPORT_DEVICE_FN bool isfinite(Real x) { return fabs(x) < (Real)__builtin_inff(); }              \
  CUPORT_DEVICE_FN bool isnormal(Real x) { return isfinite(x) && fabs(x) >= smallestNormal; }      \
  CUPORT_DEVICE_FN bool signbit(Real x) { return __builtin_bit_cast(Bits, x) < 0; }
CUPORT_CLASSIFY(float, int, __FLT_MIN__)
CUPORT_CLASSIFY(double, long long, __DBL_MIN__)

CUPORT_HELPER unsigned long long __cuport_native_sincos(float x);
CUPORT_DEVICE_FN void sincosf(float x, float *sine, float *cosine) {
#ifndef __CUPORT_FAST_MATH__
  // NVIDIA's driver would reduce the angle twice.
  if (__cuport_nvidia_capability()) {
    const unsigned long long both = __cuport_native_sincos(x);
    *sine = __builtin_bit_cast(float, (unsigned)both);
    *cosine = __builtin_bit_cast(float, (unsigned)(both >> 32));
    return;
  }
#endif
  *sine = sin(x);
  *cosine = cos(x);
}
CUPORT_DEVICE_FN void sincos(double x, double *sine, double *cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}

// `f` is the suffix of the names; `builtinFma` is Clang's for the type.
#define CUPORT_OTHERS(f, Real, precision, builtinFma)                                              \
  CUPORT_DEVICE_FN Real fma##f(Real x, Real y, Real z) { return builtinFma(x, y, z); }             \
  CUPORT_DEVICE_FN Real fdim##f(Real x, Real y) { return x <= y ? 0 : x - y; }                     \
  CUPORT_DEVICE_FN int ilogb##f(Real x) { return __cuport_ilogb_##precision(x); }                  \
  CUPORT_DEVICE_FN Real ldexp##f(Real x, int n) { return __cuport_ldexp_##precision(x, n); }       \
  CUPORT_DEVICE_FN Real scalbn##f(Real x, int n) { return ldexp##f(x, n); }                        \
  CUPORT_DEVICE_FN Real scalbln##f(Real x, long n) {                                               \
    return ldexp##f(x, n > 9999 ? 9999 : n < -9999 ? -9999 : (int)n);                              \
  }                                                                                                \
  CUPORT_DEVICE_FN Real frexp##f(Real x, int *exponent) {                                          \
    *exponent = x != 0 && isfinite(x) ? ilogb##f(x) + 1 : 0;                                       \
    return ldexp##f(x, -*exponent);                                                                \
  }                                                                                                \
  CUPORT_DEVICE_FN Real modf##f(Real x, Real *whole) {                                             \
    *whole = trunc(x);                                                                             \
    return copysign(isinf(x) ? 0 : x - trunc(x), x);                                               \
  }                                                                                                \
  CUPORT_DEVICE_FN Real remquo##f(Real x, Real y, int *quotient) {                                 \
    *quotient = __cuport_remquo_quotient_##precision(x, y);                                        \
    return remainder(x, y);                                                                        \
  }                                                                                                \
  CUPORT_DEVICE_FN long lrint##f(Real x) { return (long)rint(x); }                                 \
  CUPORT_DEVICE_FN long lround##f(Real x) { return (long)round(x); }                               \
  CUPORT_DEVICE_FN long long llrint##f(Real x) { return (long long)rint(x); }                      \
  CUPORT_DEVICE_FN long long llround##f(Real x) { return (long long)round(x); }                    \
  CUPORT_DEVICE_FN void sincospi##f(Real x, Real *sine, Real *cosine) {                            \
    *sine = sinpi(x);                                                                              \
    *cosine = cospi(x);                                                                            \
  }                                                                                                \
  CUPORT_DEVICE_FN Real jn##f(int order, Real x) { return __cuport_jn_##precision(order, x); }     \
  CUPORT_DEVICE_FN Real yn##f(int order, Real x) { return __cuport_yn_##precision(order, x); }
CUPORT_OTHERS(f, float, f32, __builtin_fmaf)
CUPORT_OTHERS(, float, f32, __builtin_fmaf)
CUPORT_OTHERS(, double, f64, __builtin_fma)

#define CUPORT_NORMS(f, Real, precision)                                                           \
  CUPORT_DEVICE_FN Real norm4d##f(Real x, Real y, Real z, Real w) {                                \
    return __cuport_norm4d_##precision(x, y, z, w);                                                \
  }                                                                                                \
  CUPORT_DEVICE_FN Real rnorm4d##f(Real x, Real y, Real z, Real w) {                               \
    return __cuport_rnorm4d_##precision(x, y, z, w);                                               \
  }                                                                                                \
  CUPORT_DEVICE_FN Real norm3d##f(Real x, Real y, Real z) { return norm4d##f(x, y, z, 0); }        \
  CUPORT_DEVICE_FN Real rnorm3d##f(Real x, Real y, Real z) { return rnorm4d##f(x, y, z, 0); }      \
  CUPORT_DEVICE_FN Real norm##f(int count, const Real *values) {                                   \
    Real length = 0;                                                                               \
    for (int i = 0; i < count; ++i) length = hypot(length, values[i]);                             \
    return length;                                                                                 \
  }                                                                                                \
  CUPORT_DEVICE_FN Real rnorm##f(int count, const Real *values) {                                  \
    return 1 / norm##f(count, values);                                                             \
  }
CUPORT_NORMS(f, float, f32)
CUPORT_NORMS(, double, f64)

CUPORT_DEVICE_FN float nanf(const char *) { return __builtin_bit_cast(float, 0x7fffffff); }
CUPORT_DEVICE_FN double nan(const char *) { return -__builtin_nan(""); }
CUPORT_DEVICE_FN double fdivide(double x, double y) { return x / y; }
CUPORT_DEVICE_FN float fdividef(float x, float y) {
#ifdef __CUPORT_FAST_MATH__
  return __fdividef(x, y);
#else
  return x / y;
#endif
}

CUPORT_DEVICE_FN int abs(int x) { return __builtin_elementwise_abs(x); }
CUPORT_DEVICE_FN long abs(long x) { return __builtin_elementwise_abs(x); }
CUPORT_DEVICE_FN long long abs(long long x) { return __builtin_elementwise_abs(x); }
CUPORT_DEVICE_FN float abs(float x) { return fabs(x); }
CUPORT_DEVICE_FN double abs(double x) { return fabs(x); }
CUPORT_DEVICE_FN long labs(long x) { return abs(x); }
CUPORT_DEVICE_FN long long llabs(long long x) { return abs(x); }

// The C library's internal names, which CUDA has too.
CUPORT_DEVICE_FN int __isnanf(float x) { return isnan(x); }
CUPORT_DEVICE_FN int __isnan(double x) { return isnan(x); }
CUPORT_DEVICE_FN int __isinff(float x) { return isinf(x); }
CUPORT_DEVICE_FN int __isinf(double x) { return isinf(x); }
CUPORT_DEVICE_FN int __finitef(float x) { return isfinite(x); }
CUPORT_DEVICE_FN int __finite(double x) { return isfinite(x); }
CUPORT_DEVICE_FN int __signbitf(float x) { return signbit(x); }
CUPORT_DEVICE_FN int __signbit(double x) { return signbit(x); }

#undef CUPORT_NORMS
#undef CUPORT_OTHERS
#undef CUPORT_CLASSIFY
#undef CUPORT_DECLARE_OTHERS
#undef CUPORT_MAY_BE_FAST
#undef CUPORT_LIBRARY_2
#undef CUPORT_LIBRARY_1
#undef CUPORT_BUILTIN_2
#undef CUPORT_BUILTIN_1
#undef CUPORT_DECLARE_2
#undef CUPORT_DECLARE_1
#undef CUPORT_BINARY
#undef CUPORT_UNARY
