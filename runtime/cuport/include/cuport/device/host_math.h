// The functions that CUDA adds to the host's math library, computed in extended precision.
#pragma once
#pragma clang system_header

#include "c_library.h"

#include "../erf_inverse.h"

namespace __cuport {

/// sin(pi * (x + phase)), for a phase of 0 or 1/2.
static inline long double hostSinPi(long double x, long double phase) {
  const long double turn = remainderl(remainderl(x, 2) + phase, 2);
  return sinl(M_PIl * (fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn));
}

static inline long double hostErfcx(long double x) {
  if (x < 100) return expl(x * x) * erfcl(x);
  const long double t = 1 / (2 * x * x);
  return M_2_SQRTPIl / (2 * x) * (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t))));
}

} // namespace __cuport

#define CUPORT_FLOAT_OVERLOAD(name)                                                                \
  static inline float name(float x) { return name##f(x); }
#define CUPORT_HOST(name, value)                                                                   \
  static inline double name(double argument) {                                                     \
    const long double x = argument;                                                                \
    return value;                                                                                  \
  }                                                                                                \
  static inline float name##f(float x) { return name((double)x); }

// Newer C libraries have these themselves.
#if !__GLIBC_PREREQ(2, 41)
CUPORT_HOST(sinpi, __cuport::hostSinPi(x, 0))
CUPORT_HOST(cospi, __cuport::hostSinPi(x, 0.5L))
#endif
#if !__GLIBC_PREREQ(2, 42)
CUPORT_HOST(rsqrt, 1 / sqrtl(x))
#endif
CUPORT_HOST(rcbrt, 1 / cbrtl(x))
CUPORT_HOST(erfinv, copysignl(__cuport::hostErfInverse(fabsl(x), 1 - fabsl(x)), x))
CUPORT_HOST(erfcinv, __cuport::hostErfInverse(1 - x, x))
CUPORT_HOST(erfcx, __cuport::hostErfcx(x))
CUPORT_HOST(normcdf, erfcl(-x *M_SQRT1_2l) / 2)
CUPORT_HOST(normcdfinv, -M_SQRT2l *__cuport::hostErfInverse(1 - 2 * x, 2 * x))

CUPORT_FLOAT_OVERLOAD(exp10)
CUPORT_FLOAT_OVERLOAD(sinpi)
CUPORT_FLOAT_OVERLOAD(cospi)
CUPORT_FLOAT_OVERLOAD(rsqrt)
CUPORT_FLOAT_OVERLOAD(rcbrt)
CUPORT_FLOAT_OVERLOAD(erfinv)
CUPORT_FLOAT_OVERLOAD(erfcinv)
CUPORT_FLOAT_OVERLOAD(erfcx)
CUPORT_FLOAT_OVERLOAD(normcdf)
CUPORT_FLOAT_OVERLOAD(normcdfinv)
#undef CUPORT_HOST
#undef CUPORT_FLOAT_OVERLOAD

static inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
static inline void sincospi(double x, double *sine, double *cosine) {
  *sine = sinpi(x), *cosine = cospi(x);
}
static inline void sincospif(float x, float *sine, float *cosine) {
  *sine = sinpif(x), *cosine = cospif(x);
}
static inline void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
