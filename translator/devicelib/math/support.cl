// What the math functions are built from. They rely on contraction being off.

/// NVIDIA's OpenCL driver shares much of its math library with CUDA.
#ifdef CUPORT_NVIDIA
#define cuport_on_nvidia 1
#else
#define cuport_on_nvidia 0
#endif

/// A call would pass vectors through memory. But Oclgrind cannot run what inlining makes of a
/// function that returns a struct.
#if defined(__SPIR__) && __OPENCL_VERSION__ == 120
#define cuport_inline __attribute__((noinline))
#else
#define cuport_inline static inline __attribute__((always_inline))
#endif

/// For long and rarely used pieces.
#define cuport_outline __attribute__((noinline))

/// Converts each lane.
#if LANES == 1
#define cuport_cast(type, x) ((type)(x))
#else
#define cuport_cast(type, x) cuport_convert(x, type)
#endif

/// The stored bits of a significand.
#define cuport_fraction_bits EITHER(23, 52)

/// The exponent field of 1.
#define cuport_exponent_bias EITHER(127, 1023)

/// Denormals lie below this.
#define cuport_smallest_normal EITHER(FLT_MIN, DBL_MIN)

/// Adding this rounds a small number to an integer, which the sum's low bits then hold.
#define cuport_rounder EITHER(0x1.8p23, 0x1.8p52)

/// Below this, x * x vanishes beside 1.
#define cuport_negligible EITHER(0x1p-13, 0x1p-27)

/// Whether a comparison held.
cuport_inline bool cuport_some_lane(EITHER(int, long) condition) { return condition != 0; }

/// Whether a comparison held in any lane.
cuport_inline bool cuport_some_lane(EITHER(intN, longN) condition) {
#if defined(__x86_64__) && __clang_major__ >= 14
  return __builtin_reduce_or(condition) != 0;
#else
  return any(condition);
#endif
}

/// Keeps x within +-limit, and a NaN as it is.
cuport_inline realN cuport_limit(realN x, real limit) {
  x = x > limit ? (realN)limit : x;
  return x < -limit ? (realN)(-limit) : x;
}

/// 2^n, which must be a normal number.
cuport_inline realN cuport_power_of_two(wordN n) {
  return as_realN(as_uwordN(n + cuport_exponent_bias) << cuport_fraction_bits);
}

/// x * 2^n, for n of up to twice the range of exponents.
cuport_inline realN cuport_scale(realN x, wordN n) {
  return x * cuport_power_of_two(n >> 1) * cuport_power_of_two(n - (n >> 1));
}

/// terms[0] + terms[1] * x + ...
cuport_inline realN cuport_horner(realN x, __constant real *terms, int count) {
  realN sum = terms[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; --i) sum = fma(sum, x, (realN)terms[i]);
  return sum;
}

/// Evaluates a table of coefficients.
#define cuport_polynomial(x, terms) cuport_horner((realN)(x), terms, sizeof(terms) / sizeof(real))

/// A number of twice the precision: the sum of a rounded value and a small correction.
typedef struct {
  realN high, low;
} cuport_pair;

/// Makes a pair of its parts.
cuport_inline cuport_pair cuport_pair_of(realN high, realN low) {
  const cuport_pair pair = {high, low};
  return pair;
}

/// x as a pair.
#define cuport_widen(x) cuport_pair_of((realN)(x), (realN)0)

/// The first two parts of a tabulated constant.
#define cuport_constant(parts) cuport_pair_of((realN)parts[0], (realN)parts[1])

/// The nearest number to a pair.
cuport_inline realN cuport_narrow(cuport_pair x) { return x.high + x.low; }

/// Multiplies a pair by a sign or a power of two.
cuport_inline cuport_pair cuport_pair_scale(cuport_pair x, realN factor) {
  return cuport_pair_of(x.high * factor, x.low * factor);
}

/// `condition ? x : y`
cuport_inline cuport_pair cuport_pair_select(wordN condition, cuport_pair x, cuport_pair y) {
  const realN high = condition ? x.high : y.high;
  return cuport_pair_of(high, condition ? x.low : y.low);
}

/// The exact sum, where `large` is zero or at least as large as `small`.
cuport_inline cuport_pair cuport_ordered_sum(realN large, realN small) {
  const realN sum = large + small;
  return cuport_pair_of(sum, small - (sum - large));
}

/// The exact sum.
cuport_inline cuport_pair cuport_exact_sum(realN x, realN y) {
  const realN sum = x + y, fromY = sum - x;
  return cuport_pair_of(sum, (x - (sum - fromY)) + (y - fromY));
}

/// The exact product.
cuport_inline cuport_pair cuport_exact_product(realN x, realN y) {
  return cuport_pair_of(x * y, fma(x, y, -(x * y)));
}

/// x + y
cuport_inline cuport_pair cuport_pair_add(cuport_pair x, cuport_pair y) {
  const cuport_pair sum = cuport_exact_sum(x.high, y.high);
  const realN low = sum.low + (x.low + y.low);
  return cuport_ordered_sum(sum.high, low);
}

/// x * y
cuport_inline cuport_pair cuport_pair_multiply(cuport_pair x, cuport_pair y) {
  const cuport_pair product = cuport_exact_product(x.high, y.high);
  const realN low = fma(x.high, y.low, fma(x.low, y.high, product.low));
  return cuport_pair_of(product.high, low);
}

/// x / y, given about 1 / y.
cuport_inline cuport_pair cuport_pair_times_inverse(cuport_pair x, cuport_pair y, realN inverse) {
  const realN quotient = x.high * inverse;
  const realN rest = fma(-quotient, y.low, fma(-quotient, y.high, x.high) + x.low);
  return cuport_pair_of(quotient, rest * inverse);
}

/// x / y
cuport_inline cuport_pair cuport_pair_divide(cuport_pair x, cuport_pair y) {
  const realN inverse = 1 / y.high;
  return cuport_pair_times_inverse(x, y, inverse);
}

/// The square root of a finite pair.
cuport_inline cuport_pair cuport_pair_root(cuport_pair x) {
  const realN root = sqrt(x.high);
  return cuport_pair_of(root, root > 0 ? (fma(-root, root, x.high) + x.low) / (2 * root) : root);
}
