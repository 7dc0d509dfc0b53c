/* Complex numbers for C, C++ and device code. */
#pragma once
#define CU_COMPLEX_H_

#include "vector_types.h"

#include <math.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define CUPORT_COMPLEX_FN __host__ __device__ static __inline__
#define CUPORT_COMPLEX(Complex, Real, f)                                                           \
  CUPORT_COMPLEX_FN Complex make_##Complex(Real real, Real imaginary) {                            \
    const Complex z = {real, imaginary};                                                           \
    return z;                                                                                      \
  }                                                                                                \
  CUPORT_COMPLEX_FN Real cuCreal##f(Complex z) { return z.x; }                                     \
  CUPORT_COMPLEX_FN Real cuCimag##f(Complex z) { return z.y; }                                     \
  CUPORT_COMPLEX_FN Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); }             \
  CUPORT_COMPLEX_FN Complex cuCadd##f(Complex a, Complex b) {                                      \
    return make_##Complex(a.x + b.x, a.y + b.y);                                                   \
  }                                                                                                \
  CUPORT_COMPLEX_FN Complex cuCsub##f(Complex a, Complex b) {                                      \
    return make_##Complex(a.x - b.x, a.y - b.y);                                                   \
  }                                                                                                \
  CUPORT_COMPLEX_FN Complex cuCmul##f(Complex a, Complex b) {                                      \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                           \
  }                                                                                                \
  CUPORT_COMPLEX_FN Complex cuCfma##f(Complex a, Complex b, Complex c) {                           \
    return make_##Complex((a.x * b.x + c.x) - a.y * b.y, b.x * a.y + (a.x * b.y + c.y));           \
  }                                                                                                \
  /* Both scale first, so that squares do not overflow. */                                         \
  CUPORT_COMPLEX_FN Complex cuCdiv##f(Complex a, Complex b) {                                      \
    const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                          \
    const Complex p = {a.x * scale, a.y * scale}, q = {b.x * scale, b.y * scale};                  \
    const Real inverse = 1 / (q.x * q.x + q.y * q.y);                                              \
    return make_##Complex((p.x * q.x + p.y * q.y) * inverse, (p.y * q.x - p.x * q.y) * inverse);   \
  }                                                                                                \
  CUPORT_COMPLEX_FN Real cuCabs##f(Complex z) {                                                    \
    const Real x = fabs##f(z.x), y = fabs##f(z.y), large = x > y ? x : y, small = x > y ? y : x;   \
    const Real ratio = small / large;                                                              \
    return ratio <= 1 ? large * sqrt##f(1 + ratio * ratio) : large + small;                        \
  }
CUPORT_COMPLEX(cuFloatComplex, float, f)
CUPORT_COMPLEX(cuDoubleComplex, double, )

CUPORT_COMPLEX_FN cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}
CUPORT_COMPLEX_FN cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_cuDoubleComplex(z.x, z.y);
}
CUPORT_COMPLEX_FN cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_cuFloatComplex((float)z.x, (float)z.y);
}
#undef CUPORT_COMPLEX
#undef CUPORT_COMPLEX_FN
