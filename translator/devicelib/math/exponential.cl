// Exponentials, logarithms, powers and hyperbolic functions.

/// Beyond this, e^x overflows or vanishes whatever moderate factor comes with it.
#define cuport_exp_limit EITHER(160.0, 1400.0)

/// e^r * 2^n, for |r| <= log(2) / 2 and the n that `rounded` holds above the rounder.
cuport_inline realN cuport_exp_reduced(realN r, realN rounded) {
  realN power = fma(fma(cuport_polynomial(r, cuport_exp_terms), r, (realN)1), r, (realN)1);
  // Intel's CPUs take a hundred times as long over a product that underflows.
#if defined(__x86_64__) && !defined(__SSE4A__)
  power = rounded < cuport_rounder - EITHER(151, 1076) ? (realN)0 : power;
#endif
#if defined(__AVX512F__) && LANES == 16 && EITHER(1, 0)
  return __builtin_ia32_scalefps512_mask(power, rounded - cuport_rounder, power, -1, 4);
#else
  return cuport_scale(power, as_wordN(rounded) - as_word(cuport_rounder));
#endif
}

/// e^x
cuport_inline realN cuport_exp(realN x) {
  if (cuport_on_nvidia) return exp(x);
  x = cuport_limit(x, cuport_exp_limit);
  const realN rounded = fma(x, cuport_log2_e[0], cuport_rounder), n = rounded - cuport_rounder;
  return cuport_exp_reduced(fma(n, -cuport_ln2[1], fma(n, -cuport_ln2[0], x)), rounded);
}

/// 2^x
cuport_inline realN cuport_exp2(realN x) {
  if (cuport_on_nvidia) return exp2(x);
  x = cuport_limit(x, cuport_exp_limit);
  const realN rounded = x + cuport_rounder, fraction = x - (rounded - cuport_rounder);
  return cuport_exp_reduced(fma(fraction, cuport_ln2[0], fraction * cuport_ln2[1]), rounded);
}

/// Splits e^x into a pair near 1, good to a fraction of an ULP, and a power of two.
cuport_inline cuport_pair cuport_exp_parts(cuport_pair x, wordN *exponent) {
  const realN high = cuport_limit(x.high, cuport_exp_limit),
              low = high == x.high ? x.low : (realN)0;
  const realN rounded = fma(high, cuport_log2_e[0], cuport_rounder), n = rounded - cuport_rounder;
  *exponent = as_wordN(rounded) - as_word(cuport_rounder);
  const cuport_pair r =
      cuport_ordered_sum(fma(n, -cuport_ln2[0], high), fma(n, -cuport_ln2[1], low));
  const cuport_pair head = cuport_ordered_sum((realN)1, r.high);
  const realN curve = cuport_polynomial(r.high, cuport_exp_terms);
  return cuport_ordered_sum(head.high,
                            fma(r.high * r.high, curve, fma(r.low, head.high, head.low)));
}

/// e^x, which is exact wherever the result can be.
cuport_inline realN cuport_exp_of_pair(cuport_pair x) {
  wordN exponent;
  const realN power = cuport_exp_parts(x, &exponent).high;
  return cuport_scale(power, exponent);
}

/// 10^x
realN cuport_exp10(realN x) {
  if (cuport_on_nvidia) return exp10(x);
  return cuport_exp_of_pair(cuport_pair_multiply(cuport_widen(x), cuport_constant(cuport_ln10)));
}

/// e^x - 1
realN cuport_expm1(realN x) {
  if (cuport_on_nvidia) return expm1(x);
  wordN exponent;
  const cuport_pair power = cuport_exp_parts(cuport_widen(x < -40 ? (realN)(-40) : x), &exponent);
  const realN one = cuport_power_of_two(-min(exponent, (wordN)100));
  const realN result = cuport_scale(cuport_pair_add(power, cuport_widen(-one)).high, exponent);
  return fabs(x) < cuport_negligible ? copysign(fma(x * x, fma(x, 1.0 / 6, 0.5), x), x) : result;
}

/// (e^x + sign * e^-x) / 2, for x >= 0.
cuport_inline realN cuport_exp_mean(realN x, real sign) {
  wordN exponent;
  const cuport_pair rising = cuport_exp_parts(cuport_widen(x), &exponent);
  const realN weight = sign * cuport_power_of_two(-2 * min(exponent, (wordN)40));
  const cuport_pair falling = cuport_pair_divide(cuport_widen(weight), rising);
  return cuport_scale(cuport_pair_add(rising, falling).high, exponent - 1);
}

/// The hyperbolic sine.
realN cuport_sinh(realN x) {
  if (cuport_on_nvidia) return sinh(x);
  return fabs(x) < cuport_negligible ? x : copysign(cuport_exp_mean(fabs(x), -1), x);
}

/// The hyperbolic cosine.
realN cuport_cosh(realN x) {
  if (cuport_on_nvidia) return cosh(x);
  return cuport_exp_mean(fabs(x), 1);
}

/// The hyperbolic tangent.
cuport_inline realN cuport_tanh(realN x) {
  if (cuport_on_nvidia) return tanh(x);
  const realN size = cuport_limit(fabs(x), 20), square = size * size;
  const realN small = fma(size, square * cuport_polynomial(square, cuport_tanh_terms), size);
  return copysign(size < 1 ? small : 1 - cuport_divide(2, cuport_exp(2 * size) + 1), x);
}

/// Splits a positive x into 2^exponent * (1 + result), with 1 + result within [sqrt(1/2), sqrt(2)).
cuport_inline realN cuport_log_parts(realN x, realN *exponent) {
  const wordN isDenormal = x < cuport_smallest_normal;
  const uwordN bits = as_uwordN(isDenormal ? x * 0x1p64 : x);
  const wordN n = as_wordN(bits - as_uword(0.70710678118654752)) >> cuport_fraction_bits;
  *exponent = as_realN(n + as_word(cuport_rounder)) -
              (isDenormal ? (realN)(cuport_rounder + 64) : (realN)cuport_rounder);
  return as_realN(bits - (as_uwordN(n) << cuport_fraction_bits)) - 1;
}

/// `result` for a positive and finite x, and what any logarithm gives for the rest.
cuport_inline realN cuport_log_specials(realN x, realN result) {
  const realN special = x == 0 ? (realN)(-INFINITY) : (realN)NAN;
  return x > 0 ? (x < INFINITY ? result : x) : special;
}

/// The natural logarithm.
cuport_inline realN cuport_log(realN x) {
  if (cuport_on_nvidia) return log(x);
  realN n;
  const realN f = cuport_log_parts(x, &n);
  const realN tail = fma(f * f, cuport_polynomial(f, cuport_log_terms), n * cuport_short_ln2[1]);
  return cuport_log_specials(x, fma(n, cuport_short_ln2[0], f) + tail);
}

/// log(x) with ten extra bits, for a positive and finite x: log(1 + f) is 2 atanh(f / (2 + f)).
cuport_inline cuport_pair cuport_log_as_pair(realN x) {
  realN n;
  const realN f = cuport_log_parts(x, &n);
  const cuport_pair divisor = cuport_ordered_sum((realN)2, f);
  const cuport_pair s =
      cuport_pair_times_inverse(cuport_widen(2 * f), divisor, cuport_rough_inverse(divisor.high));
  const cuport_pair square = cuport_pair_multiply(s, s);
  const realN series = cuport_polynomial(square.high, cuport_atanh_terms);
  const cuport_pair factor =
      cuport_ordered_sum((realN)cuport_twelfth[0], fma(square.high, series, cuport_twelfth[1]));
  const cuport_pair tail = cuport_pair_multiply(cuport_pair_multiply(square, s), factor);
  const cuport_pair head = cuport_ordered_sum(n * cuport_short_ln2[0], s.high);
  const cuport_pair sum = cuport_ordered_sum(head.high, tail.high);
  const realN low = (sum.low + head.low) + (s.low + tail.low);
  return cuport_ordered_sum(sum.high, fma(n, cuport_short_ln2[1], low));
}

/// The logarithm of a positive and finite pair.
cuport_inline cuport_pair cuport_log_of_pair(cuport_pair x) {
  const realN ratio = x.low / x.high;
  return cuport_pair_add(cuport_log_as_pair(x.high), cuport_pair_of(ratio, -0.5 * ratio * ratio));
}

/// The logarithm to base 2.
cuport_inline realN cuport_log2(realN x) {
  if (cuport_on_nvidia) return log2(x);
  realN n;
  const realN f = cuport_log_parts(x, &n);
  const realN tail = f * f * cuport_polynomial(f, cuport_log_terms);
  const realN low = fma(tail, cuport_log2_e[0], f * cuport_log2_e[1]);
  return cuport_log_specials(x, n + fma(f, cuport_log2_e[0], low));
}

/// The logarithm to base 10, which is exact for powers of ten.
realN cuport_log10(realN x) {
  if (cuport_on_nvidia) return log10(x);
  const cuport_pair result =
      cuport_pair_multiply(cuport_log_as_pair(x), cuport_constant(cuport_log10_e));
  return cuport_log_specials(x, cuport_narrow(result));
}

/// log(1 + x)
realN cuport_log1p(realN x) {
  if (cuport_on_nvidia) return log1p(x);
  const cuport_pair sum = cuport_exact_sum((realN)1, cuport_limit(x, EITHER(0x1p100, 0x1p1000)));
  const realN result = cuport_log_of_pair(cuport_pair_of(1 + x, sum.low)).high;
  return x == 0 ? x : cuport_log_specials(1 + x, result);
}

/// log(x + sqrt(x * x + offset)), for a finite x and an offset of 1 or -1.
cuport_inline realN cuport_hyperbolic_area(realN x, real offset) {
  const cuport_pair square = cuport_pair_add(cuport_exact_product(x, x), cuport_widen(offset));
  const cuport_pair sum = cuport_pair_add(cuport_widen(x), cuport_pair_root(square));
  const wordN isLarge = x > 0x1p30;
  const cuport_pair area = cuport_log_of_pair(cuport_pair_select(isLarge, cuport_widen(x), sum));
  return isLarge ? area.high + (area.low + cuport_ln2[0]) : area.high;
}

/// The inverse hyperbolic sine.
realN cuport_asinh(realN x) {
  if (cuport_on_nvidia) return asinh(x);
  const realN size = fabs(x), result = copysign(cuport_hyperbolic_area(size, 1), x);
  return size > cuport_negligible && size < INFINITY ? result : x;
}

/// The inverse hyperbolic cosine.
realN cuport_acosh(realN x) {
  if (cuport_on_nvidia) return acosh(x);
  return x >= 1 ? (x < INFINITY ? cuport_hyperbolic_area(x, -1) : x) : (realN)NAN;
}

/// The inverse hyperbolic tangent.
realN cuport_atanh(realN x) {
  if (cuport_on_nvidia) return atanh(x);
  const realN size = fabs(x);
  const cuport_pair ratio =
      cuport_pair_divide(cuport_ordered_sum((realN)1, size), cuport_ordered_sum((realN)1, -size));
  const realN result = cuport_log_specials(ratio.high, 0.5 * cuport_log_of_pair(ratio).high);
  return size < cuport_negligible ? x : copysign(size > 1 ? (realN)NAN : result, x);
}

/// x^y, which is exact for small whole results.
cuport_inline realN cuport_pow(realN x, realN y) {
  // The float version of NVIDIA's driver misses powers of two, which CUDA's does not.
  if (cuport_on_nvidia && EITHER(false, true)) return pow(x, y);
  // A branch here would keep NVIDIA's driver from taking the logarithm of a fixed x out of a loop.
  if (!cuport_on_nvidia && !cuport_some_lane(y != 2)) return x * x;
  const realN size = fabs(x);
  cuport_pair logarithm = cuport_log_as_pair(size);
  logarithm.high = cuport_log_specials(size, logarithm.high);
  const realN power = cuport_exp_of_pair(cuport_pair_multiply(logarithm, cuport_widen(y)));
  if (cuport_on_nvidia && !cuport_some_lane(y != 2)) return x * x;
  if (!cuport_some_lane(!(x > 0 && x < INFINITY && fabs(y) < INFINITY))) return power;

  const wordN isWhole = cuport_trunc(y) == y;
  const wordN isOdd = isWhole && cuport_trunc(0.5 * y) != 0.5 * y;
  const realN result = isOdd ? copysign(power, x) : power;
  const wordN isOne = y == 0 || x == 1 || (size == 1 && fabs(y) == INFINITY);
  return isOne ? (realN)1 : x < 0 && size < INFINITY && !isWhole ? (realN)NAN : result;
}
