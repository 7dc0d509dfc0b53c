// What inline PTX calls for arithmetic that does not round to nearest. The translator drops the
// functions that no instruction needs.
#pragma once
#pragma clang system_header

#include "conversions.h"

#define CUPORT_FOR_PTX(Real, bits, name, function, parameters, ...)                                \
  extern "C" __device__ inline                                                                     \
      __attribute__((used)) Real __cuport_ptx_##name##_f##bits parameters {                        \
    return __cuport::function((__cuport::Rounding)mode, __VA_ARGS__);                              \
  }
#define CUPORT_ALL_FOR_PTX(Real, bits)                                                             \
  CUPORT_FOR_PTX(Real, bits, add, add, (int mode, Real x, Real y), x, y)                           \
  CUPORT_FOR_PTX(Real, bits, multiply, multiply, (int mode, Real x, Real y), x, y)                 \
  CUPORT_FOR_PTX(Real, bits, divide, divide, (int mode, Real x, Real y), x, y)                     \
  CUPORT_FOR_PTX(Real, bits, square_root, squareRoot, (int mode, Real x), x)                       \
  CUPORT_FOR_PTX(Real, bits, multiply_add, multiplyAdd, (int mode, Real x, Real y, Real z), x, y,  \
                 z)                                                                                \
  CUPORT_FOR_PTX(Real, bits, from_signed, fromInteger<Real>, (int mode, long long x), x)           \
  CUPORT_FOR_PTX(Real, bits, from_unsigned, fromInteger<Real>, (int mode, unsigned long long x), x)
#ifdef __CUDA_ARCH__
CUPORT_ALL_FOR_PTX(float, 32)
CUPORT_ALL_FOR_PTX(double, 64)
#endif
#undef CUPORT_ALL_FOR_PTX
#undef CUPORT_FOR_PTX
