// The gamma function and its logarithm.

/// log(gamma(x)) for a positive x that is far from overflow: by Stirling's series from 10 on, and
/// below by the recurrence from a polynomial around 2.
cuport_outline cuport_pair cuport_log_gamma_as_pair(realN x) {
  const wordN isLarge = x >= 10;
  const realN whole = cuport_rint(x), t = x - whole;
  cuport_pair product = cuport_pair_multiply(cuport_widen(x), cuport_exact_sum(x, (realN)1));
  product =
      cuport_pair_select(whole == 0, product, cuport_widen(whole == 1 || isLarge ? x : (realN)1));
  for (real step = 2; cuport_some_lane(step < whole && !isLarge); ++step)
    product =
        cuport_pair_multiply(product, cuport_widen(step < whole && !isLarge ? t + step : (realN)1));
  const cuport_pair logarithm = cuport_log_of_pair(product);

  const cuport_pair curve = cuport_exact_product(t, cuport_polynomial(t, cuport_lgamma_terms));
  const cuport_pair slope = cuport_pair_add(cuport_constant(cuport_lgamma_slope), curve);
  const cuport_pair small =
      cuport_pair_add(cuport_pair_multiply(slope, cuport_widen(t)),
                      cuport_pair_scale(logarithm, whole < 2 ? (realN)(-1) : (realN)1));

  const realN series = cuport_polynomial(1 / (x * x), cuport_stirling_terms) / x;
  const cuport_pair main = cuport_pair_multiply(cuport_exact_sum(x, (realN)(-0.5)), logarithm);
  const cuport_pair rest =
      cuport_pair_add(cuport_constant(cuport_log_root_two_pi), cuport_exact_sum(-x, series));
  return cuport_pair_select(isLarge, cuport_pair_add(main, rest), small);
}

/// log|gamma(x)| away from the poles, by reflection for a negative x.
cuport_outline cuport_pair cuport_log_abs_gamma(realN x) {
  const cuport_pair mirrored = cuport_log_gamma_as_pair(fabs(x));
  if (!cuport_some_lane(x < -EITHER(0x1p-30, 0x1p-60))) return mirrored;
  const cuport_pair ratio =
      cuport_pair_divide(cuport_pair_scale(cuport_constant(cuport_half_pi), (realN)2),
                         cuport_pair_multiply(cuport_sine_of_turns(x, 0), cuport_widen(x)));
  const cuport_pair size = cuport_pair_scale(ratio, copysign((realN)1, ratio.high));
  const cuport_pair reflected =
      cuport_pair_add(cuport_log_of_pair(size), cuport_pair_scale(mirrored, (realN)(-1)));
  return cuport_pair_select(x < -EITHER(0x1p-30, 0x1p-60), reflected, mirrored);
}

/// log|gamma(x)|
realN cuport_lgamma(realN x) {
  if (cuport_on_nvidia) return lgamma(x);
  const realN result = x < 0x1p64 ? cuport_log_abs_gamma(x).high : x * (cuport_log(x) - 1);
  return x <= 0 && x == cuport_rint(x) ? (realN)INFINITY : result;
}

/// The gamma function.
realN cuport_tgamma(realN x) {
  const realN size = cuport_exp_of_pair(cuport_log_abs_gamma(x > 200 ? (realN)200 : x));
  const realN result = x < 0 && cuport_floor(x) != 2 * cuport_floor(0.5 * x) ? -size : size;
  const realN pole = x < 0 && x == cuport_rint(x) ? (realN)NAN : result;
  return fabs(x) > EITHER(0x1p-30, 0x1p-60) ? pole : cuport_divide(1, x);
}
