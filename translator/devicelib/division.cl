// Integer division, which C leaves undefined for a zero divisor and for the least integer over -1.
// A CPU traps on both; NVIDIA's GPUs give all ones for the first, and wrap for the second.

/// Whether a divisor is -1.
#define cuport_negates(divisor) ((ELEMENT)-1 < 0 && (divisor) == (ELEMENT)-1)

/// What NVIDIA's GPUs give for a zero divisor. They divide in 32 bits where the operands allow it.
#define cuport_by_zero(dividend) (ELEMENT)(sizeof(ELEMENT) < 8 || (ulong)(dividend) >> 32 ? ~0UL : ~0U)

/// Whether to leave a division to NVIDIA's hardware. A divisor that the runtime has fixed may come
/// out as zero, and the driver's compiler would drop the code that uses the result.
#ifdef CUPORT_FIXED_VALUES
#define cuport_divides_natively(divisor) (cuport_on_nvidia && (divisor) != 0)
#else
#define cuport_divides_natively(divisor) cuport_on_nvidia
#endif

/// dividend / divisor
cuport_inline ELEMENT cuport_quotient(ELEMENT dividend, ELEMENT divisor) {
  if (cuport_divides_natively(divisor)) return dividend / divisor;
  const ELEMENT quotient = dividend / (divisor == 0 || cuport_negates(divisor) ? 1 : divisor);
  return divisor == 0 ? cuport_by_zero(dividend) : cuport_negates(divisor) ? 0UL - dividend : quotient;
}

/// dividend % divisor
cuport_inline ELEMENT cuport_modulo(ELEMENT dividend, ELEMENT divisor) {
  if (cuport_divides_natively(divisor)) return dividend % divisor;
  const ELEMENT rest = dividend % (divisor == 0 || cuport_negates(divisor) ? 1 : divisor);
  return divisor == 0 ? cuport_by_zero(dividend) : rest;
}

/// Divides 32-bit integers. CPUs divide only reals as vectors.
cuport_inline ELEMENTN cuport_divide_lanes(ELEMENTN dividend, ELEMENTN divisor) {
  const intN overflows = (ELEMENT)-1 < 0 ? dividend == (ELEMENT)INT_MIN && divisor == (ELEMENT)-1 : (intN)0;
  const ELEMENTN safe = divisor == 0 || overflows ? (ELEMENTN)1 : divisor;
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
  const ELEMENTN quotient = cuport_convert(cuport_convert(dividend, doubleN) / cuport_convert(safe, doubleN), ELEMENTN);
#else
  const ELEMENTN quotient = cuport_convert(cuport_convert(dividend, longN) / cuport_convert(safe, longN), ELEMENTN);
#endif
  return quotient | as_ELEMENTN(divisor == 0);
}

/// The same for one divisor, which needs no division of vectors.
cuport_inline ELEMENTN cuport_divide_lanes_by(ELEMENTN dividend, ELEMENT divisor) {
  if (divisor > 0 && !(divisor & (divisor - 1)))
    return (dividend + (as_ELEMENTN(dividend < 0) & (divisor - 1))) >> cuport_trailing_zeros<1><uint>(divisor);
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
  if (divisor == 0) return (ELEMENT)-1;
  if (cuport_negates<1>(divisor)) return as_ELEMENTN(0 - as_uintN(dividend));
  // The product lies a little above the quotient, and far below the next whole number.
  return cuport_convert(cuport_convert(dividend, doubleN) * ((1 + 0x1p-40) / divisor), ELEMENTN);
#else
  return cuport_divide_lanes(dividend, (ELEMENTN)(divisor));
#endif
}

/// Divides 64-bit integers one by one.
cuport_outline ELEMENTN cuport_divide_each_lane(ELEMENTN dividend, ELEMENTN divisor) {
  union {
    ELEMENTN whole;
    ELEMENT lane[16];
  } left = {dividend}, right = {divisor};
  for (int i = 0; i < 16; i++) left.lane[i] = cuport_quotient<1>(left.lane[i], right.lane[i]);
  return left.whole;
}

/// Whether all lanes lie below 2^31, as 64-bit indices nearly always do.
cuport_inline bool cuport_are_small(ulong16 lanes) {
  const ulong8 eight = lanes.lo | lanes.hi;
  const ulong4 four = eight.lo | eight.hi;
  const ulong2 two = four.lo | four.hi;
  return (two.x | two.y) <= INT_MAX;
}

/// Divides 64-bit integers.
cuport_inline ELEMENTN cuport_divide_wide_lanes(ELEMENTN dividend, ELEMENTN divisor) {
  if (!cuport_are_small(as_ulong16(dividend | divisor))) return cuport_divide_each_lane(dividend, divisor);
  return cuport_convert(as_uintN(cuport_divide_lanes<int>(cuport_convert(dividend, intN), cuport_convert(divisor, intN))), ELEMENTN);
}

/// The same for one divisor.
cuport_inline ELEMENTN cuport_divide_wide_lanes_by(ELEMENTN dividend, ELEMENT divisor) {
  if (!cuport_are_small(as_ulong16(dividend | divisor))) return cuport_divide_each_lane(dividend, (ELEMENTN)(divisor));
  return cuport_convert(as_uintN(cuport_divide_lanes_by<int>(cuport_convert(dividend, intN), divisor)), ELEMENTN);
}
