// Roots and the lengths of vectors.

/// 1 / sqrt(x)
cuport_inline floatN cuport_rsqrt_f32(floatN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  __asm__("rsqrt.approx" cuport_ftz ".f32 %0, %0;" : "+f"(x));
  return x;
#elif defined(__AVX512F__) && LANES == 16
  const floatN estimate = __builtin_ia32_rsqrt14ps512_mask(x, x, -1);
  const floatN error = fma(-x * estimate, estimate, 1.0f);
  return error == error ? fma(0.5f * estimate, error, estimate) : estimate;
#elif defined(CUPORT_EXACT_DIVIDE) || defined(CUPORT_CPU)
  return 1 / sqrt(x);
#else
  return rsqrt(x);
#endif
}

/// 1 / sqrt(x)
cuport_inline doubleN cuport_rsqrt_f64(doubleN x) {
  if (cuport_on_nvidia) return rsqrt(x);
  return 1 / sqrt(x);
}

/// A step towards 1 / sqrt(x), for an x whose products neither overflow nor vanish. From within an
/// ULP, it gives the correctly rounded result for every significand.
cuport_inline float cuport_refine_rsqrt(float x, float estimate) {
  const float root = x * estimate;
  const float error = fma(-fma(x, estimate, -root), estimate, fma(-root, estimate, 1.0f));
  return fma(estimate * error, fma(0.375f, error, 0.5f), estimate);
}

/// 1 / sqrt(x), correctly rounded.
cuport_inline float cuport_rounded_rsqrt_f32(float x) {
  const float scale = x < 0x1p-60f ? 0x1p40f : x > 0x1p60f ? 0x1p-40f : 1.0f;
  const float reduced = x * scale * scale, estimate = cuport_rsqrt_f32(reduced);
  const float root = cuport_refine_rsqrt(reduced, cuport_refine_rsqrt(reduced, estimate));
  return root == root ? root * scale : estimate;
}

/// x^(1 / divisor) with the sign of x, for a finite x other than zero.
cuport_inline realN cuport_odd_root(realN x, real divisor) {
  const cuport_pair logarithm = cuport_log_as_pair(fabs(x));
  return copysign(cuport_exp_of_pair(cuport_pair_divide(logarithm, cuport_widen(divisor))), x);
}

/// The cube root.
realN cuport_cbrt(realN x) {
  if (cuport_on_nvidia) return cbrt(x);
  return fabs(x) > 0 && fabs(x) < INFINITY ? cuport_odd_root(x, 3) : x;
}

/// 1 / cbrt(x)
realN cuport_rcbrt(realN x) {
  return fabs(x) > 0 && fabs(x) < INFINITY ? cuport_odd_root(x, -3) : 1 / x;
}

/// A power of two that brings `largest` to where its square neither overflows nor loses bits.
cuport_inline realN cuport_length_scale(realN largest) {
  const realN up = largest < EITHER(0x1p-30, 0x1p-400) ? (realN)EITHER(0x1p90, 0x1p700) : (realN)1;
  return largest > EITHER(0x1p50, 0x1p400) ? (realN)EITHER(0x1p-80, 0x1p-700) : up;
}

/// sqrt(x * x + y * y)
cuport_inline realN cuport_hypot(realN x, realN y) {
  if (cuport_on_nvidia) return hypot(x, y);
  const realN largest = fmax(fabs(x), fabs(y)), scale = cuport_length_scale(largest);
  x *= scale, y *= scale;
  return largest == INFINITY ? largest : cuport_divide(cuport_root(fma(x, x, y * y)), scale);
}

/// The length of a vector, or its inverse. An infinite part outweighs a NaN.
cuport_inline realN cuport_length(realN x, realN y, realN z, realN w, bool inverse) {
  const realN largest = fmax(fmax(fabs(x), fabs(y)), fmax(fabs(z), fabs(w)));
  const realN scale = cuport_length_scale(largest);
  x *= scale, y *= scale, z *= scale, w *= scale;
  const cuport_pair root = cuport_pair_root(
      cuport_pair_add(cuport_pair_add(cuport_exact_product(x, x), cuport_exact_product(y, y)),
                      cuport_pair_add(cuport_exact_product(z, z), cuport_exact_product(w, w))));
  if (!inverse) return largest == INFINITY ? largest : cuport_divide(cuport_narrow(root), scale);
  const realN result = cuport_narrow(cuport_pair_divide(cuport_widen(1), root)) * scale;
  return largest == INFINITY || root.high == 0 ? 1 / largest : result;
}

/// The length of a vector.
realN cuport_norm4d(realN x, realN y, realN z, realN w) { return cuport_length(x, y, z, w, false); }

/// The inverse length of a vector.
realN cuport_rnorm4d(realN x, realN y, realN z, realN w) { return cuport_length(x, y, z, w, true); }

/// 1 / hypot(x, y)
realN cuport_rhypot(realN x, realN y) { return cuport_length(x, y, (realN)0, (realN)0, true); }
