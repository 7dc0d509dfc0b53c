// The inverse of the error function on the host, for any C++ compiler.
#pragma once
#pragma GCC system_header

#include <math.h>

namespace __cuport {

/// Solves erfc(x) = y, or erf(x) = 1 - y where that is better conditioned.
static inline long double hostErfInverse(long double erfValue, long double erfcValue) {
  if (erfValue < 0) return -hostErfInverse(-erfValue, 2 - erfcValue);
  if (!(erfcValue > 0)) return erfcValue == 0 ? INFINITY : NAN;
  const bool isTail = erfcValue < 0.5L;
  long double x = isTail ? sqrtl(-logl(erfcValue)) : erfValue;
  for (int step = 0; step < 8; ++step) {
    const long double slope = M_2_SQRTPIl * expl(-x * x);
    x += (isTail ? logl(erfcl(x) / erfcValue) * erfcl(x) : erfValue - erfl(x)) / slope;
  }
  return x;
}

} // namespace __cuport
