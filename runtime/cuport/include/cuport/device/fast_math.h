// The faster and less accurate functions, which --use_fast_math puts in the others' place.
#pragma once
#pragma clang system_header

#include "common.h"

#define CUPORT_FAST(name)                                                                          \
  CUPORT_HELPER float __cuport_fast_##name##_f32(float);                                           \
  CUPORT_DEVICE_FN float __##name##f(float x) { return __cuport_fast_##name##_f32(x); }
CUPORT_FAST(exp)
CUPORT_FAST(exp10)
CUPORT_FAST(log)
CUPORT_FAST(log2)
CUPORT_FAST(log10)
CUPORT_FAST(sin)
CUPORT_FAST(cos)
CUPORT_FAST(tan)
CUPORT_FAST(tanh)
#undef CUPORT_FAST

CUPORT_HELPER float __cuport_fast_pow_f32(float, float);
CUPORT_HELPER float __cuport_fast_divide_f32(float, float);
CUPORT_HELPER float __cuport_rounded_rsqrt_f32(float);

CUPORT_DEVICE_FN float __powf(float x, float y) { return __cuport_fast_pow_f32(x, y); }
CUPORT_DEVICE_FN float __fdividef(float x, float y) { return __cuport_fast_divide_f32(x, y); }
CUPORT_DEVICE_FN float __frsqrt_rn(float x) { return __cuport_rounded_rsqrt_f32(x); }
CUPORT_DEVICE_FN void __sincosf(float x, float *sine, float *cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
CUPORT_DEVICE_FN float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
