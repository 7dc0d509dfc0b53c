// The error function, its relatives and their inverses.

/// The error function.
cuport_inline realN cuport_erf(realN x) {
  if (cuport_on_nvidia) return erf(x);
  const realN size = cuport_limit(fabs(x), EITHER(4, 6));
  const realN small = fma(size, cuport_polynomial(size * size, cuport_erf_terms), size);
  const realN large = 1 - cuport_exp(cuport_polynomial(size - 1, cuport_log_erfc_terms));
  return copysign(size < 1 ? small : large, x);
}

/// e^(x * x) * erfc(x) for x >= 0. Times 1 + 2x, it is nearly constant in (x - 4) / (x + 4).
cuport_inline cuport_pair cuport_scaled_erfc(realN x) {
  const realN near = cuport_limit(x, 0x1p60);
  const realN q = cuport_narrow(
      cuport_pair_divide(cuport_exact_sum(near, (realN)(-4)), cuport_exact_sum(near, (realN)4)));
  const cuport_pair product =
      cuport_ordered_sum((realN)1, cuport_polynomial(q, cuport_erfcx_terms));
  const cuport_pair result = cuport_pair_divide(product, cuport_exact_sum(2 * near, (realN)1));
  return cuport_pair_select(x > near, cuport_widen(cuport_divide(0.56418958354775629, x)), result);
}

/// 1 / x to within an ULP, for a normal x.
cuport_inline realN cuport_rough_inverse(realN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1 && EITHER(1, 0)
  __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return cuport_divide(1, x);
#endif
}

/// e^x * factor
cuport_inline realN cuport_exp_times(cuport_pair x, cuport_pair factor) {
  wordN exponent;
  const realN product = cuport_narrow(cuport_pair_multiply(cuport_exp_parts(x, &exponent), factor));
  return cuport_scale(product, exponent);
}

/// 1 - erf(x): the same approximation, with each quotient refined once from a rough inverse.
cuport_inline realN cuport_erfc(realN x) {
  const realN size = fabs(x) > EITHER(11, 28) ? (realN)EITHER(11, 28) : fabs(x);
  const realN inverse = cuport_rough_inverse(size + 4), rough = fma(inverse, -8.0, 1.0);
  const realN q = fma(fma(-rough, size, fma(rough + 1, -4.0, size)), inverse, rough);
  const realN p = cuport_polynomial(q, cuport_erfcx_terms);
  const realN weight = cuport_rough_inverse(fma(size, 2.0, 1.0)), first = fma(p, weight, weight);
  const realN scaled = fma(fma(fma(first, -size, 0.5), 2.0, p - first), weight, first);
  const cuport_pair exponent = cuport_exact_product(-size, size);
  const realN decay = cuport_exp(exponent.high);
  const realN tail = fma(scaled, decay, scaled * decay * exponent.low);
  return x == 0 ? (realN)1 : x < 0 ? 2 - tail : tail;
}

/// e^(x * x) * erfc(x)
realN cuport_erfcx(realN x) {
  const realN mirrored = cuport_narrow(cuport_scaled_erfc(fabs(x)));
  const realN growth = 2 * cuport_exp_of_pair(cuport_exact_product(x, x));
  return x == 0 ? (realN)1 : x < 0 ? growth - mirrored : mirrored;
}

/// The standard normal distribution function.
realN cuport_normcdf(realN x) {
  if (cuport_on_nvidia) {
    const cuport_pair t =
        cuport_pair_multiply(cuport_widen(-cuport_limit(x, 40)), cuport_constant(cuport_root_half));
    const realN twice = cuport_erfc(t.high);
    return 0.5 * (t.high > 0 ? fma(-2 * t.high * t.low, twice, twice) : twice);
  }
  const cuport_pair factor = cuport_scaled_erfc(fabs(x) * cuport_root_half[0]);
  const realN tail =
      cuport_exp_times(cuport_exact_product(-0.5 * x, x), cuport_pair_scale(factor, (realN)0.5));
  return x == 0 ? (realN)0.5 : x > 0 ? 1 - tail : tail;
}

/// Where erf is `value` >= 0 and erfc is `complement`. The smaller of the two must be exact.
cuport_inline realN cuport_inverse_erf(realN value, realN complement) {
  const realN w = -cuport_log(fma(complement, value, complement));
  const realN central = fma(value, cuport_polynomial(w, cuport_erfinv_terms), value);
  if (!cuport_some_lane(!(complement > 0x1p-5))) return central;
  const cuport_pair depth = cuport_pair_scale(cuport_log_as_pair(complement), (realN)(-1));
  const cuport_pair root = cuport_pair_root(depth);
  const realN shift = cuport_polynomial(cuport_log(depth.high) - 3, cuport_erfinv_tail_terms);
  const realN tail =
      -cuport_log_specials(complement, -(root.high + (root.low + shift / root.high)));
  return complement > 0x1p-5 ? central : tail;
}

/// The inverse of erf.
realN cuport_erfinv(realN x) { return copysign(cuport_inverse_erf(fabs(x), 1 - fabs(x)), x); }

/// The inverse of erfc.
realN cuport_erfcinv(realN x) {
  return copysign(cuport_inverse_erf(fabs(1 - x), x > 1 ? 2 - x : x), 1 - x);
}

/// The inverse of normcdf.
realN cuport_normcdfinv(realN x) {
  return x == 0.5 ? (realN)0 : -1.4142135623730950 * cuport_erfcinv(2 * x);
}
