// The approximate intrinsics: NVIDIA's instructions there, and as good or better elsewhere.

/// PTX's modifier for flushing denormals, which spares the approximate instructions their scaling.
#ifdef CUPORT_FLUSH_DENORMALS
#define cuport_ftz ".ftz"
#else
#define cuport_ftz ""
#endif

/// Sets x to the result of an approximate PTX instruction, or else of a portable expression.
#if defined(CUPORT_NVIDIA) && LANES == 1
#define cuport_approximate(x, instruction, portable) __asm__(instruction ".f32 %0, %0;" : "+f"(x))
#else
#define cuport_approximate(x, instruction, portable) x = (portable)
#endif

/// ex2.approx
cuport_inline floatN cuport_fast_exp2_f32(floatN x) {
  cuport_approximate(x, "ex2.approx" cuport_ftz, cuport_exp2(x));
  return x;
}

/// __expf
cuport_inline floatN cuport_fast_exp_f32(floatN x) { return cuport_fast_exp2(x * M_LOG2E_F); }

/// __exp10f
cuport_inline floatN cuport_fast_exp10_f32(floatN x) { return cuport_fast_exp2(x * 3.32192809f); }

/// __log2f
cuport_inline floatN cuport_fast_log2_f32(floatN x) {
  cuport_approximate(x, "lg2.approx" cuport_ftz, cuport_log2(x));
  return x;
}

/// __logf
cuport_inline floatN cuport_fast_log_f32(floatN x) { return cuport_fast_log2(x) * M_LN2_F; }

/// __log10f
cuport_inline floatN cuport_fast_log10_f32(floatN x) { return cuport_fast_log2(x) * 0.301029996f; }

/// __powf, which knows no negative base.
cuport_inline floatN cuport_fast_pow_f32(floatN x, floatN y) {
  return cuport_fast_exp2(y * cuport_fast_log2(x));
}

/// sin(x + pi * phase). It is cheap because the error may grow with x; the result stays in range.
cuport_inline floatN cuport_rough_sine_f32(floatN x, float phase) {
  const floatN rounded = fma(x, M_1_PI_F, phase) + cuport_rounder;
  const floatN quarters = 2 * (phase - (rounded - cuport_rounder));
  const floatN rest = fma(quarters, cuport_half_pi[1], fma(quarters, cuport_half_pi[0], x));
  const floatN r = cuport_limit(rest, cuport_half_pi[0]), square = r * r;
  const floatN sine = r * fma(square, cuport_polynomial(square, cuport_wide_sine_terms), 1.0f);
  return as_floatN(as_uintN(cuport_limit(sine, 1)) ^ as_uintN(rounded) << 31);
}

/// __sinf
cuport_inline floatN cuport_fast_sin_f32(floatN x) {
  cuport_approximate(x, "sin.approx" cuport_ftz, cuport_rough_sine(x, 0));
  return x;
}

/// __cosf
cuport_inline floatN cuport_fast_cos_f32(floatN x) {
  cuport_approximate(x, "cos.approx" cuport_ftz, cuport_rough_sine(x, 0.5f));
  return x;
}

/// __fdividef. As on NVIDIA, the inverse of a divisor above 2^126 counts as zero.
cuport_inline floatN cuport_fast_divide_f32(floatN x, floatN y) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  __asm__("div.approx" cuport_ftz ".f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
#else
  return cuport_divide(x, fabs(y) > 0x1p126f ? y * INFINITY : y);
#endif
}

/// __tanf
cuport_inline floatN cuport_fast_tan_f32(floatN x) {
  return cuport_fast_divide(cuport_fast_sin(x), cuport_fast_cos(x));
}

/// __tanhf
cuport_inline floatN cuport_fast_tanh_f32(floatN x) {
  cuport_approximate(x, "tanh.approx", cuport_tanh(x));
  return x;
}

/// sqrt.approx, and square roots under -prec-sqrt=false.
cuport_inline floatN cuport_fast_sqrt_f32(floatN x) {
  cuport_approximate(x, "sqrt.approx" cuport_ftz, cuport_root(x));
  return x;
}

/// rcp.approx
cuport_inline floatN cuport_fast_reciprocal_f32(floatN x) {
  cuport_approximate(x, "rcp.approx" cuport_ftz, cuport_divide(1, x));
  return x;
}

/// div.full, and division under -prec-div=false.
cuport_inline floatN cuport_full_divide_f32(floatN x, floatN y) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  __asm__("div.full" cuport_ftz ".f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
#else
  return cuport_divide(x, y);
#endif
}

/// -ftz=true. CUPORT_FLUSH_DENORMALS says that the processor is set to do this by itself.
cuport_inline floatN cuport_flush_f32(floatN x) {
#ifdef CUPORT_FLUSH_DENORMALS
  return x;
#else
  return fabs(x) < FLT_MIN ? copysign((floatN)0, x) : x;
#endif
}

/// A product under -ftz=true. With contraction off, NVIDIA's driver leaves the flush out of `*`.
cuport_inline floatN cuport_flushing_multiply_f32(floatN x, floatN y) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  __asm__("mul.rn.ftz.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
#else
  return x * y;
#endif
}
