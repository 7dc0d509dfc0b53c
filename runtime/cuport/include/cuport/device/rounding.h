// Arithmetic with a chosen rounding. OpenCL only rounds to nearest, so each operation finds on
// which side of that result the exact one lies, and steps there if the mode asks for it.
#pragma once
#pragma clang system_header

#include "math_functions.h"

// CUDA promises that these are never fused with their neighbours.
#pragma clang fp contract(off)

CUPORT_HELPER float __cuport_directed_f32(int operation, int mode, float x, float y, float z);
CUPORT_HELPER double __cuport_directed_f64(int operation, int mode, double x, double y, double z);

namespace __cuport {

/// NVIDIA GPUs have an instruction for each of these. The device library knows their numbers.
enum Directed { kAdd, kMultiply, kDivide, kSquareRoot, kMultiplyAdd };
CUPORT_DEVICE_FN bool roundsNatively(Rounding mode) {
  return mode != Rounding::Nearest && __cuport_nvidia_capability();
}
CUPORT_DEVICE_FN float directed(Directed what, Rounding mode, float x, float y = 0, float z = 0) {
  return __cuport_directed_f32(what, (int)mode, x, y, z);
}
CUPORT_DEVICE_FN double directed(Directed what, Rounding mode, double x, double y = 0,
                                 double z = 0) {
  return __cuport_directed_f64(what, (int)mode, x, y, z);
}

/// `error` has the sign of the exact result minus `nearest`; NaN counts as zero.
template <class Real, class Error>
CUPORT_DEVICE_FN Real stepToward(Rounding mode, Real nearest, Error error) {
  const bool up = mode == Rounding::Up || (mode == Rounding::TowardZero && nearest < 0);
  const bool down = mode == Rounding::Down || (mode == Rounding::TowardZero && nearest > 0);
  const Real infinity = __builtin_inff();
  return (up && error > 0) || (down && error < 0) ? nextafter(nearest, up ? infinity : -infinity)
                                                  : nearest;
}

/// Returns x + y, and leaves its rounding error in `y`.
template <class Real> CUPORT_DEVICE_FN Real splitSum(Real x, Real &y) {
  const Real sum = x + y;
  y = fabs(x) > fabs(y) ? y - (sum - x) : x - (sum - y);
  return sum;
}

template <class Real> CUPORT_DEVICE_FN Real add(Rounding mode, Real x, Real y) {
  if (roundsNatively(mode)) return directed(kAdd, mode, x, y);
  if (mode == Rounding::Nearest) return x + y;
  // Only when rounding down is an exact zero negative.
  const Real nearest = mode == Rounding::Down && x == -y && signbit(x) != signbit(y) && isfinite(x)
                           ? -Real(0)
                           : x + y;
  splitSum(x, y);
  return stepToward(mode, nearest, y);
}

// Operands are scaled to about one below, as the error of a tiny result would underflow.

template <class Real> CUPORT_DEVICE_FN Real multiply(Rounding mode, Real x, Real y) {
  if (roundsNatively(mode)) return directed(kMultiply, mode, x, y);
  const Real nearest = x * y;
  if (mode == Rounding::Nearest) return nearest;
  int xScale, yScale;
  x = frexp(x, &xScale), y = frexp(y, &yScale);
  return stepToward(mode, nearest, fma(x, y, -ldexp(nearest, -xScale - yScale)));
}

template <class Real> CUPORT_DEVICE_FN Real divide(Rounding mode, Real x, Real y) {
  if (roundsNatively(mode)) return directed(kDivide, mode, x, y);
  const Real nearest = x / y;
  if (mode == Rounding::Nearest) return nearest;
  int xScale, yScale;
  x = frexp(x, &xScale), y = frexp(y, &yScale);
  return stepToward(mode, nearest, fma(-ldexp(nearest, yScale - xScale), y, x) * y);
}

// Written under the pragma above, which also keeps -prec-sqrt=false away.
CUPORT_DEVICE_FN float nearestRoot(float x) { return __builtin_sqrtf(x); }
CUPORT_DEVICE_FN double nearestRoot(double x) { return __builtin_sqrt(x); }

template <class Real> CUPORT_DEVICE_FN Real squareRoot(Rounding mode, Real x) {
  if (roundsNatively(mode)) return directed(kSquareRoot, mode, x);
  const Real nearest = nearestRoot(x);
  if (mode == Rounding::Nearest) return nearest;
  int scale;
  const Real root = frexp(nearest, &scale);
  return stepToward(mode, nearest, fma(-root, root, ldexp(x, -2 * scale)));
}

template <class Real> CUPORT_DEVICE_FN Real multiplyAdd(Rounding mode, Real x, Real y, Real z) {
  if (roundsNatively(mode)) return directed(kMultiplyAdd, mode, x, y, z);
  if (mode == Rounding::Nearest) return fma(x, y, z);
  if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y)) return add(mode, x * y, z);
  if (!isfinite(z)) return z;
  const Real nearest = fma(x, y, z);
  if (isinf(nearest)) return stepToward(mode, nearest, -nearest);

  constexpr int kFar = sizeof(Real) == 4 ? 60 : 120;
  int xScale, yScale, zScale;
  x = frexp(x, &xScale), y = frexp(y, &yScale), z = frexp(z, &zScale);
  const int scale = xScale + yScale;
  if (z != 0 && zScale - scale > kFar) return stepToward(mode, nearest, x * y);
  // An addend far below the product counts only by its sign.
  z = ldexp(z, zScale - scale < -kFar ? -kFar : zScale - scale);

  // The exact error, as four terms that do not overlap: the largest nonzero one has its sign.
  Real first = fma(x, y, -(x * y)), second = x * y;
  Real third = splitSum(splitSum(z, first), second);
  const Real fourth = splitSum(splitSum(splitSum(-ldexp(nearest, -scale), first), second), third);
  const Real error = fourth != 0 ? fourth : third != 0 ? third : second != 0 ? second : first;
  if (mode == Rounding::Down && nearest == 0 && error == 0) return -Real(0);
  return stepToward(mode, nearest, error);
}

} // namespace __cuport

#define CUPORT_OPERATIONS(Real, prefix, fused, suffix, mode)                                       \
  CUPORT_DEVICE_FN Real prefix##add##suffix(Real x, Real y) { return __cuport::add(mode, x, y); }  \
  CUPORT_DEVICE_FN Real prefix##sub##suffix(Real x, Real y) { return __cuport::add(mode, x, -y); } \
  CUPORT_DEVICE_FN Real prefix##mul##suffix(Real x, Real y) {                                      \
    return __cuport::multiply(mode, x, y);                                                         \
  }                                                                                                \
  CUPORT_DEVICE_FN Real prefix##div##suffix(Real x, Real y) {                                      \
    return __cuport::divide(mode, x, y);                                                           \
  }                                                                                                \
  CUPORT_DEVICE_FN Real prefix##rcp##suffix(Real x) { return __cuport::divide(mode, Real(1), x); } \
  CUPORT_DEVICE_FN Real prefix##sqrt##suffix(Real x) { return __cuport::squareRoot(mode, x); }     \
  CUPORT_DEVICE_FN Real fused##suffix(Real x, Real y, Real z) {                                    \
    return __cuport::multiplyAdd(mode, x, y, z);                                                   \
  }
#define CUPORT_BOTH_PRECISIONS(suffix, mode)                                                       \
  CUPORT_OPERATIONS(float, __f, __fmaf, suffix, mode)                                              \
  CUPORT_OPERATIONS(double, __d, __fma, suffix, mode)                                              \
  CUPORT_DEVICE_FN float __fmaf_ieee##suffix(float x, float y, float z) {                          \
    return __fmaf##suffix(x, y, z);                                                                \
  }
CUPORT_FOR_EACH_ROUNDING(CUPORT_BOTH_PRECISIONS)
#undef CUPORT_BOTH_PRECISIONS
#undef CUPORT_OPERATIONS

#pragma STDC FP_CONTRACT DEFAULT
