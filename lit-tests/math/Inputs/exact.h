// Reference values: MPFR's numbers with operators, and the functions that MPFR lacks.
#pragma once

#include <cmath>
#include <mpfr.h>

namespace exact {

/// Rounding twice in one direction equals rounding once, so the directed modes are exact too.
inline mpfr_rnd_t mode = MPFR_RNDN;

class Exact {
public:
  Exact(double value = 0) { mpfr_init2(number, 128), mpfr_set_d(number, value, mode); }
  Exact(const Exact &other) : Exact() { *this = other; }
  ~Exact() { mpfr_clear(number); }
  Exact &operator=(const Exact &other) { return mpfr_set(number, other.number, mode), *this; }
  double toDouble() const { return mpfr_get_d(number, mode); }
  float toFloat() const { return mpfr_get_flt(number, mode); }

  mpfr_t number;
};

template <class Function, class... Operands> Exact compute(Function function, Operands... operands) {
  Exact result;
  function(result.number, operands..., mode);
  return result;
}

#define UNARY(name)                                                                                \
  inline Exact name(const Exact &x) { return compute(mpfr_##name, x.number); }
#define BINARY(name, mpfrName)                                                                     \
  inline Exact name(const Exact &x, const Exact &y) {                                              \
    return compute(mpfr_##mpfrName, x.number, y.number);                                           \
  }
UNARY(sqrt) UNARY(cbrt) UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2)
UNARY(log10) UNARY(log1p) UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinpi) UNARY(cospi) UNARY(asin)
UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(erf) UNARY(erfc) UNARY(gamma) UNARY(j0) UNARY(j1) UNARY(y0) UNARY(y1) UNARY(rint_floor)
UNARY(rint_ceil) UNARY(rint_trunc) UNARY(rint_round) UNARY(rint_roundeven)
BINARY(operator+, add) BINARY(operator-, sub) BINARY(operator*, mul) BINARY(operator/, div)
BINARY(pow, pow) BINARY(hypot, hypot) BINARY(atan2, atan2) BINARY(fmod, fmod)
BINARY(remainder, remainder) BINARY(dim, dim)

inline Exact operator-(const Exact &x) { return compute(mpfr_neg, x.number); }
inline Exact jn(long order, const Exact &x) { return compute(mpfr_jn, order, x.number); }
inline Exact yn(long order, const Exact &x) { return compute(mpfr_yn, order, x.number); }
inline Exact ldexp(const Exact &x, long n) { return compute(mpfr_mul_2si, x.number, n); }
inline Exact logb(const Exact &x) { return std::logb(x.toDouble()); }
inline Exact pi() { return compute(mpfr_const_pi); }

/// Keeps every bit, as a far smaller addend still breaks a tie.
inline Exact fma(const Exact &x, const Exact &y, const Exact &z) {
  Exact result;
  mpfr_set_prec(result.number, 4400);
  mpfr_fma(result.number, x.number, y.number, z.number, mode);
  return result;
}

inline Exact lgamma(const Exact &x) {
  int sign;
  return compute(mpfr_lgamma, &sign, x.number);
}

inline Exact erfcx(const Exact &x) {
  if (!(x.toDouble() > 1000)) return exp(x * x) * erfc(x);
  const Exact t = 1 / (2 * x * x);
  return (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t)))) / (x * sqrt(pi()));
}

/// Where erf is `value` and erfc is `complement`: Newton's method, with one last step in MPFR.
inline Exact inverseErf(const Exact &value, const Exact &complement) {
  const long double v = value.toDouble(), c = complement.toDouble();
  if (v < 0) return -inverseErf(-value, 2 - complement);
  if (v == 0) return value;
  if (!(c > 0)) return c == 0 ? INFINITY : NAN;
  long double x = c < 0.5 ? sqrtl(-logl(c)) : v;
  for (int step = 0; step < 8; ++step)
    x += (c < 0.5 ? logl(erfcl(x) / c) * erfcl(x) : v - erfl(x)) * expl(x * x) / M_2_SQRTPIl;
  const Exact near = static_cast<double>(x);
  return near + (c < 0.5 ? erfc(near) - complement : value - erf(near)) * exp(near * near) * sqrt(pi()) / 2;
}

inline Exact besselI(int order, const Exact &x) {
  const double size = std::fabs(x.toDouble());
  if (!(size < 800)) return order == 0 ? size * INFINITY : x * INFINITY;
  const Exact factor = x * x / 4;
  Exact term = order == 0 ? 1 : x / 2, sum = term;
  for (int k = 1; k < 20 + size; ++k) term = term * factor / (k * (k + order)), sum = sum + term;
  return sum;
}

} // namespace exact
