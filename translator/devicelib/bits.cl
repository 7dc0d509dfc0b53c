/// The number of bits that are set.
ELEMENT cuport_count_ones(ELEMENT value) { return popcount(value); }

/// The number of bits that are set; some drivers' builtins take one lane at a time.
ELEMENTN cuport_count_ones(ELEMENTN value) {
  const ELEMENT all = ~(ELEMENT)0;
  value -= value >> 1 & (ELEMENT)(all / 3);
  value = (value & (ELEMENT)(all / 5)) + (value >> 2 & (ELEMENT)(all / 5));
  value = (value + (value >> 4)) & (ELEMENT)(all / 17);
  return value * (ELEMENT)(all / 255) >> (ELEMENT)(sizeof(ELEMENT) * 8 - 8);
}

/// The zeros above the highest bit that is set.
ELEMENTN cuport_leading_zeros(ELEMENTN value) { return clz(value); }

/// OpenCL C 1.2 has no ctz.
ELEMENTN cuport_trailing_zeros(ELEMENTN value) {
  return cuport_count_ones((ELEMENTN)(~value & (value - (ELEMENT)1)));
}

/// The same bytes in the opposite order.
ELEMENTN cuport_swap_bytes(ELEMENTN value) {
  ELEMENTN result = 0;
  for (uint i = 0; i < sizeof(ELEMENT); i++, value >>= 8)
    result = result << 8 | (value & (ELEMENT)255);
  return result;
}

/// The upper half of `high:low` shifted left.
ELEMENTN cuport_funnel_left(ELEMENTN high, ELEMENTN low, ELEMENTN count) {
  const ELEMENT last = sizeof(ELEMENT) * 8 - 1;
  return high << (count & last) | low >> 1 >> (~count & last);
}

/// The lower half of `high:low` shifted right.
ELEMENTN cuport_funnel_right(ELEMENTN high, ELEMENTN low, ELEMENTN count) {
  const ELEMENT last = sizeof(ELEMENT) * 8 - 1;
  return high << 1 << (~count & last) | low >> (count & last);
}

/// CUDA's `<<`: a count of the width or more gives zero, where OpenCL's wraps around.
ELEMENT cuport_shift_left(ELEMENT value, ELEMENT count) {
  return count < sizeof(value) * 8 ? value << count : 0;
}

/// CUDA's `>>`: a count of the width or more gives zero, where OpenCL's wraps around.
ELEMENT cuport_shift_right(ELEMENT value, ELEMENT count) {
  return count < sizeof(value) * 8 ? value >> count : 0;
}

/// CUDA's __umul24, which ignores the top byte of each factor; OpenCL's mul24 need not.
uint cuport_umul24(uint x, uint y) { return (x & 0xffffff) * (y & 0xffffff); }

/// CUDA's __mul24, which ignores the top byte of each factor; OpenCL's mul24 need not.
int cuport_mul24(int x, int y) {
  return (uint)((int)((uint)x << 8) >> 8) * (uint)((int)((uint)y << 8) >> 8);
}
