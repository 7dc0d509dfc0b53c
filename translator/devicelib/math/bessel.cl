// Bessel functions. They are rare and full of loops, so they have no vector form.

/// Power series in pairs serve below this, and Hankel's expansion above.
#define cuport_bessel_large EITHER(12, 25)

/// J (sign -1) or I (sign 1) of order 0 or 1 at x >= 0. `weighted` gets the same series with each
/// term times H(k) + H(k + order), for the harmonic numbers H, which Y needs.
cuport_outline cuport_pair cuport_bessel_series(int order, real x, real sign,
                                                cuport_pair *weighted) {
  const cuport_pair factor = cuport_exact_product(0.5 * sign * x, 0.5 * x);
  cuport_pair term = cuport_widen(order == 0 ? 1 : 0.5 * x), sum = term;
  cuport_pair harmonics = cuport_widen(order);
  *weighted = cuport_pair_multiply(term, harmonics);
  for (int k = 1; fabs(term.high) > EITHER(0x1p-48, 0x1p-106) * fabs(sum.high); ++k) {
    const cuport_pair divisor = cuport_widen(k * (k + order));
    term = cuport_pair_divide(cuport_pair_multiply(term, factor), divisor);
    harmonics =
        cuport_pair_add(harmonics, cuport_pair_divide(cuport_widen(2 * k + order), divisor));
    sum = cuport_pair_add(sum, term);
    *weighted = cuport_pair_add(*weighted, cuport_pair_multiply(term, harmonics));
  }
  return sum;
}

/// Hankel's expansion without its leading 1, as the sums of the terms whose index is 0, 1, 2 and 3
/// modulo 4.
void cuport_hankel_sums(int order, real x, real sums[4]) {
  real term = 1;
  for (int k = 0; k < 4; ++k) sums[k] = 0;
  for (int k = 1; k <= EITHER(12, 24); ++k) {
    term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
    sums[k % 4] += term;
  }
}

/// J (kind 0) or Y (kind 1) of order 0 or 1 at a large x.
real cuport_bessel_wave(int kind, int order, real x) {
  if (x == INFINITY) return 0;
  real sums[4];
  cuport_hankel_sums(order, x, sums);
  const real p = 1 + (sums[0] - sums[2]), q = sums[1] - sums[3];
  const cuport_angle angle = cuport_reduce_angle(x);
  const word quadrant = (angle.quadrant & 3) - order - kind;
  const real sine = cuport_sine_in(quadrant, angle.high);
  const real cosine = cuport_sine_in(quadrant + 1, angle.high);
  return ((p + q) * cosine + (p - q) * sine) * cuport_divide(0.56418958354775629, cuport_root(x));
}

/// log(x) to the full precision of a pair, as Y cancels much of it.
cuport_outline cuport_pair cuport_full_log(real x) {
  real exponent;
  const real f = cuport_log_parts(x, &exponent);
  const cuport_pair s = cuport_pair_divide(cuport_widen(f), cuport_ordered_sum(2, f));
  cuport_pair sum = cuport_pair_multiply(cuport_widen(exponent), cuport_constant(cuport_ln2));
  cuport_pair power = cuport_pair_scale(s, 2);
  for (int k = 1; k < EITHER(20, 42); k += 2) {
    sum = cuport_pair_add(sum, cuport_pair_divide(power, cuport_widen(k)));
    power = cuport_pair_multiply(power, cuport_pair_multiply(s, s));
  }
  return sum;
}

/// J (kind 0) or Y (kind 1) of order 0 or 1 at x >= 0.
real cuport_bessel(int kind, int order, real x) {
  if (!(x < cuport_bessel_large)) return cuport_bessel_wave(kind, order, x);
  // Beside a zero the series cancel completely, so Taylor's takes over.
  for (int i = 0; i < 3; ++i) {
    __constant real *zero = cuport_bessel_zeros + 4 * (3 * (2 * kind + order) + i);
    const real d = ((x - zero[0]) - zero[1]) - zero[2];
    if (fabs(d) > EITHER(0x1p-9, 0x1p-19)) continue;
    const real third = ((2 + order) / (zero[0] * zero[0]) - 1) / 6;
    return zero[3] * fma(d * d, fma(d, third, -0.5 / zero[0]), d);
  }
  cuport_pair weighted;
  const cuport_pair first = cuport_bessel_series(order, x, -1, &weighted);
  if (kind == 0) return first.high;
  if (x == 0 || (order == 1 && x < 0x1p-60)) return cuport_divide(-0.63661977236758134, x);
  const cuport_pair logarithm =
      cuport_pair_add(cuport_full_log(x), cuport_constant(cuport_euler_less_ln2));
  cuport_pair sum =
      cuport_pair_add(cuport_pair_multiply(logarithm, first), cuport_pair_scale(weighted, -0.5));
  if (order == 1) sum = cuport_pair_add(sum, cuport_pair_divide(cuport_widen(-1), cuport_widen(x)));
  return cuport_narrow(cuport_pair_divide(sum, cuport_constant(cuport_half_pi)));
}

/// The Bessel function of the first kind and order 0.
real cuport_j0(real x) { return cuport_bessel(0, 0, fabs(x)); }

/// The Bessel function of the first kind and order 1.
real cuport_j1(real x) { return copysign(1.0, x) * cuport_bessel(0, 1, fabs(x)); }

/// The Bessel function of the second kind and order 0.
real cuport_y0(real x) { return x < 0 ? NAN : cuport_bessel(1, 0, fabs(x)); }

/// The Bessel function of the second kind and order 1.
real cuport_y1(real x) { return x < 0 ? NAN : cuport_bessel(1, 1, fabs(x)); }

/// Climbs from orders 0 and 1, which is stable for Y, and for J while the order is below x.
real cuport_bessel_upward(int kind, int order, real x) {
  real previous = cuport_bessel(kind, 0, x), current = cuport_bessel(kind, 1, x);
  if (order == 0) return previous;
  for (int k = 1; k < order && fabs(current) < INFINITY; ++k) {
    const real next = fma(cuport_divide(2 * (real)k, x), current, -previous);
    previous = current, current = next;
  }
  return current;
}

/// The Bessel function of the first kind. Above x, ratios of neighbouring orders come from a
/// continued fraction.
real cuport_jn(int order, real x) {
  if (order < 0 || x != x) return NAN;
  const real size = fabs(x), sign = order % 2 == 0 ? 1 : copysign(1.0, x);
  const int reached = size < order ? (int)size : order;
  real result = cuport_bessel_upward(0, reached, size), ratio = 0;
  if (reached == order) return sign * result;
  for (long k = order + 16 + (long)sqrt(40.0 * order); k > reached; --k) {
    ratio = cuport_divide(size, fma(-size, ratio, 2 * (real)k));
    if (k <= order) result *= ratio;
  }
  return sign * result;
}

/// The Bessel function of the second kind.
real cuport_yn(int order, real x) {
  return order < 0 || x < 0 ? NAN : cuport_bessel_upward(1, order, fabs(x));
}

/// The modified Bessel function I of order 0 or 1 at x >= 0.
real cuport_modified_bessel(int order, real x) {
  cuport_pair unused;
  if (x < cuport_bessel_large) return cuport_bessel_series(order, x, 1, &unused).high;
  if (x > cuport_exp_limit) return INFINITY;
  real sums[4];
  cuport_hankel_sums(order, x, sums);
  const cuport_pair sum = cuport_ordered_sum(1, (sums[0] + sums[2]) - (sums[1] + sums[3]));
  const cuport_pair turns =
      cuport_pair_multiply(cuport_widen(4 * x), cuport_constant(cuport_half_pi));
  return cuport_exp_times(cuport_widen(x), cuport_pair_divide(sum, cuport_pair_root(turns)));
}

/// The modified Bessel function of order 0.
real cuport_cyl_bessel_i0(real x) { return cuport_modified_bessel(0, fabs(x)); }

/// The modified Bessel function of order 1.
real cuport_cyl_bessel_i1(real x) { return copysign(cuport_modified_bessel(1, fabs(x)), x); }
