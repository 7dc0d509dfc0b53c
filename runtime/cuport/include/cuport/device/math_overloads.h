// The math API on integer and mixed arguments, which are taken as double, and in namespace std.
#pragma once
#pragma clang system_header

#include "math_functions.h"

#define CUPORT_IF(condition, Result) typename __cuport::EnableIf<(condition), Result>::Type
#define CUPORT_IN_STD(name)                                                                        \
  namespace std {                                                                                  \
  using ::name;                                                                                    \
  }
#define CUPORT_BOTH_IN_STD(name) CUPORT_IN_STD(name) CUPORT_IN_STD(name##f)
#define CUPORT_ON_INTEGER(Result, name)                                                            \
  template <class Integer>                                                                         \
  CUPORT_DEVICE_FN CUPORT_IF(__is_integral(Integer), Result) name(Integer x) {                     \
    return name((double)x);                                                                        \
  }
#define CUPORT_UNARY(Result, name) CUPORT_ON_INTEGER(Result, name) CUPORT_BOTH_IN_STD(name)
#define CUPORT_CLASSIFY(name) CUPORT_ON_INTEGER(bool, name) CUPORT_IN_STD(name)
#define CUPORT_BINARY(name)                                                                        \
  template <class Left, class Right>                                                               \
  CUPORT_DEVICE_FN CUPORT_IF(__is_arithmetic(Left) && __is_arithmetic(Right), double)              \
      name(Left x, Right y) {                                                                      \
    return name((double)x, (double)y);                                                             \
  }                                                                                                \
  CUPORT_BOTH_IN_STD(name)
#define CUPORT_WITH_EXTRA(name, Extra)                                                             \
  template <class Integer>                                                                         \
  CUPORT_DEVICE_FN CUPORT_IF(__is_integral(Integer), double) name(Integer x, Extra extra) {        \
    return name((double)x, extra);                                                                 \
  }                                                                                                \
  CUPORT_BOTH_IN_STD(name)

CUPORT_UNARY(double, acos)
CUPORT_UNARY(double, acosh)
CUPORT_UNARY(double, asin)
CUPORT_UNARY(double, asinh)
CUPORT_UNARY(double, atan)
CUPORT_UNARY(double, atanh)
CUPORT_UNARY(double, cbrt)
CUPORT_UNARY(double, ceil)
CUPORT_UNARY(double, cos)
CUPORT_UNARY(double, cosh)
CUPORT_UNARY(double, erf)
CUPORT_UNARY(double, erfc)
CUPORT_UNARY(double, exp)
CUPORT_UNARY(double, exp2)
CUPORT_UNARY(double, expm1)
CUPORT_UNARY(double, fabs)
CUPORT_UNARY(double, floor)
CUPORT_UNARY(double, lgamma)
CUPORT_UNARY(double, log)
CUPORT_UNARY(double, log10)
CUPORT_UNARY(double, log1p)
CUPORT_UNARY(double, log2)
CUPORT_UNARY(double, logb)
CUPORT_UNARY(double, nearbyint)
CUPORT_UNARY(double, rint)
CUPORT_UNARY(double, round)
CUPORT_UNARY(double, sin)
CUPORT_UNARY(double, sinh)
CUPORT_UNARY(double, sqrt)
CUPORT_UNARY(double, tan)
CUPORT_UNARY(double, tanh)
CUPORT_UNARY(double, tgamma)
CUPORT_UNARY(double, trunc)
CUPORT_UNARY(int, ilogb)
CUPORT_UNARY(long, lrint)
CUPORT_UNARY(long, lround)
CUPORT_UNARY(long long, llrint)
CUPORT_UNARY(long long, llround)
CUPORT_ON_INTEGER(double, exp10)
CUPORT_ON_INTEGER(double, j0)
CUPORT_ON_INTEGER(double, j1)
CUPORT_ON_INTEGER(double, y0)
CUPORT_ON_INTEGER(double, y1)
CUPORT_ON_INTEGER(double, rsqrt)
CUPORT_CLASSIFY(isfinite)
CUPORT_CLASSIFY(isinf)
CUPORT_CLASSIFY(isnan)
CUPORT_CLASSIFY(isnormal)
CUPORT_CLASSIFY(signbit)
CUPORT_BINARY(atan2)
CUPORT_BINARY(copysign)
CUPORT_BINARY(fdim)
CUPORT_BINARY(fmax)
CUPORT_BINARY(fmin)
CUPORT_BINARY(fmod)
CUPORT_BINARY(hypot)
CUPORT_BINARY(nextafter)
CUPORT_BINARY(pow)
CUPORT_BINARY(remainder)
CUPORT_WITH_EXTRA(frexp, int *)
CUPORT_WITH_EXTRA(ldexp, int)
CUPORT_WITH_EXTRA(scalbn, int)
CUPORT_WITH_EXTRA(scalbln, long)

template <class First, class Second, class Third>
CUPORT_DEVICE_FN
CUPORT_IF(__is_arithmetic(First) && __is_arithmetic(Second) && __is_arithmetic(Third), double)
    fma(First x, Second y, Third z) {
  return fma((double)x, (double)y, (double)z);
}

template <class Left, class Right>
CUPORT_DEVICE_FN CUPORT_IF(__is_arithmetic(Left) && __is_arithmetic(Right), double)
    remquo(Left x, Right y, int *quotient) {
  return remquo((double)x, (double)y, quotient);
}

CUPORT_BOTH_IN_STD(fma)
CUPORT_BOTH_IN_STD(remquo)
CUPORT_BOTH_IN_STD(modf)
CUPORT_BOTH_IN_STD(nan)
CUPORT_IN_STD(abs)
CUPORT_IN_STD(labs)
CUPORT_IN_STD(llabs)

#undef CUPORT_WITH_EXTRA
#undef CUPORT_BINARY
#undef CUPORT_CLASSIFY
#undef CUPORT_UNARY
#undef CUPORT_ON_INTEGER
#undef CUPORT_BOTH_IN_STD
#undef CUPORT_IN_STD
#undef CUPORT_IF
