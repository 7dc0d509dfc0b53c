// The operations whose result is exact or correctly rounded.

/// OpenCL's own.
realN cuport_fma(realN x, realN y, realN z) { return fma(x, y, z); }

/// OpenCL's own.
realN cuport_sqrt(realN x) { return sqrt(x); }

/// OpenCL's own.
realN cuport_fmin(realN x, realN y) { return fmin(x, y); }

/// OpenCL's own.
realN cuport_fmax(realN x, realN y) { return fmax(x, y); }

/// OpenCL's own.
realN cuport_fabs(realN x) { return fabs(x); }

/// OpenCL's own.
realN cuport_copysign(realN x, realN y) { return copysign(x, y); }

/// Picks Clang's single instruction. PoCL 3.1's library takes a dozen, and casts to int on the way,
/// so that a large constant makes the caller undefined.
#if defined(__SSE4_1__) && __clang_major__ >= 14
#define cuport_rounding(builtin, portable) __builtin_elementwise_##builtin
#else
#define cuport_rounding(builtin, portable) portable
#endif

/// Rounds down.
cuport_inline realN cuport_floor(realN x) { return cuport_rounding(floor, floor)(x); }

/// Rounds up.
cuport_inline realN cuport_ceil(realN x) { return cuport_rounding(ceil, ceil)(x); }

/// Rounds toward zero.
cuport_inline realN cuport_trunc(realN x) { return cuport_rounding(trunc, trunc)(x); }

/// Rounds to nearest, ties to even.
cuport_inline realN cuport_rint(realN x) { return cuport_rounding(roundeven, rint)(x); }

/// Rounds to nearest, ties away from zero.
cuport_inline realN cuport_round(realN x) {
  return cuport_trunc(x + copysign((realN)EITHER(0x1.fffffep-2, 0x1.fffffffffffffp-2), x));
}

/// OpenCL's own.
realN cuport_nextafter(realN x, realN toward) { return nextafter(x, toward); }

/// The exponent of x, which is positive and finite.
cuport_inline wordN cuport_exponent(realN x) {
  const wordN isDenormal = x < cuport_smallest_normal;
  const wordN field = as_wordN(isDenormal ? x * 0x1p64 : x) >> cuport_fraction_bits;
  return (isDenormal ? field - 64 : field) - cuport_exponent_bias;
}

/// The exponent of x, and INT_MIN for zero and NaN.
intN cuport_ilogb(realN x) {
  const wordN exponent = fabs(x) == INFINITY ? (wordN)INT_MAX : cuport_exponent(fabs(x));
  return convert_intN(fabs(x) > 0 ? exponent : (wordN)INT_MIN);
}

/// The exponent of x as a floating-point number.
realN cuport_logb(realN x) {
  const realN exponent = convert_realN(cuport_exponent(fabs(x)));
  return x == 0 ? (realN)(-INFINITY) : fabs(x) < INFINITY ? exponent : fabs(x);
}

/// x * 2^n. Only the last step can round.
realN cuport_ldexp(realN x, intN n) {
  const word limit = 3 * (cuport_exponent_bias - 1);
  const wordN isOrdinary = fabs(x) > 0 && fabs(x) < INFINITY;
  const wordN exponent = isOrdinary ? cuport_exponent(fabs(x)) : (wordN)0;
  const wordN total = clamp(convert_wordN(n), (wordN)-limit, (wordN)limit) + exponent;
  const word reach = 2 * (cuport_exponent_bias - 1);
  return cuport_scale(cuport_scale(x, -exponent), clamp(total, (wordN)-reach, (wordN)reach));
}

/// rest modulo divisor, both positive, where the quotient is a whole number with bits to spare.
cuport_inline realN cuport_short_modulo(realN rest, realN divisor) {
  rest = fma(-cuport_trunc(cuport_divide(rest, divisor)), divisor, rest);
  return rest < 0 ? rest + divisor : rest;
}

/// The same for any sizes, in steps. PoCL's own version never ends on some of them.
cuport_outline realN cuport_long_modulo(realN dividend, realN divisor) {
  const wordN isDefined = dividend < INFINITY && divisor > 0;
  realN rest = isDefined ? dividend : (realN)NAN;
  while (cuport_some_lane(rest >= divisor)) {
    const wordN excess =
        cuport_exponent(rest) - cuport_exponent(divisor) - (cuport_fraction_bits - 1);
    const realN multiple = cuport_ldexp(divisor, convert_intN(max(excess, (wordN)0)));
    rest = rest >= divisor ? cuport_short_modulo(rest, multiple) : rest;
  }
  return rest;
}

/// The remainder with the sign of x.
cuport_inline realN cuport_fmod(realN x, realN y) {
  if (cuport_on_nvidia) return fmod(x, y);
  const realN dividend = fabs(x), divisor = fabs(y);
  if (cuport_some_lane(!(cuport_divide(dividend, divisor) < EITHER(0x1p23, 0x1p52) && divisor < INFINITY)))
    return copysign(cuport_long_modulo(dividend, divisor), x);
  return copysign(cuport_short_modulo(dividend, divisor), x);
}

/// The remainder nearest to zero; a tie makes the quotient even.
realN cuport_remainder(realN x, realN y) {
  if (cuport_on_nvidia) return remainder(x, y);
  const realN divisor = fabs(y), rest = cuport_fmod(fabs(x), 2 * divisor), less = rest - divisor;
  const realN beyondHalf = 2 * less >= divisor ? less - divisor : less;
  return copysign((realN)1, x) * (2 * rest > divisor ? beyondHalf : rest);
}

/// The sign and last three bits of the quotient that `remainder` rounds to.
int cuport_remquo_quotient(real x, real y) {
  if (!(fabs(x) < INFINITY && fabs(y) > 0)) return 0;
  real rest = cuport_fmod(fabs(x), 8 * fabs(y));
  int quotient = 0;
  for (int bit = 4; bit > 0; bit /= 2) {
    if (rest < bit * fabs(y)) continue;
    rest -= bit * fabs(y);
    quotient += bit;
  }
  if (2 * rest > fabs(y) || (2 * rest == fabs(y) && quotient % 2 != 0))
    quotient = (quotient + 1) % 8;
  return (x < 0) != (y < 0) ? -quotient : quotient;
}
