// Casts from floating point to integers.

/// Truncates as NVIDIA does: what lies outside [lowest, highest] gives the nearest integer.
cuport_inline ELEMENTN cuport_saturate(realN x, real lowest, real highest, ELEMENT largest,
                                       ELEMENT forNan) {
  const realN raised = x > lowest ? x : (realN)lowest;
  const ELEMENTN inside = cuport_cast(ELEMENTN, raised < highest ? raised : (realN)highest);
  const ELEMENTN whole = cuport_cast(ELEMENTN, x > highest) ? (ELEMENTN)largest : inside;
  return cuport_cast(ELEMENTN, x != x) ? (ELEMENTN)forNan : whole;
}

/// CUDA's cast from float to int, which saturates.
cuport_inline intN cuport_f32_to_i32(floatN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  int whole;
  __asm__("cvt.rzi.s32.f32 %0, %1;" : "=r"(whole) : "f"(x));
  return whole;
#else
  return cuport_saturate_f32<int>(x, -0x1p31f, 0x1.fffffep30f, INT_MAX, 0);
#endif
}

/// CUDA's cast from float to uint, which saturates.
cuport_inline uintN cuport_f32_to_u32(floatN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  uint whole;
  __asm__("cvt.rzi.u32.f32 %0, %1;" : "=r"(whole) : "f"(x));
  return whole;
#else
  return cuport_saturate_f32<uint>(x, 0.0f, 0x1.fffffep31f, UINT_MAX, 0);
#endif
}

/// CUDA's cast from float to long, which saturates.
cuport_inline longN cuport_f32_to_i64(floatN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  long whole;
  __asm__("cvt.rzi.s64.f32 %0, %1;" : "=l"(whole) : "f"(x));
  return whole;
#else
  return cuport_saturate_f32<long>(x, -0x1p63f, 0x1.fffffep62f, LONG_MAX, LONG_MIN);
#endif
}

/// CUDA's cast from float to ulong, which saturates.
cuport_inline ulongN cuport_f32_to_u64(floatN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  ulong whole;
  __asm__("cvt.rzi.u64.f32 %0, %1;" : "=l"(whole) : "f"(x));
  return whole;
#else
  return cuport_saturate_f32<ulong>(x, 0.0f, 0x1.fffffep63f, ULONG_MAX, 1UL << 63);
#endif
}

/// CUDA's cast from double to int, which saturates.
cuport_inline intN cuport_f64_to_i32(doubleN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  int whole;
  __asm__("cvt.rzi.s32.f64 %0, %1;" : "=r"(whole) : "d"(x));
  return whole;
#else
  return cuport_saturate_f64<int>(x, -0x1p31, 0x1.fffffffcp30, INT_MAX, INT_MIN);
#endif
}

/// CUDA's cast from double to uint, which saturates.
cuport_inline uintN cuport_f64_to_u32(doubleN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  uint whole;
  __asm__("cvt.rzi.u32.f64 %0, %1;" : "=r"(whole) : "d"(x));
  return whole;
#else
  return cuport_saturate_f64<uint>(x, 0.0, 0x1.fffffffep31, UINT_MAX, 1U << 31);
#endif
}

/// CUDA's cast from double to long, which saturates.
cuport_inline longN cuport_f64_to_i64(doubleN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  long whole;
  __asm__("cvt.rzi.s64.f64 %0, %1;" : "=l"(whole) : "d"(x));
  return whole;
#else
  return cuport_saturate_f64<long>(x, -0x1p63, 0x1.fffffffffffffp62, LONG_MAX, LONG_MIN);
#endif
}

/// CUDA's cast from double to ulong, which saturates.
cuport_inline ulongN cuport_f64_to_u64(doubleN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  ulong whole;
  __asm__("cvt.rzi.u64.f64 %0, %1;" : "=l"(whole) : "d"(x));
  return whole;
#else
  return cuport_saturate_f64<ulong>(x, 0.0, 0x1.fffffffffffffp63, ULONG_MAX, 1UL << 63);
#endif
}
