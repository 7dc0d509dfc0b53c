// Casts from floating point to integers.

/// Truncates as NVIDIA does: what lies outside [lowest, highest] gives the nearest integer.
cuport_inline ELEMENTN cuport_saturate(realN x, real lowest, real highest, ELEMENT largest,
                                       ELEMENT forNan) {
  const realN raised = x > lowest ? x : (realN)lowest;
  const ELEMENTN inside = cuport_cast(ELEMENTN, raised < highest ? raised : (realN)highest);
  const ELEMENTN whole = cuport_cast(ELEMENTN, x > highest) ? (ELEMENTN)largest : inside;
  return cuport_cast(ELEMENTN, x != x) ? (ELEMENTN)forNan : whole;
}

/// CUDA's cast from $1 to $4, which saturates.
//> float;  f32; f; int;   i32; s32; r; -0x1p31f, 0x1.fffffep30f, INT_MAX, 0
//> float;  f32; f; uint;  u32; u32; r; 0.0f, 0x1.fffffep31f, UINT_MAX, 0
//> float;  f32; f; long;  i64; s64; l; -0x1p63f, 0x1.fffffep62f, LONG_MAX, LONG_MIN
//> float;  f32; f; ulong; u64; u64; l; 0.0f, 0x1.fffffep63f, ULONG_MAX, 1UL << 63
//> double; f64; d; int;   i32; s32; r; -0x1p31, 0x1.fffffffcp30, INT_MAX, INT_MIN
//> double; f64; d; uint;  u32; u32; r; 0.0, 0x1.fffffffep31, UINT_MAX, 1U << 31
//> double; f64; d; long;  i64; s64; l; -0x1p63, 0x1.fffffffffffffp62, LONG_MAX, LONG_MIN
//> double; f64; d; ulong; u64; u64; l; 0.0, 0x1.fffffffffffffp63, ULONG_MAX, 1UL << 63
cuport_inline $4N cuport_$2_to_$5($1N x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  $4 whole;
  __asm__("cvt.rzi.$6.$2 %0, %1;" : "=$7"(whole) : "$3"(x));
  return whole;
#else
  return cuport_saturate_$2<$4>(x, $8);
#endif
}
