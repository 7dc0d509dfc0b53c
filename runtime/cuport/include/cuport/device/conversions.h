// Conversions with a chosen rounding, and views of a value's bits.
#pragma once
#pragma clang system_header

#include "rounding.h"

namespace __cuport {

template <class Real> CUPORT_DEVICE_FN Real roundToWhole(Rounding mode, Real x) {
  if (mode == Rounding::Nearest) return rint(x);
  return mode == Rounding::Up ? ceil(x) : mode == Rounding::Down ? floor(x) : x;
}

template <class Real, class Integer> CUPORT_DEVICE_FN Real fromInteger(Rounding mode, Integer x) {
  const Real nearest = (Real)x;
  if (mode == Rounding::Nearest) return nearest;
  // The first power of two beyond the type would saturate on the way back.
  constexpr Real kBeyond = Real(1ULL << (8 * sizeof(Integer) - 1)) * (Integer(-1) < 0 ? 1 : 2);
  const Integer back = (Integer)nearest;
  return stepToward(mode, nearest, nearest == kBeyond ? -1 : (x > back) - (x < back));
}

} // namespace __cuport

#define CUPORT_BETWEEN(Real, Integer, name, suffix, mode)                                          \
  CUPORT_DEVICE_FN Integer __##Real##2##name##suffix(Real x) {                                     \
    return (Integer)__cuport::roundToWhole(mode, x);                                               \
  }                                                                                                \
  CUPORT_DEVICE_FN Real __##name##2##Real##suffix(Integer x) {                                     \
    return __cuport::fromInteger<Real>(mode, x);                                                   \
  }
#define CUPORT_WITH_INTEGERS(Real, suffix, mode)                                                   \
  CUPORT_BETWEEN(Real, int, int, suffix, mode)                                                     \
  CUPORT_BETWEEN(Real, unsigned, uint, suffix, mode)                                               \
  CUPORT_BETWEEN(Real, long long, ll, suffix, mode)                                                \
  CUPORT_BETWEEN(Real, unsigned long long, ull, suffix, mode)
#define CUPORT_CONVERSIONS(suffix, mode)                                                           \
  CUPORT_WITH_INTEGERS(float, suffix, mode)                                                        \
  CUPORT_WITH_INTEGERS(double, suffix, mode)                                                       \
  CUPORT_DEVICE_FN float __double2float##suffix(double x) {                                        \
    const float nearest = (float)x;                                                                \
    if (mode == __cuport::Rounding::Nearest) return nearest;                                       \
    return __cuport::stepToward(mode, nearest, (x > nearest) - (x < nearest));                     \
  }
CUPORT_FOR_EACH_ROUNDING(CUPORT_CONVERSIONS)
#undef CUPORT_CONVERSIONS
#undef CUPORT_WITH_INTEGERS
#undef CUPORT_BETWEEN

#define CUPORT_VIEW(name, To, From)                                                                \
  CUPORT_DEVICE_FN To name(From x) { return __builtin_bit_cast(To, x); }
CUPORT_VIEW(__float_as_int, int, float)
CUPORT_VIEW(__float_as_uint, unsigned, float)
CUPORT_VIEW(__int_as_float, float, int)
CUPORT_VIEW(__uint_as_float, float, unsigned)
CUPORT_VIEW(__double_as_longlong, long long, double)
CUPORT_VIEW(__longlong_as_double, double, long long)
#undef CUPORT_VIEW

CUPORT_DEVICE_FN int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
CUPORT_DEVICE_FN int __double2loint(double x) { return (int)__double_as_longlong(x); }
CUPORT_DEVICE_FN double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}
