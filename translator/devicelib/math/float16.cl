// Half and bfloat16, held as bits, on devices with or without cl_khr_fp16.

/// A half as a float, which is exact.
cuport_inline floatN cuport_f16_to_f32(ushortN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  float wide;
  __asm__("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x));
  return wide;
#elif defined(__AVX512F__) && LANES == 16
  // Unless hidden, the floats would be compared and converted as halves again, one by one.
  float16 wide = __builtin_ia32_vcvtph2ps512_mask(as_short16(x), (float16)0, -1, 4);
  __asm__("" : "+v"(wide));
  return wide;
#elif defined(__F16C__) && LANES == 16
  float8 low = __builtin_ia32_vcvtph2ps256(as_short8(x.lo)), high = __builtin_ia32_vcvtph2ps256(as_short8(x.hi));
  __asm__("" : "+x"(low), "+x"(high));
  return (float16)(low, high);
#else
  const uintN bits = cuport_cast(uintN, x), size = (bits & 0x7fff) << 13;
  const floatN normal =
      as_floatN(size + (size < 0x7c00 << 13 ? (uintN)112 << 23 : (uintN)224 << 23));
  const floatN denormal = as_floatN(size + (113 << 23)) - 0x1p-14f;
  return copysign(size < 1 << 23 ? denormal : normal, as_floatN(bits << 16));
#endif
}

/// The nearest half. Every NaN becomes 0x7fff, as on NVIDIA.
cuport_inline ushortN cuport_f32_to_f16(floatN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  ushort narrow;
  __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow) : "f"(x));
  return narrow;
#elif defined(__AVX512F__) && LANES == 16
  x = x == x ? x : (float16)as_float(0x7fffffff);
  return as_ushort16(__builtin_ia32_vcvtps2ph512_mask(x, 0, (short16)0, -1));
#elif defined(__F16C__) && LANES == 16
  x = x == x ? x : (float16)as_float(0x7fffffff);
  return as_ushort16((short16)(__builtin_ia32_vcvtps2ph256(x.lo, 0), __builtin_ia32_vcvtps2ph256(x.hi, 0)));
#else
  const uintN size = as_uintN(x) & 0x7fffffff;
  const uintN normal = min((size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13, (uintN)0x7c00);
  const uintN denormal = as_uintN(fabs(x) + 0.5f) - as_uint(0.5f);
  const uintN narrow = (size < 113 << 23 ? denormal : normal) | (as_uintN(x) >> 16 & 0x8000);
  return cuport_cast(ushortN, x == x ? narrow : (uintN)0x7fff);
#endif
}

/// A bfloat16 is the upper half of a float.
cuport_inline floatN cuport_bf16_to_f32(ushortN x) {
  return as_floatN(cuport_cast(uintN, x) << 16);
}

/// The nearest bfloat16. Every NaN becomes 0x7fff, as on NVIDIA.
cuport_inline ushortN cuport_f32_to_bf16(floatN x) {
#if CUPORT_NVIDIA >= 80 && LANES == 1
  ushort narrow;
  __asm__("cvt.rn.bf16.f32 %0, %1;" : "=h"(narrow) : "f"(x));
  return narrow;
#else
  const uintN bits = as_uintN(x);
  return cuport_cast(ushortN, x == x ? (bits + 0x7fff + (bits >> 16 & 1)) >> 16 : (uintN)0x7fff);
#endif
}

/// x * y + z of 16-bit values. An inexact result is made odd, so that rounding it again is
/// harmless.
cuport_inline floatN cuport_sticky_fma_f32(floatN x, floatN y, floatN z) {
  const floatN sum = fma(x, y, z), error = cuport_exact_sum(x * y, z).low;
  const intN truncated = as_intN(sum) + ((as_intN(sum) ^ as_intN(error)) >> 31);
  return fabs(error) > 0 ? as_floatN(truncated | 1) : sum;
}

/// An operand of 16-bit arithmetic, whose denormals -ftz=true leaves alone. The runtime looks for
/// bfloat16's, and then does not let the processor flush. A `term` is one that the helpers below take.
//> f16;  operand
//> f16;  term
//> bf16; operand
//> bf16; term
cuport_inline floatN cuport_$1_$2(ushortN x) { return cuport_$1_to_f32(x); }

/// x $6 y in $3.
//> f16;  53; half;     add;      add; +
//> f16;  53; half;     multiply; mul; *
//> bf16; 90; bfloat16; add;      add; +
//> bf16; 90; bfloat16; multiply; mul; *
cuport_inline ushortN cuport_$4_$1(ushortN x, ushortN y) {
#if CUPORT_NVIDIA >= $2 && LANES == 1
  __asm__("$5.rn.$1 %0, %0, %1;" : "+h"(x) : "h"(y));
  return x;
#else
  return cuport_f32_to_$1(cuport_$1_term(x) $6 cuport_$1_term(y));
#endif
}

/// x $6 y in both parts of a pair of $3.
//> f16;  53; half;     add;      add; +
//> f16;  53; half;     multiply; mul; *
//> bf16; 90; bfloat16; add;      add; +
//> bf16; 90; bfloat16; multiply; mul; *
cuport_inline uintN cuport_$4_$1x2(uintN x, uintN y) {
#if CUPORT_NVIDIA >= $2 && LANES == 1
  __asm__("$5.rn.$1x2 %0, %0, %1;" : "+r"(x) : "r"(y));
  return x;
#else
  return cuport_join16(cuport_$4_$1(cuport_low16(x), cuport_low16(y)),
                       cuport_$4_$1(cuport_high16(x), cuport_high16(y)));
#endif
}

/// x * y + z in $3.
//> f16;  53; half
//> bf16; 80; bfloat16
cuport_inline ushortN cuport_fma_$1(ushortN x, ushortN y, ushortN z) {
#if CUPORT_NVIDIA >= $2 && LANES == 1
  __asm__("fma.rn.$1 %0, %0, %1, %2;" : "+h"(x) : "h"(y), "h"(z));
  return x;
#else
  return cuport_f32_to_$1(
      cuport_sticky_fma_f32(cuport_$1_term(x), cuport_$1_term(y), cuport_$1_term(z)));
#endif
}

/// x * y + z in both parts of a pair of $3.
//> f16;  53; half
//> bf16; 80; bfloat16
cuport_inline uintN cuport_fma_$1x2(uintN x, uintN y, uintN z) {
#if CUPORT_NVIDIA >= $2 && LANES == 1
  __asm__("fma.rn.$1x2 %0, %0, %1, %2;" : "+r"(x) : "r"(y), "r"(z));
  return x;
#else
  return cuport_join16(cuport_fma_$1(cuport_low16(x), cuport_low16(y), cuport_low16(z)),
                       cuport_fma_$1(cuport_high16(x), cuport_high16(y), cuport_high16(z)));
#endif
}

/// The first part of a pair.
#define cuport_low16(pair) cuport_cast(ushortN, pair)

/// The second part of a pair.
#define cuport_high16(pair) cuport_cast(ushortN, (pair) >> 16)

/// A pair of its parts.
#define cuport_join16(low, high) (cuport_cast(uintN, low) | cuport_cast(uintN, high) << 16)
