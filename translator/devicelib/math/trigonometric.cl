// Circular functions and their inverses.

/// Takes whole quarter turns off a large, finite angle, with the bits of 2 / pi that matter to it.
cuport_outline cuport_pair cuport_reduce_large_angle(real x, EITHER(int, long) * quadrant) {
  const uword bits = as_uword(fabs(x)), one = (uword)1 << cuport_fraction_bits;
  const ulong significand = (bits & (one - 1)) | one;
  const int first =
      (int)(bits >> cuport_fraction_bits) - cuport_exponent_bias - cuport_fraction_bits + 62;
  ulong window[3];
  for (int i = 0; i < 3; ++i)
    window[i] = cuport_two_over_pi_bits[first / 64 + i] << first % 64 |
                cuport_two_over_pi_bits[first / 64 + i + 1] >> 1 >> (63 - first % 64);
  // The angle in quarter turns, modulo 4, with 126 bits after the point.
  const ulong middle = significand * window[1], low = middle + mul_hi(significand, window[2]);
  const ulong high = significand * window[0] + mul_hi(significand, window[1]) + (low < middle);
  const word nearest = (word)((high + (1UL << 61)) >> 62);
  *quadrant = x < 0 ? -nearest : nearest;

  cuport_pair rest = cuport_widen((real)((long)(high << 2) >> 44) * 0x1p-20);
  const ulong pieces[4] = {high >> 21, high, low >> 43, low >> 22};
  real weight = 0x1p-20;
  for (int i = 0; i < 4; ++i) {
    weight *= 0x1p-21;
    rest = cuport_pair_add(rest, cuport_widen((real)(int)(pieces[i] & 0x1fffff) * weight));
  }
  rest = cuport_pair_add(rest, cuport_widen((real)(int)(low & 0x3fffff) * 0x1p-126));
  rest = cuport_pair_multiply(rest, cuport_constant(cuport_half_pi));
  return cuport_pair_scale(cuport_ordered_sum(rest.high, rest.low), x < 0 ? -1 : 1);
}

/// Three parts of pi / 2 are enough below this angle.
#define cuport_large_angle EITHER(0x1p16, 0x1p30)

/// An angle as whole quarter turns and a rest within +-pi / 4.
typedef struct {
  wordN quadrant;
  realN high, low;
} cuport_angle;

/// Takes whole quarter turns off an angle that is not large.
cuport_inline cuport_angle cuport_reduce_small_angle(realN x) {
  const realN rounded = fma(x, 0.63661977236758134, cuport_rounder), n = cuport_rounder - rounded;
  const realN first = fma(n, cuport_half_pi[0], x);
  const realN high = fma(n, cuport_half_pi[2], fma(n, cuport_half_pi[1], first));
  const cuport_pair rest =
      cuport_pair_add(cuport_widen(first), cuport_exact_product(n, (realN)cuport_half_pi[1]));
  const cuport_angle angle = {as_wordN(rounded), high,
                              (rest.high - high) + fma(n, cuport_half_pi[2], rest.low)};
  return angle;
}

/// Takes whole quarter turns off any angle.
cuport_outline cuport_angle cuport_reduce_angle(realN x) {
  const cuport_angle angle = cuport_reduce_small_angle(x);
  if (!cuport_some_lane(fabs(x) >= cuport_large_angle)) return angle;
  union {
    realN whole;
    real lane[LANES];
  } input = {x}, high = {angle.high}, low = {angle.low}, quadrant = {as_realN(angle.quadrant)};
  for (int i = 0; i < LANES; ++i) {
    if (!(fabs(input.lane[i]) >= cuport_large_angle && fabs(input.lane[i]) < INFINITY)) continue;
    word turns;
    const cuport_pair<1> rest = cuport_reduce_large_angle<1>(input.lane[i], &turns);
    high.lane[i] = rest.high, low.lane[i] = rest.low, quadrant.lane[i] = as_real(turns & 3);
  }
  const cuport_angle corrected = {as_wordN(quadrant.whole), high.whole, low.whole};
  return corrected;
}

/// sin(r + quadrant * pi / 2)
cuport_inline realN cuport_sine_in(wordN quadrant, realN r) {
  const realN square = r * r;
  const realN sine = fma(r * square, cuport_polynomial(square, cuport_sine_terms), r);
  const realN cosine = fma(square, cuport_polynomial(square, cuport_cosine_terms), (realN)1);
  const uwordN sign = as_uwordN(quadrant) << EITHER(30, 62) & as_uword(-0.0);
  return as_realN(as_uwordN((quadrant & 1) != 0 ? cosine : sine) ^ sign);
}

/// The same with a few more bits.
cuport_inline cuport_pair cuport_sine_as_pair(wordN quadrant, cuport_pair r) {
  const cuport_pair square = cuport_pair_multiply(r, r);
  const realN sine =
      fma(r.high * square.high, cuport_polynomial(square.high, cuport_sine_terms), r.low);
  const realN cosine =
      fma(square.high, cuport_polynomial(square.high, cuport_cosine_terms), -0.5 * square.low);
  const wordN isOdd = (quadrant & 1) != 0;
  const cuport_pair size = cuport_ordered_sum(isOdd ? (realN)1 : r.high, isOdd ? cosine : sine);
  return cuport_pair_scale(size, (quadrant & 2) != 0 ? (realN)(-1) : (realN)1);
}

/// sin(x + quarters * pi / 2), for an x >= 0 that is not large.
cuport_inline realN cuport_small_sine(realN x, int quarters) {
  const cuport_angle angle = cuport_reduce_small_angle(x);
  return cuport_sine_in(as_wordN(as_uwordN(angle.quadrant) + quarters), angle.high);
}

/// The same for any x >= 0. Kept apart, as few programs get here.
cuport_outline realN cuport_large_sine(realN x, int quarters) {
  const cuport_angle angle = cuport_reduce_angle(x);
  return cuport_sine_in((angle.quadrant & 3) + quarters, angle.high);
}

/// The sine.
cuport_inline realN cuport_sin(realN x) {
  // The double versions of NVIDIA's driver are slower than these, and no closer to CUDA's.
  if (cuport_on_nvidia && EITHER(true, false)) return sin(x);
  realN sine = cuport_small_sine(fabs(x), 0);
  if (cuport_some_lane(fabs(x) >= cuport_large_angle)) sine = cuport_large_sine(fabs(x), 0);
  return as_realN(as_wordN(sine) ^ (as_wordN(x) & as_word(-0.0)));
}

/// The cosine.
cuport_inline realN cuport_cos(realN x) {
  if (cuport_on_nvidia && EITHER(true, false)) return cos(x);
  realN cosine = cuport_small_sine(fabs(x), 1);
  if (cuport_some_lane(fabs(x) >= cuport_large_angle)) cosine = cuport_large_sine(fabs(x), 1);
  return cosine;
}

/// The driver's sine and, in the upper half, its cosine.
cuport_inline ulongN cuport_native_sincos(floatN x) {
  floatN cosine;
  const floatN sine = sincos(x, &cosine);
  return upsample(as_uintN(cosine), as_uintN(sine));
}

/// The tangent.
realN cuport_tan(realN x) {
  if (cuport_on_nvidia) return tan(x);
  const cuport_angle angle = cuport_reduce_angle(x);
  const cuport_pair r = cuport_pair_of(angle.high, angle.low);
  const cuport_pair ratio = cuport_pair_divide(cuport_sine_as_pair(angle.quadrant, r),
                                               cuport_sine_as_pair((angle.quadrant & 3) + 1, r));
  return x == 0 ? x : cuport_narrow(ratio);
}

/// sin(pi * x + quarters * pi / 2)
cuport_inline cuport_pair cuport_sine_of_turns(realN x, int quarters) {
  x -= 2 * cuport_rint(0.5 * x);
  const realN rounded = 2 * x + cuport_rounder, rest = x - 0.5 * (rounded - cuport_rounder);
  return cuport_sine_as_pair(
      (as_wordN(rounded) & 3) + quarters,
      cuport_pair_multiply(cuport_widen(2 * rest), cuport_constant(cuport_half_pi)));
}

/// sin(pi * x)
realN cuport_sinpi(realN x) {
  const realN result = cuport_sine_of_turns(x, 0).high;
  return result == 0 ? copysign(result, x) : result;
}

/// cos(pi * x)
realN cuport_cospi(realN x) {
  const realN result = cuport_sine_of_turns(x, 1).high;
  return result == 0 ? (realN)0 : result;
}

/// quarters * pi / 2 + factor * (head + tail), where the products are exact.
cuport_inline realN cuport_turn(realN quarters, realN factor, realN head, realN tail) {
  const cuport_pair sum = cuport_ordered_sum(quarters * cuport_half_pi[0], factor * head);
  return sum.high + fma(factor, tail, fma(quarters, cuport_half_pi[1], sum.low));
}

/// asin(|x|) = result + tail for |x| <= 1/2; beyond, that is half of acos(|x|).
cuport_inline realN cuport_arc_parts(realN x, realN *tail) {
  const wordN isSmall = fabs(x) <= 0.5;
  const realN square = isSmall ? x * x : fma(fabs(x), -0.5, 0.5);
  const realN head = isSmall ? fabs(x) : cuport_root(square);
  *tail = head * square * cuport_polynomial(square, cuport_asin_terms);
  return head;
}

/// The inverse sine.
cuport_inline realN cuport_asin(realN x) {
  if (cuport_on_nvidia) return asin(x);
  realN tail;
  const realN head = cuport_arc_parts(x, &tail);
  return copysign(fabs(x) <= 0.5 ? head + tail : cuport_turn((realN)1, (realN)(-2), head, tail), x);
}

/// The inverse cosine.
cuport_inline realN cuport_acos(realN x) {
  if (cuport_on_nvidia) return acos(x);
  realN tail;
  const realN head = cuport_arc_parts(x, &tail), sign = copysign((realN)1, x);
  const wordN isSmall = fabs(x) <= 0.5;
  return cuport_turn(isSmall ? (realN)1 : 1 - sign, isSmall ? -sign : 2 * sign, head, tail);
}

/// quarters * pi / 2 + sign * atan(ratio), for a ratio within [0, 1].
cuport_inline realN cuport_arc_of_ratio(realN quarters, realN sign, realN ratio) {
  const realN square = ratio * ratio;
  return cuport_turn(quarters, sign, ratio,
                     ratio * square * cuport_polynomial(square, cuport_atan_terms));
}

/// The inverse tangent.
cuport_inline realN cuport_atan(realN x) {
  // The float version of NVIDIA's driver divides exactly twice, and is not CUDA's.
  if (cuport_on_nvidia && EITHER(false, true)) return atan(x);
  const wordN isSteep = fabs(x) > 1;
  const realN quarters = isSteep ? (realN)1 : (realN)0;
  const realN ratio = fabs(isSteep ? cuport_rough_inverse(x) : x);
  return copysign(cuport_arc_of_ratio(quarters, 1 - 2 * quarters, ratio), x);
}

/// The angle of the point (x, y).
cuport_inline realN cuport_atan2(realN y, realN x) {
  if (cuport_on_nvidia && EITHER(false, true)) return atan2(y, x);
  const wordN isSteep = fabs(y) > fabs(x);
  const realN side = copysign((realN)1, x);
  const realN quotient = fabs(cuport_divide(isSteep ? x : y, isSteep ? y : x));
  const realN ratio = fabs(x) == fabs(y) ? (x == 0 ? (realN)0 : (realN)1) : quotient;
  return copysign(cuport_arc_of_ratio(isSteep ? (realN)1 : 1 - side, isSteep ? -side : side, ratio),
                  y);
}
